"""An episode's gateway as a model server, in each of the wire protocols."""

import asyncio
import json
from typing import Any

import orjson
from pydantic import ValidationError
from starlette.requests import Request
from starlette.responses import Response

from adapters.external.protocols import PROTOCOLS
from adapters.external.protocols.protocol import ClientRequest, WireProtocol
from adapters.external.request_queue import QueuedModelCall, RequestQueue
from are_core.base.json_text import encodable, is_too_deep
from are_core.errors import describe_invalid, shorten
from are_core.models.reply import Reply

MAX_REQUEST_BYTES = 64 * 2**20


class ModelEndpoint:
    """Answers every request that is not for MCP."""

    def __init__(self, queue: RequestQueue) -> None:
        self._queue = queue
        self._one_at_a_time = asyncio.Lock()
        self._undelivered: tuple[ClientRequest, Reply] | None = None

    async def answer(self, request: Request) -> Response:
        path = request.url.path.rstrip("/")
        for protocol in PROTOCOLS:
            if protocol.is_model_call(request.method, path):
                return await self._call_model(protocol, path, request)
            if found := protocol.lookup(request.method, path):
                return Response(found.content, media_type=found.media_type)
        offered = "; ".join(protocol.routes for protocol in PROTOCOLS)
        problem = f"{request.method} {shorten(path)} is not served"
        return refusal(404, "unknown_url", f"{problem}. Accepted: {offered}. Set the client to use chat completions.")

    async def _call_model(self, protocol: WireProtocol, path: str, request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_REQUEST_BYTES:
                too_large = f"The request is larger than {MAX_REQUEST_BYTES // 2**20} MB."
                return refusal(413, "too_large", too_large, protocol)
        try:
            fields = _parse(body)
            asked = protocol.read(path, fields)
        except ValueError as error:
            problem = describe_invalid(error) if isinstance(error, ValidationError) else error
            return refusal(400, "invalid_request", f"Invalid request: {problem}.", protocol)
        reply = await self._complete(asked, request)
        if reply is None:
            return refusal(400, "episode_over", "The episode is over.", protocol)
        written = protocol.write(path, fields, reply)
        return Response(written.content, media_type=written.media_type)

    async def _complete(self, asked: ClientRequest, request: Request) -> Reply | None:
        """A client that gave up waiting and asks again gets the reply that it missed, and is not charged twice."""
        async with self._one_at_a_time:
            missed, self._undelivered = self._undelivered, None
            reply = missed[1] if missed and missed[0] == asked else None
            reply = reply or await asyncio.wrap_future(self._queue.submit(QueuedModelCall(asked)).outcome)
            if reply is not None and await request.is_disconnected():
                self._undelivered = asked, reply
            return reply


def refusal(status: int, code: str, message: str, protocol: WireProtocol = PROTOCOLS[0]) -> Response:
    """Return an error. Clients retry none of the statuses that we use."""
    body = protocol.error(code, message)
    return Response(body.content, status, {"x-should-retry": "false"}, body.media_type)


def _parse(body: bytearray) -> Any:
    try:
        fields = encodable(json.loads(body))
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if is_too_deep(fields):
        raise ValueError("nested too deeply")
    # Through orjson and back, so that no number gets in that a trace could not hold.
    return orjson.loads(json.dumps(fields))
