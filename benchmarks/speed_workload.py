"""What the speed benchmark plays: full-size scenarios, one 12-step solution, and a model on loopback that knows it."""

import itertools
import json
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import msgspec
import orjson

from adapters.frameworks import DIALECTS
from are_arena.authoring import ScenarioBuilder, export_scenarios, load_world
from are_core.models.provider import ModelRequest
from are_core.scripted.dialect import dialect_of
from are_core.scripted.script import Entry

UNIVERSES = 10
SCENARIO_BYTES = 2_500_000
READS = [
    ("Contacts__search_contacts", {"query": "Maria"}),
    ("Contacts__get_contacts", {"offset": 0}),
    ("Emails__list_emails", {"limit": 5}),
    ("Emails__search_emails", {"query": "quarterly harbour"}),
    ("Chats__list_recent_conversations", {"limit": 3}),
    ("Calendar__read_today_calendar_events", {}),
    ("Shopping__search_product", {"product_name": "lamp", "limit": 5}),
    ("SystemApp__get_current_time", {}),
]
WRITES = [
    ("Contacts__add_new_contact", {"first_name": "Noor", "last_name": "Haddad", "email": "noor@example.com"}),
    (
        "Calendar__add_calendar_event",
        {"title": "Lunch", "start_datetime": "2031-03-04 12:00:00", "end_datetime": "2031-03-04 13:00:00"},
    ),
    ("Emails__send_email", {"recipients": ["noor@example.com"], "subject": "Lunch", "content": "See you at noon."}),
]
REPLY = "Done."
STEPS = [*READS, *WRITES, ("AgentUserInterface__send_message_to_user", {"content": REPLY})]


def write_scenarios(folder: Path, count: int) -> list[Path]:
    """Write a file for each episode. They come from ten universes, and no two agree in the apps that are written to."""
    with tempfile.TemporaryDirectory() as scratch:
        exported = export_scenarios([_task(number) for number in range(UNIVERSES)], scratch).paths
        universes = [_grown(orjson.loads(path.read_bytes())) for path in exported]
    folder.mkdir()
    for number in range(count):
        document = universes[number % UNIVERSES]
        document["metadata"]["definition"]["scenario_id"] = mark = f"speed_{number:04}"
        states = _states(document)
        next(iter(states["Contacts"]["contacts"].values()))["description"] = mark
        next(iter(states["Calendar"]["events"].values()))["description"] = mark
        states["Emails"]["folders"]["INBOX"]["emails"][-1]["subject"] = mark
        (folder / f"{mark}.json").write_bytes(orjson.dumps(document))
    return sorted(folder.iterdir())


def _task(universe: int) -> ScenarioBuilder:
    builder = ScenarioBuilder(f"universe_{universe}", tags=["Execution"], base=load_world(f"builtin:{universe + 1}"))
    builder.user("Add Noor Haddad to my contacts, put our lunch in the calendar and write to her.")
    for tool, arguments in WRITES:
        builder.expect(tool, arguments)
    builder.reply(REPLY)
    return builder


def _grown(document: dict[str, Any]) -> dict[str, Any]:
    """Repeat conversations until the file has the size of a real one."""
    size = len(orjson.dumps(document))
    tables = [_states(document)[app]["conversations"] for app in ("Chats", "Messages")]
    originals = [(table, conversation) for table in tables for conversation in table.values()]
    for number, (table, conversation) in enumerate(itertools.cycle(originals)):
        if size >= SCENARIO_BYTES:
            break
        table[f"copy{number}"] = conversation | {"conversation_id": f"copy{number}"}
        size += len(orjson.dumps(conversation))
    return document


def _states(document: dict[str, Any]) -> dict[str, Any]:
    return {app["name"]: app["app_state"] for app in document["apps"]}


def write_script(path: Path, count: int) -> Path:
    calls = [{"tool": tool, "args": arguments} for tool, arguments in STEPS]
    rows = (json.dumps({"scenario_id": f"speed_{number:04}", "calls": calls}) for number in range(count))
    path.write_text("\n".join(rows), encoding="utf-8")
    return path


class _Message(msgspec.Struct):
    role: str


class Outline(msgspec.Struct):
    """As much of a request as its reply depends on."""

    model: str
    messages: list[_Message]
    tools: msgspec.Raw = msgspec.Raw(b"[]")

    @property
    def step(self) -> int:
        return sum(message.role == "assistant" for message in self.messages)


class LoopbackModel(ThreadingHTTPServer):
    """Answers each request with the step that its history has reached, in the dialect that it asks for.

    Attributes:
        requests: The first episode's requests.
        times: When each request came in and when it was answered.
    """

    request_queue_size = 1024

    def __init__(self, latency_seconds: float = 0.0) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.latency_seconds = latency_seconds
        self.requests: list[dict[str, Any]] = []
        self.has_request = threading.Event()
        self.times: list[tuple[float, float]] = []
        self._known: dict[tuple[str, int, int], dict[str, Any]] = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """The case that times the start kills its client. Any other fault shows as an episode that did not pass."""

    def reply(self, outline: Outline, content: bytes) -> dict[str, Any]:
        """A real server has a machine of its own. This one shares the run's cores, so it reads few requests whole."""
        key = outline.model, outline.step, len(outline.tools)
        if key not in self._known:
            self._known[key] = self._written(orjson.loads(content), outline.step)
        return self._known[key]

    def _written(self, body: dict[str, Any], step: int) -> dict[str, Any]:
        if len(self.requests) < len(STEPS):
            self.requests.append(body)
        tool, arguments = STEPS[min(step, len(STEPS) - 1)]
        if body["model"].endswith("peer"):
            action = json.dumps({"action": tool, "action_input": arguments})
            return {"role": "assistant", "content": f"Thought: Next step.\nAction:\n{action}<end_action>"}
        request = ModelRequest(body["messages"], body.get("tools", ()), body)
        return dialect_of(request, DIALECTS).write([Entry(tool=tool, args=arguments)], request, step + 1)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1  # The headers and the body leave together.
    server: LoopbackModel

    def do_POST(self) -> None:
        arrived = time.monotonic()
        self.server.has_request.set()
        request = self.rfile.read(int(self.headers["Content-Length"]))
        outline = msgspec.json.decode(request, type=Outline)
        choice = {"index": 0, "message": self.server.reply(outline, request), "finish_reason": "stop"}
        # A fixed count would look like a server that truncates the larger requests.
        read = len(request) // 4
        usage = {"prompt_tokens": read, "completion_tokens": 40, "total_tokens": read + 40}
        reply = {"id": "reply", "created": 1, "model": outline.model, "choices": [choice], "usage": usage}
        content = orjson.dumps(reply)
        time.sleep(max(arrived + self.server.latency_seconds - time.monotonic(), 0))
        self.server.times.append((arrived, time.monotonic()))
        self.send_response_only(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)
