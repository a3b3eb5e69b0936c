"""Keeping a reply's calls in the order written when an agent makes them all at once."""

import threading
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from are_core.models.reply import RequestedCall

PATIENCE_REAL_SECONDS = 2.0
"""How long a call waits for one that was written before it. The agent may have dropped that one."""


class CallOrder:
    """The calls to the episode's tools that the last reply asked for, and that have not run yet."""

    def __init__(self, lock: threading.RLock, tool_names: Container[str]) -> None:
        self._tool_names = tool_names
        self._waiting: list[RequestedCall] = []
        self._asking_thread: int | None = None
        self._changed = threading.Condition(lock)

    def expect(self, calls: Sequence[RequestedCall]) -> None:
        with self._changed:
            self._waiting = [call for call in calls if call.name in self._tool_names]
            self._asking_thread = threading.get_ident()
            self._changed.notify_all()

    def position(self, name: str, arguments: Mapping[str, Any]) -> int | None:
        """Find a call among the expected ones. If the agent has changed its arguments, the name decides."""
        named = [(at, call) for at, call in enumerate(self._waiting) if call.name == name]
        return next((at for at, call in named if call.arguments == arguments), named[0][0] if named else None)

    @contextmanager
    def turn(self, name: str, arguments: Mapping[str, Any]) -> Iterator[None]:
        """Hold the agent's lock, after the calls written before this one, unless the agent makes them one by one."""
        with self._changed:
            if threading.get_ident() != self._asking_thread:
                while self.position(name, arguments) and self._changed.wait(PATIENCE_REAL_SECONDS):
                    pass
            if (found := self.position(name, arguments)) is not None:
                del self._waiting[: found + 1]
            try:
                yield
            finally:
                self._changed.notify_all()
