"""Where the servers leave an external agent's requests, for the agent's own thread to carry out one at a time."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar

from adapters.external.model_api import call_gateway
from adapters.external.protocols.protocol import ClientRequest
from are_core.episode.call_order import PATIENCE_REAL_SECONDS
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Tool, Toolbox, ToolResult
from are_core.models.reply import Reply


@dataclass(eq=False)
class QueuedToolCall:
    """A call that came over MCP."""

    name: str
    arguments: dict[str, Any]
    outcome: Future[ToolResult | None] = field(default_factory=Future)


@dataclass(eq=False)
class QueuedModelCall:
    """A call that came to the model endpoint."""

    asked: ClientRequest
    outcome: Future[Reply | None] = field(default_factory=Future)

    def carry_out(self, model: Gateway, briefing: str) -> None:
        """Call the model and set the outcome, whatever becomes of the call. Raises what the gateway raises."""
        reply = None
        # Only now, since an agent that never calls has had the briefing by other ways.
        model.add_briefing(briefing)
        try:
            reply = call_gateway(model, self.asked)
        finally:
            self.outcome.set_result(reply)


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

    def wait_for_request(self, until: Future[Any] | None = None) -> bool:
        """Block until a request is here, or else the queue is closed or `until` is done."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._is_closed or (until and until.done()))
            return bool(self._waiting)

    def requests(self, tools: Toolbox, until: Future[Any] | None = None) -> Iterator[Request]:
        """Yield each request, for the caller to set its outcome, until the queue is closed or `until` is done.

        A client may send a reply's calls all at once, and they are yielded in the order in which the model wrote them.
        """

        def place(request: Request) -> int:
            return tools.calls_before(request.name, request.arguments) if isinstance(request, QueuedToolCall) else 0

        if until:
            until.add_done_callback(self._wake)
        while self.wait_for_request(until):
            with self._changed:
                self._changed.wait_for(
                    lambda: self._is_closed or not min(map(place, self._waiting)), PATIENCE_REAL_SECONDS
                )
                if self._is_closed:
                    return
                request = min(self._waiting, key=place)
                self._waiting.remove(request)
            yield request

    def _wake(self, _done: object) -> None:
        with self._changed:
            self._changed.notify_all()

    def close(self) -> None:
        """Refuse what is waiting and all that comes later. Any thread may call this."""
        with self._changed:
            self._is_closed = True
            while self._waiting:
                self._waiting.pop().outcome.set_result(None)
            self._changed.notify_all()
