"""Keeping a reply's calls in the order written when an agent hands them to a pool of threads."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from are_core.models.reply import RequestedCall

# An agent may drop a call, or change its arguments, so nothing waits for one for long.
_PATIENCE_REAL_SECONDS = 2.0


class CallOrder:
    """The calls to the episode's tools that the last reply asked for, and that have not run yet."""

    def __init__(self, lock: threading.RLock) -> None:
        self.tool_names: frozenset[str] = frozenset()
        self._waiting: list[RequestedCall] = []
        self._asking_thread: int | None = None
        self._changed = threading.Condition(lock)

    def expect(self, calls: Sequence[RequestedCall]) -> None:
        with self._changed:
            self._waiting = [call for call in calls if call.name in self.tool_names]
            self._asking_thread = threading.get_ident()
            self._changed.notify_all()

    @contextmanager
    def turn(self, name: str, arguments: Mapping[str, Any]) -> Iterator[None]:
        """Hold the seat's lock, after the calls written before this one, unless the agent is making them one by one."""

        def position() -> int | None:
            return next(
                (at for at, call in enumerate(self._waiting) if (call.name, call.arguments) == (name, arguments)), None
            )

        with self._changed:
            if threading.get_ident() != self._asking_thread:
                while position() and self._changed.wait(_PATIENCE_REAL_SECONDS):
                    pass
            if (found := position()) is not None:
                del self._waiting[: found + 1]
            try:
                yield
            finally:
                self._changed.notify_all()
