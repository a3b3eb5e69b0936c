"""An episode's gateway as a model server, in each of the wire protocols."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response

from adapters.external import model_api
from adapters.external.model_api import AcceptedCall, HttpResponse, ModelApi
from adapters.external.protocols.protocol import ClientRequest
from adapters.external.request_queue import QueuedModelCall, RequestQueue
from are_core.models.reply import Reply


class ModelEndpoint:
    """Answers every request that is not for MCP."""

    def __init__(self, queue: RequestQueue) -> None:
        self._queue = queue
        self._api = ModelApi()
        self._one_at_a_time = asyncio.Lock()
        self._undelivered: tuple[ClientRequest, Reply] | None = None

    async def answer(self, request: Request) -> Response:
        content = bytearray()
        async for chunk in request.stream():
            content += chunk
            if len(content) > model_api.MAX_REQUEST_BYTES:
                break
        outcome = self._api.accept(request.method, f"{request.url.path}?{request.url.query}", bytes(content))
        if isinstance(outcome, AcceptedCall):
            outcome = outcome.response(await self._complete(outcome.asked, request))
        return as_starlette(outcome)

    async def _complete(self, asked: ClientRequest, request: Request) -> Reply | None:
        """A client that gave up waiting and asks again gets the reply that it missed, and is not charged twice."""
        async with self._one_at_a_time:
            missed, self._undelivered = self._undelivered, None
            reply = missed[1] if missed and missed[0] == asked else None
            reply = reply or await asyncio.wrap_future(self._queue.submit(QueuedModelCall(asked)).outcome)
            if reply is not None and await request.is_disconnected():
                self._undelivered = asked, reply
            return reply


def as_starlette(response: HttpResponse) -> Response:
    return Response(response.body.content, response.status, response.headers)
