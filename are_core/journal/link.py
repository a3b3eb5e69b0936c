"""Reaching a run's journal from wherever an episode is played."""

import io
import secrets
import socket
import socketserver
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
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
        return _client, (self._server.server_address[1], self._server.token)

    def close(self) -> None:
        if self._server:
            self._server.shutdown()
            self._server.server_close()


class _Client:
    """Keeps a connection for each message in flight, since the journal may hold one back."""

    def __init__(self, port: int, token: bytes) -> None:
        self._port = port
        self._token = token
        self._idle: list[io.BufferedRWPair] = []

    def __call__(self, message: dict[str, Any]) -> dict[str, Any]:
        try:
            stream = self._stream()
            stream.write(dump_json(message) + b"\n")
            stream.flush()
            answer: dict[str, Any] = orjson.loads(stream.readline())
        except (OSError, orjson.JSONDecodeError) as error:
            raise InfraError(f"The run's journal could not be reached: {error}.") from None
        self._idle.append(stream)
        return answer

    def _stream(self) -> io.BufferedRWPair:
        with suppress(IndexError):
            return self._idle.pop()
        # The socket stays open for as long as its stream does.
        with socket.create_connection((_LOOPBACK, self._port)) as connection:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            stream = connection.makefile("rwb")
        stream.write(self._token)
        return stream


@cache
def _client(port: int, token: bytes) -> _Client:
    """One for all the episodes of a worker."""
    return _Client(port, token)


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
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # A worker can be killed in the middle of a message.
        with suppress(OSError, orjson.JSONDecodeError):
            if secrets.compare_digest(self.rfile.read(len(self.server.token)), self.server.token):
                for line in self.rfile:
                    self.wfile.write(dump_json(self.server.send(orjson.loads(line))) + b"\n")
