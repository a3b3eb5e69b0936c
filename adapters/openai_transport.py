"""The gateway as an OpenAI server inside this process, so that a framework can use its own client.

Whatever the gateway raises, such as the end of the episode, reaches the framework as the SDK's connection error.
"""

from dataclasses import replace
from typing import Any

import httpx2
import orjson

from adapters.external.protocols.chat_completions import ChatCompletions
from adapters.external.protocols.protocol import ClientRequest
from are_core.base.json_text import json_text
from are_core.episode.gateway import Gateway
from are_core.models.provider import Message, Schemas
from are_core.models.reply import UNPARSED_ARGUMENTS, RequestedCall, parse_arguments

CLIENT_SETTINGS: dict[str, Any] = {"base_url": "http://gateway.invalid/v1", "api_key": "unused", "max_retries": 0}
"""What an OpenAI client needs besides its HTTP client. The gateway owns retries, and no socket is opened."""

_PROTOCOL = ChatCompletions()
_PACKED = "packed_fields"
"""Fields that pass through the SDK as JSON texts, which the transport unpacks."""


def http_client(gateway: Gateway) -> httpx2.Client:
    return httpx2.Client(transport=_GatewayTransport(gateway), trust_env=False)


def async_http_client(gateway: Gateway) -> httpx2.AsyncClient:
    """Return a client whose requests block its event loop, which no other agent shares."""
    return httpx2.AsyncClient(transport=_GatewayTransport(gateway), trust_env=False)


def skip_type_walk(completions: Any) -> None:
    """Have a client send the same requests without walking the types of messages and tools, which is slow."""
    create = completions.create

    def create_quickly(**fields: Any) -> Any:
        bulk = {name: fields.pop(name) for name in ("messages", "tools") if isinstance(fields.get(name), list)}
        packed = {_PACKED: {name: json_text(value) for name, value in bulk.items()}}
        return create(messages=[], extra_body=packed | (fields.pop("extra_body", None) or {}), **fields)

    completions.create = create_quickly


class _GatewayTransport(httpx2.BaseTransport, httpx2.AsyncBaseTransport):
    def __init__(self, gateway: Gateway) -> None:
        self._gateway = gateway
        self._last_tools: tuple[str | None, Schemas] = None, Schemas()

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        fields = orjson.loads(request.content)
        try:
            asked = self._read(request.url.path, fields)
        except ValueError as error:
            status, body = 400, _PROTOCOL.error(400, "invalid_request", str(error))
        else:
            reply = self._gateway.complete(list(map(_with_valid_json, asked.history)), asked.tools, **asked.options)
            as_written = replace(reply, calls=tuple(_AsWritten(c.id, c.name, c.arguments) for c in reply.calls))
            status, body = 200, _PROTOCOL.write(request.url.path, fields, as_written)
        return httpx2.Response(status, content=body.content, headers={"content-type": body.media_type})

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        return self.handle_request(request)

    def _read(self, path: str, fields: dict[str, Any]) -> ClientRequest:
        """Unpack and check a request. Its tools are most of it, so they are read only when they have changed."""
        packed = fields.pop(_PACKED, {})
        text = packed.get("tools")
        if is_known := text is not None and text == self._last_tools[0]:
            del packed["tools"]
        asked = _PROTOCOL.read(path, fields | {name: orjson.loads(value) for name, value in packed.items()})
        if not is_known:
            self._last_tools = text, Schemas(asked.tools)
        return replace(asked, tools=self._last_tools[1])


class _AsWritten(RequestedCall):
    """A call whose arguments, if they are not a JSON object, reach the framework as the model wrote them."""

    def as_message_part(self) -> dict[str, Any]:
        part = super().as_message_part()
        if isinstance(raw := self.arguments.get(UNPARSED_ARGUMENTS), str):
            part["function"]["arguments"] = raw
        return part


def _with_valid_json(message: Message) -> Message:
    """Wrap broken arguments again on their way back: some servers refuse a history that holds them."""
    for call in message.get("tool_calls", ()):
        if UNPARSED_ARGUMENTS in (arguments := parse_arguments(call["function"]["arguments"])):
            call["function"]["arguments"] = json_text(arguments)
    return message
