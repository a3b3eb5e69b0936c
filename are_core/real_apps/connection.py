"""A real app's client, on an event loop and a thread of its own, where no framework's loop can meet it."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any, Generic, TypeVar

from are_core.base.redaction import redact
from are_core.errors import InfraError, ToolError, shorten

Client = TypeVar("Client")
Result = TypeVar("Result")

_CLOSING_SECONDS = 20.0


class Connection(Generic[Client]):
    """Holds a client open, and turns whatever goes wrong with it into an `InfraError`.

    Args:
        what: Names it in errors.
        last_words: Gives more on a failure, such as the end of a server's standard error.
    """

    def __init__(
        self, what: str, client: AbstractAsyncContextManager[Client], last_words: Callable[[], str] = lambda: ""
    ) -> None:
        self._what = what
        self._last_words = last_words
        self._opened: Future[Client] = Future()
        self._ended: Future[BaseException | None] = Future()
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._holding = self._loop.create_task(self._hold(client))
        self._thread = threading.Thread(target=self._run, name="real-app", daemon=True)
        self._thread.start()

    def await_opening(self, seconds: float) -> Client:
        """Return the client once it is ready. Raises `InfraError`."""
        return self._outcome(self._opened, seconds, "could not be started or reached")

    def call(self, work: Callable[[Client], Awaitable[Result]], seconds: float) -> Result:
        """Do something with the client, from any thread. Raises the work's `ToolError`, or `InfraError`."""

        async def working() -> Result:
            return await work(self._opened.result())

        coroutine = working()
        try:
            future = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        except RuntimeError:
            coroutine.close()
            future = Future()
        return self._outcome(future, seconds, "failed")

    def close(self) -> None:
        """End the client and wait until it has gone. Any thread may call this, more than once."""
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._leave)
        self._thread.join(_CLOSING_SECONDS)

    def _leave(self) -> None:
        if not self._opened.done() and not self._closing.is_set():
            self._holding.cancel()
        self._closing.set()

    async def _hold(self, client: AbstractAsyncContextManager[Client]) -> None:
        async with client as opened:
            self._opened.set_result(opened)
            await self._closing.wait()

    def _run(self) -> None:
        async def held() -> None:
            await self._holding

        # Whatever is still pending at the end has failed for a reason that is reported already.
        self._loop.set_exception_handler(lambda _loop, _context: None)
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            try:
                runner.run(held())
            except BaseException as error:  # noqa: BLE001 - whoever waits for the client hears of it
                self._ended.set_result(error)
            else:
                self._ended.set_result(None)

    def _outcome(self, future: Future[Result], seconds: float, verb: str) -> Result:
        awaited: list[Future[Any]] = [future, self._ended]
        if not wait(awaited, seconds, FIRST_COMPLETED).done:
            raise self._fault(f"did not answer within {seconds:g} s")
        try:
            if future.done():
                return future.result()
        except (ToolError, InfraError):
            raise
        except CancelledError:
            pass
        except Exception as error:  # noqa: BLE001 - a client library can fail in any way
            raise self._fault(f"{verb}: {_cause(error)}") from None
        cause = self._ended.result() if self._ended.done() else None
        raise self._fault(f"{verb}: {_cause(cause) if cause else 'it was closed'}")

    def _fault(self, problem: str) -> InfraError:
        return InfraError(redact(f"{self._what} {problem.rstrip('.')}. {self._last_words()}".strip()))


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return shorten(" ".join(redact(str(error)).split()) or type(error).__name__, 500)
