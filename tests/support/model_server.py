"""An OpenAI-style server on loopback."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from adapters.frameworks import DIALECTS
from are_core.models.provider import ModelRequest
from are_core.scripted.dialect import dialect_of
from are_core.scripted.script import Entry


@dataclass
class Fault:
    status: int
    message: str = "try later"
    headers: dict = field(default_factory=dict)
    code: str | None = None


@dataclass
class Raw:
    """A response's whole body. With `pause`, blank lines drip at that interval and the body never comes."""

    body: object = None
    status: int = 200
    pause: float | None = None


def completion(message, finish_reason="stop", prompt_tokens=100, **choice):
    message = (
        {"role": "assistant", "content": message} if isinstance(message, str) else {"role": "assistant", **message}
    )
    usage = {"prompt_tokens": prompt_tokens, "completion_tokens": 20, "total_tokens": prompt_tokens + 20}
    choices = [{"index": 0, "message": message, "finish_reason": finish_reason, **choice}]
    return Raw(
        {
            "id": "reply",
            "object": "chat.completion",
            "created": 1,
            "model": "served",
            "choices": choices,
            "usage": usage,
        }
    )


class ModelServer:
    """`answer(body)` returns text, an assistant message, a `Fault` or a `Raw`. `requests` holds the bodies received.

    The requests of a team, of parallel branches and of episodes in flight together arrive in any order. Their `answer`
    has to go by the body: `reply_with` and `play` are for requests that follow each other.
    """

    def __init__(self, tls=None):
        self.requests = []
        self.headers = []
        self.answer = lambda body: "Done."
        self.usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
        self._http = _Server(("127.0.0.1", 0), _Handler)
        self._http.model_server = self
        if tls:
            self._http.socket = tls.wrap_socket(self._http.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def reply_with(self, *answers):
        """Give these answers in order, and the last one from then on."""
        self.answer = lambda body: answers[min(len(self.requests), len(answers)) - 1]

    def play(self, steps):
        """Answer with a script's steps, in each request's dialect, and then with empty final answers."""
        remaining = iter(steps)
        self.answer = lambda body: in_dialect(next(remaining, {"text": ""}), body, len(self.requests))


def in_dialect(step, body, reply_number):
    entries = [Entry(**entry) for entry in (step if isinstance(step, list) else [step])]
    request = ModelRequest(body["messages"], body.get("tools", ()), body)
    return dialect_of(request, DIALECTS).write(entries, request, reply_number)


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # With the usual 5, connections that come together can be dropped.
    recording = threading.Lock()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server = self.server.model_server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with self.server.recording:
            server.headers.append({name.lower(): value for name, value in self.headers.items()})
            server.requests.append(body)
        answer = server.answer(body)
        if isinstance(answer, Fault):
            self._send(answer.status, {"error": {"message": answer.message, "code": answer.code}}, answer.headers)
            return
        if isinstance(answer, Raw):
            self._drip(answer.pause) if answer.pause else self._send(answer.status, answer.body, {})
            return
        message = {"role": "assistant", "content": answer} if isinstance(answer, str) else answer
        choice = {"index": 0, "message": message, "finish_reason": "stop"}
        heading = {"id": "reply", "object": "chat.completion", "created": 1, "model": body["model"]}
        self._send(200, heading | {"choices": [choice], "usage": server.usage}, {})

    def _drip(self, pause):
        self.send_response(200)
        self.end_headers()
        with suppress(OSError):
            for _ in range(100):
                self.wfile.write(b"\n")
                time.sleep(pause)

    def _send(self, status, payload, headers):
        content = json.dumps(payload).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
