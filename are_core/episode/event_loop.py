"""Running an agent's coroutines on its own thread."""

import inspect
import threading
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from typing import TypeVar, cast

from are_core.base.lazy import asyncio

Result = TypeVar("Result")


class AgentEventLoop:
    """One loop for all of an agent's turns, since queues and clients stay bound to the loop that first used them.

    Args:
        clean_ups: What runs when the episode ends.
        must_cancel: Whether the agent would go on after the end. One that calls the gateway is stopped by it instead.
    """

    def __init__(self, clean_ups: ExitStack, must_cancel: Callable[[], bool]) -> None:
        self._clean_ups = clean_ups
        self._must_cancel = must_cancel
        self._loop: asyncio.AbstractEventLoop | None = None
        self._lock = threading.Lock()
        self._is_running = False
        self._is_over = False

    def result_of(self, outcome: Result | Awaitable[Result]) -> Result:
        """Return a value as it is, and run an awaitable to its end."""
        if not inspect.isawaitable(outcome):
            return outcome
        with self._lock:
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                self._clean_ups.callback(self._wind_down, self._loop)
            loop, self._is_running = self._loop, True
        try:
            return cast(Result, loop.run_until_complete(outcome))
        finally:
            with self._lock:
                self._is_running = False
                if self._is_over:
                    loop.close()

    def _wind_down(self, loop: "asyncio.AbstractEventLoop") -> None:
        # Tasks that the end of the episode leaves unfinished are not worth a message each.
        loop.set_exception_handler(lambda _loop, _problem: None)
        with self._lock:
            self._is_over = True
            if not self._is_running:
                loop.close()
            elif self._must_cancel():
                loop.call_soon_threadsafe(lambda: [task.cancel() for task in asyncio.all_tasks(loop)])
