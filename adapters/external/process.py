"""One start of an agent's command."""

import json
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from io import BufferedReader

from are_core.base import supervisor

_STDOUT_BYTES = 100_000
_STDERR_BYTES = 8000
_END_SECONDS = 10.0


class _Tail:
    """Reads a pipe until it closes, and keeps the end."""

    def __init__(self, pipe: object, size: int) -> None:
        self._kept = bytearray()
        self._reader = threading.Thread(target=self._read, args=(pipe, size), name="command-output", daemon=True)
        self._reader.start()

    def text(self) -> str:
        # Not for ever: where the platform lets a process leave the tree, it may hold the pipe open.
        self._reader.join(_END_SECONDS)
        return self._kept.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").strip()

    def _read(self, pipe: BufferedReader, size: int) -> None:
        with pipe:
            while chunk := pipe.read1():
                self._kept += chunk
                del self._kept[:-size]


class Process:
    """A command under a supervisor, which ends the command's whole tree when told to or when this process dies."""

    def __init__(
        self, words: Sequence[str], environment: Mapping[str, str], text: str, on_exit: Callable[[], None]
    ) -> None:
        """Start the command with `text` as its standard input. `on_exit` is called from another thread."""
        pipe = subprocess.PIPE
        # In a session of its own, or Ctrl-C would reach the agent first and look like its crash.
        self._supervisor = subprocess.Popen(
            [sys.executable, "-P", supervisor.__file__],
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.stdout = _Tail(self._supervisor.stdout, _STDOUT_BYTES)
        self.stderr = _Tail(self._supervisor.stderr, _STDERR_BYTES)
        threading.Thread(target=self._await_exit, args=(on_exit,), name="command-exit", daemon=True).start()
        self._send(json.dumps({"words": list(words), "environment": dict(environment), "input": text}) + "\n")

    @property
    def status(self) -> int | None:
        """The exit status, once the command and all that it started have ended."""
        return self._supervisor.returncode

    def end(self) -> None:
        """End the tree and wait until it has gone. Any thread may call this, more than once."""
        assert self._supervisor.stdin is not None
        self._send("\n")
        with suppress(OSError):
            self._supervisor.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._supervisor.wait(_END_SECONDS)

    def _await_exit(self, on_exit: Callable[[], None]) -> None:
        self._supervisor.wait()
        on_exit()

    def _send(self, line: str) -> None:
        assert self._supervisor.stdin is not None
        with suppress(OSError, ValueError):
            self._supervisor.stdin.write(line.encode())
            self._supervisor.stdin.flush()
