"""Where the servers leave an outside agent's requests, for the agent's own thread to carry out one at a time."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from adapters.external.chat_format import ChatRequest
from are_core.episode.toolbox import Tool, ToolResult
from are_core.models.reply import Reply, RequestedCall

_OVERTAKING_SECONDS = 3.0


@dataclass(eq=False)
class QueuedToolCall:
    """A call that came over MCP."""

    name: str
    arguments: dict[str, Any]
    outcome: Future[ToolResult | None] = field(default_factory=Future)


@dataclass(eq=False)
class QueuedModelCall:
    """A call that came to the OpenAI-style endpoint."""

    chat: ChatRequest
    outcome: Future[Reply | None] = field(default_factory=Future)


Request = QueuedToolCall | QueuedModelCall
_Request = TypeVar("_Request", QueuedToolCall, QueuedModelCall)


class RequestQueue:
    """The queue between the servers and the agent's thread. A request that comes too late has the outcome None.

    Args:
        tools: What MCP lists.
        instructions: What MCP gives as the server's instructions.
        on_listing: Called once, if the client's first act is to list the tools.
    """

    def __init__(self, tools: Iterable[Tool], instructions: str, on_listing: Callable[[], None] = lambda: None) -> None:
        self.tools = list(tools)
        self.instructions = instructions
        self._on_listing: Callable[[], None] | None = on_listing
        self._waiting: list[Request] = []
        self._expected: list[RequestedCall] = []
        self._is_closed = False
        self._changed = threading.Condition()

    def submit(self, request: _Request) -> _Request:
        """Leave a request. It cannot be taken back: a tool call counts even if its caller stops waiting."""
        request.outcome.set_running_or_notify_cancel()
        with self._changed:
            self._on_listing = None
            if self._is_closed:
                request.outcome.set_result(None)
            else:
                self._waiting.append(request)
                self._changed.notify_all()
        return request

    def note_listing(self) -> None:
        """Say that the client has asked for the tools."""
        with self._changed:
            on_listing, self._on_listing = self._on_listing, None
        if on_listing:
            on_listing()

    def expect(self, calls: Sequence[RequestedCall]) -> None:
        """Keep to the order in which the model wrote these calls, though a client may send them all at once."""
        names = {tool.name for tool in self.tools}
        self._expected = [call for call in calls if call.name in names]

    def wait_for_request(self) -> bool:
        """Block until a request is here, or else the desk is closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._is_closed)
            return not self._is_closed

    def requests(self) -> Iterator[Request]:
        """Yield each request, for the caller to set its outcome, until the desk is closed."""
        while self.wait_for_request():
            with self._changed:
                # A call that was written earlier may still be on its way, or the client may have dropped it.
                self._changed.wait_for(
                    lambda: self._is_closed or min(map(self._place, self._waiting)) <= 0, _OVERTAKING_SECONDS
                )
                if self._is_closed:
                    return
                request = min(self._waiting, key=self._place)
                self._waiting.remove(request)
            del self._expected[: self._place(request) + 1]
            yield request

    def close(self) -> None:
        """Refuse what is waiting and all that comes later. Any thread may call this."""
        with self._changed:
            self._is_closed = True
            while self._waiting:
                self._waiting.pop().outcome.set_result(None)
            self._changed.notify_all()

    def _place(self, request: Request) -> int:
        """Return a request's position among the expected calls; -1 if it is none of them."""
        if isinstance(request, QueuedModelCall):
            return -1
        named = [place for place, call in enumerate(self._expected) if call.name == request.name]
        same = [place for place in named if self._expected[place].arguments == request.arguments]
        return (same or named or [-1])[0]
