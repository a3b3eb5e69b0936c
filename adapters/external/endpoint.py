"""An episode's gateway as an OpenAI-style endpoint."""

import asyncio
import json

import orjson
from pydantic import ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from adapters.external.chat_format import MODEL_NAME, ChatRequest, streamed_reply, whole_reply
from adapters.external.request_queue import QueuedModelCall, RequestQueue
from are_core.base.json_text import encodable, is_too_deep
from are_core.errors import describe_invalid, shorten
from are_core.models.reply import Reply

MAX_REQUEST_BYTES = 64 * 2**20

_MODEL = {"id": MODEL_NAME, "object": "model", "created": 0, "owned_by": "are-arena"}


class Endpoint:
    """Answers the requests below `/v1`."""

    def __init__(self, queue: RequestQueue) -> None:
        self._queue = queue
        self._one_at_a_time = asyncio.Lock()
        self._undelivered: tuple[ChatRequest, Reply] | None = None

    async def answer(self, request: Request) -> Response:
        path = request.url.path.rstrip("/")
        if (request.method, path) == ("POST", "/v1/chat/completions"):
            return await self._chat(request)
        if (request.method, path) == ("GET", "/v1/models"):
            return JSONResponse({"object": "list", "data": [_MODEL]})
        if request.method == "GET" and path.startswith("/v1/models/"):
            return JSONResponse(_MODEL)
        offered = "POST /v1/chat/completions and GET /v1/models. Set the client to use chat completions"
        return refusal(404, "unknown_url", f"{request.method} {shorten(path)} is not served. Accepted: {offered}.")

    async def _chat(self, request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_REQUEST_BYTES:
                return refusal(413, "too_large", f"The request is larger than {MAX_REQUEST_BYTES // 2**20} MB.")
        try:
            chat = _read(body)
        except ValueError as error:
            problem = describe_invalid(error) if isinstance(error, ValidationError) else error
            return refusal(400, "invalid_request", f"Invalid request: {problem}.")
        reply = await self._complete(chat, request)
        if reply is None:
            return refusal(400, "episode_over", "The episode is over.")
        if chat.stream:
            return Response(b"".join(streamed_reply(reply, chat)), media_type="text/event-stream")
        return Response(whole_reply(reply), media_type="application/json")

    async def _complete(self, chat: ChatRequest, request: Request) -> Reply | None:
        """A client that gave up waiting and asks again gets the reply that it missed, and is not charged twice."""
        async with self._one_at_a_time:
            missed, self._undelivered = self._undelivered, None
            reply = missed[1] if missed and missed[0] == chat else None
            reply = reply or await asyncio.wrap_future(self._queue.submit(QueuedModelCall(chat)).outcome)
            if reply is not None and await request.is_disconnected():
                self._undelivered = chat, reply
            return reply


def refusal(status: int, code: str, message: str) -> Response:
    """Return an error in OpenAI's form. Clients retry none of the statuses that we use."""
    error = {"message": encodable(message), "type": "invalid_request_error", "param": None, "code": code}
    return JSONResponse({"error": error}, status, {"x-should-retry": "false"})


def _read(body: bytearray) -> ChatRequest:
    try:
        fields = encodable(json.loads(body))
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if is_too_deep(fields):
        raise ValueError("nested too deeply")
    # Through orjson and back, so that no number gets in that a trace could not hold.
    return ChatRequest.model_validate(orjson.loads(json.dumps(fields)))
