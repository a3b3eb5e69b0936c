"""Reaching a run's journal from wherever an episode is played."""

import secrets
import socket
import socketserver
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import orjson

from are_core.base.json_text import dump_json
from are_core.errors import InfraError

Send = Callable[[dict[str, Any]], dict[str, Any]]
"""Gives a message to `Journal.handle`, and returns the answer."""

_LOOPBACK = "127.0.0.1"


class Link:
    """A `Send` that can be pickled. Its copies in other processes of this machine call back over loopback."""

    def __init__(self, send: Send) -> None:
        self._send = send
        self._server: _Server | None = None
        self._lock = threading.Lock()

    def __call__(self, message: dict[str, Any]) -> dict[str, Any]:
        return self._send(message)

    def __reduce__(self) -> tuple[Any, ...]:
        with self._lock:
            self._server = self._server or _Server(self._send)
        return _Client, (self._server.server_address[1], self._server.token)

    def close(self) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()


@dataclass(frozen=True)
class _Client:
    port: int
    token: bytes = field(repr=False)

    def __call__(self, message: dict[str, Any]) -> dict[str, Any]:
        try:
            with socket.create_connection((_LOOPBACK, self.port)) as connection, connection.makefile("rb") as answers:
                connection.sendall(self.token + dump_json(message) + b"\n")
                answer: dict[str, Any] = orjson.loads(answers.readline())
        except (OSError, orjson.JSONDecodeError) as error:
            raise InfraError(f"The run's journal could not be reached: {error}.") from None
        return answer


class _Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = socket.SOMAXCONN

    def __init__(self, send: Send) -> None:
        super().__init__((_LOOPBACK, 0), _Handler)
        self.send = send
        self.token = secrets.token_bytes(32)
        threading.Thread(target=self.serve_forever, args=(0.05,), name="journal", daemon=True).start()


class _Handler(socketserver.StreamRequestHandler):
    server: _Server

    def handle(self) -> None:
        try:
            if secrets.compare_digest(self.rfile.read(len(self.server.token)), self.server.token):
                self.wfile.write(dump_json(self.server.send(orjson.loads(self.rfile.readline()))) + b"\n")
        except (OSError, orjson.JSONDecodeError):
            return  # The worker was killed in the middle of its message.
