"""Does a run that is killed again and again lose an episode, or pay twice for a reply that an agent has seen?

    python -m benchmarks.kills [--kills N] [--seed N] [--workers N]

Two arms that share their replies play small scenarios against a model on loopback, whose every reply is unique. The
run gets SIGKILL at random moments and is started again. When it finishes it is checked, and a new one begins.
"""

import argparse
import contextlib
import io
import json
import multiprocessing
import os
import random
import tempfile
import threading
import time
import uuid
from collections import Counter
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from are_arena import evaluate, open_run
from are_arena.authoring import ScenarioBuilder, export_scenarios

SCENARIOS, STEPS, IN_FLIGHT = 8, 8, 6
LATENCY_SECONDS = 0.1
USD_FOR_A_CALL = 0.01


@dataclass
class Call:
    """`life` counts the kills before it. `sent_at` is None until the reply has been written to the socket."""

    request: str
    reply_id: str
    life: int
    sent_at: float | None = None


class Model(ThreadingHTTPServer):
    """Reads the clock a few times and then answers. A reply counts as seen once a request has its id in the history."""

    request_queue_size = 64

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.calls: list[Call] = []
        self.seen: set[str] = set()
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """A kill breaks connections."""


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        size = int(self.headers["Content-Length"])
        history = json.loads(self.rfile.read(size))["messages"]
        earlier = [message["tool_call_id"] for message in history if message["role"] == "tool"]
        life = int(self.headers["OpenAI-Organization"])
        call = Call(json.dumps(history), f"call_{uuid.uuid4().hex}", life)
        self.server.seen.update(earlier)
        self.server.calls.append(call)
        function = {"name": "SystemApp__get_current_time", "arguments": "{}"}
        message: dict[str, Any] = {"tool_calls": [{"id": call.reply_id, "type": "function", "function": function}]}
        if len(earlier) == STEPS - 1:
            message = {"content": "Done."}
        usage = {"prompt_tokens": size // 4, "completion_tokens": 20, "cost": USD_FOR_A_CALL}
        content = json.dumps({"choices": [{"message": message}], "usage": usage}).encode()
        time.sleep(random.uniform(0, 2 * LATENCY_SECONDS))
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)
        call.sent_at = time.monotonic()

    def log_message(self, *_: object) -> None:
        pass


def write_scenarios(folder: Path, count: int) -> None:
    builders = [ScenarioBuilder(f"clock_{number}", tags=["Execution"]) for number in range(count)]
    for number, builder in enumerate(builders):
        builder.user(f"Look at the clock, for the note numbered {number}.")
        builder.reply("Done.")
    export_scenarios(builders, folder)


def play(scenarios: Path, out: Path, port: int, workers: int, life: int) -> None:
    # Each request says which process sent it, since the server may read it only after that one has been killed.
    os.environ["OPENAI_ORGANIZATION"] = str(life)
    arms = [{"agent": "react", "name": name} for name in ("first", "second")]
    served: Any = {"model": "m", "api_base": f"http://127.0.0.1:{port}/v1", "judge": "exact", "report": False}
    with contextlib.redirect_stderr(io.StringIO()):
        evaluate(scenarios, agent=arms, out=out, concurrency=IN_FLIGHT, workers=workers, progress=False, **served)


def check(out: Path, model: Model, scenarios: int, kill_times: list[float]) -> Counter[str]:
    """Raise `AssertionError` if a finished run has lost anything. Returns what the repeated calls were."""
    run = open_run(out)
    assert len({row.episode for row in run.rows}) == len(run.rows) == 2 * scenarios, "an episode was lost or doubled"
    assert all(row.passed and row.model_calls == STEPS for row in run.rows), "an episode went another way"
    last = {call.request: call for call in sorted(model.calls, key=lambda call: call.life)}
    assert len(last) == scenarios * STEPS, "an episode did not replay to where it was"
    assert round(run.spent_usd / USD_FOR_A_CALL) == len(last), "a finished call is missing from the cost, or doubled"
    repeated = [call for call in model.calls if last[call.request] is not call]
    assert not model.seen & {call.reply_id for call in repeated}, "a reply that an agent had seen was paid for again"
    counts = Counter({"episodes": len(run.rows), "calls": len(last)})
    for call in repeated:
        was_sent = call.sent_at is not None and call.sent_at < kill_times[call.life]
        counts["repeated, reply sent but not yet journalled" if was_sent else "repeated, unanswered at the kill"] += 1
    return counts


def kill_runs(folder: Path, kills: int, seed: int = 0, workers: int = 0, scenarios: int = SCENARIOS) -> Counter[str]:
    """Kill runs so many times, and let the last one finish."""
    chance, counts = random.Random(seed), Counter[str]()
    write_scenarios(folder / "scenarios", scenarios)
    # Forked from a process that has done the imports, so that the kills fall into the run and not into those.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["are_arena.authoring", "are_arena.evaluation", "are_core.servers.http_transport"])
    while counts["kills"] < kills:
        out, kill_times = folder / f"run{counts['runs']}", list[float]()
        with Model() as model:
            while True:
                arguments = folder / "scenarios", out, model.server_port, workers, len(kill_times)
                process = context.Process(target=play, args=arguments)
                process.start()
                due = len(model.calls) + chance.randrange(2 * STEPS)
                while process.is_alive() and len(model.calls) < due:
                    process.join(0.005)
                process.join(chance.uniform(0, 2 * LATENCY_SECONDS) if counts["kills"] < kills else None)
                if not process.is_alive():
                    break
                process.kill()
                kill_times.append(time.monotonic())
                process.join()
                counts["kills"] += 1
            model.shutdown()
        assert process.exitcode == 0, "a run failed"
        counts += check(out, model, scenarios, kill_times) + Counter(runs=1)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        counts = kill_runs(Path(scratch), options.kills, options.seed, options.workers)
    for name, count in sorted(counts.items()):
        print(f"{name}: {count}")
    print("No episode was lost, no reply that an agent had seen was asked for again, and the cost was exact.")


if __name__ == "__main__":
    main()
