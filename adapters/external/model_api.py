"""A model server's logic without the server: a request goes in, and a response or a call for the gateway comes out."""

import json
from dataclasses import dataclass, replace
from typing import Any

import orjson
from pydantic import ValidationError

from adapters.external.protocols import PROTOCOLS, protocol_of
from adapters.external.protocols.protocol import MODEL_NAME, Body, ClientRequest, WireProtocol
from are_core.base.json_text import dump_json, encodable, is_too_deep
from are_core.episode.gateway import Gateway
from are_core.errors import describe_invalid, shorten
from are_core.models.provider import ModelRequest, estimate_usage
from are_core.models.reply import Reply

MAX_REQUEST_BYTES = 64 * 2**20


@dataclass(frozen=True)
class HttpResponse:
    """What a client is sent."""

    body: Body
    status: int = 200

    @property
    def headers(self) -> dict[str, str]:
        """The gateway does the retrying, so no error is worth a client's second try."""
        return {"content-type": self.body.media_type, "x-should-retry": "false"}


@dataclass(frozen=True)
class AcceptedCall:
    """A sound request for a model's reply."""

    asked: ClientRequest
    protocol: WireProtocol
    path: str
    fields: Any

    def response(self, reply: Reply | None) -> HttpResponse:
        """Write the reply, or that the call came too late for one."""
        if reply is None:
            return refusal(self.path, 400, "episode_over", "The episode is over.")
        return HttpResponse(self.protocol.write(self.path, self.fields, reply))


class ModelApi:
    """All the wire protocols, for one agent."""

    def __init__(self) -> None:
        self._protocols = {kind: kind() for kind in PROTOCOLS}

    def accept(self, method: str, path: str, content: bytes) -> AcceptedCall | HttpResponse:
        """Read a request, whose path includes any query. One that needs no model is answered at once."""
        kind = protocol_of(path) if method == "POST" else None
        if kind is None:
            return _look_up(method, path.partition("?")[0].rstrip("/"))
        if len(content) > MAX_REQUEST_BYTES:
            return refusal(path, 413, "too_large", f"The request is larger than {MAX_REQUEST_BYTES // 2**20} MB.")
        protocol = self._protocols[kind]
        try:
            fields = _parse(content)
            asked = protocol.read(path, fields)
        except ValueError as error:
            problem = describe_invalid(error) if isinstance(error, ValidationError) else error
            return refusal(path, 400, "invalid_request", f"Invalid request: {problem}.")
        if kind.is_token_count(path):
            count = estimate_usage(ModelRequest(asked.history, asked.tools), {}).input_tokens
            return HttpResponse(Body(dump_json({kind.count_field: count})))
        return AcceptedCall(replace(asked, protocol=kind.title), protocol, path, fields)


def call_gateway(model: Gateway, asked: ClientRequest) -> Reply:
    """Get a client's reply, and warn of all that it asked for in vain. Raises what the gateway raises."""
    model.note_protocol(asked.protocol)
    for setting in asked.overruled:
        model.note_overruled(setting)
    name = None if asked.model == MODEL_NAME else asked.model
    return model.complete(asked.history, asked.tools, model=name, **asked.options)


def refusal(path: str, status: int, code: str, message: str) -> HttpResponse:
    """Return an error, in the protocol that a path belongs to."""
    return HttpResponse((protocol_of(path) or PROTOCOLS[0]).error(status, code, message), status)


def _look_up(method: str, path: str) -> HttpResponse:
    if method == "GET" and (found := next(filter(None, (each.lookup(path) for each in PROTOCOLS)), None)):
        return HttpResponse(found)
    offered = ", ".join(each.routes for each in PROTOCOLS)
    return refusal(path, 404, "unknown_url", f"{method} {shorten(path)} is not served. Accepted: {offered}.")


def _parse(content: bytes) -> Any:
    try:
        fields = encodable(json.loads(content))
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if is_too_deep(fields):
        raise ValueError("nested too deeply")
    # Through orjson and back, so that no number gets in that a trace could not hold.
    return orjson.loads(json.dumps(fields))
