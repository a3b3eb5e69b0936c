"""Speaking HTTP to an OpenAI-style server ourselves, which shows the raw reply and spares litellm's import."""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

import httpx
from pydantic import BaseModel

from are_core.base.json_text import dump_json
from are_core.base.lazy import lazy
from are_core.models.provider import Message, ModelRequest, ModelSpec, Schemas
from are_core.servers.catalogue import listed_model, load_litellm, route
from are_core.servers.transport import CallTimedOut, ServerError, ServerReply, read_error, read_reply

_MAX_REPLY_BYTES = 64 * 2**20
# litellm adapts the parameters of these models, and sends some of them to the Responses API.
_NEEDS_LITELLM = re.compile(r"^(?:gpt-[5-9]|o\d|codex|responses/)")
_PRICES = ("input_cost_per_token", "output_cost_per_token", "cache_read_input_token_cost")
_NOT_IN_THE_BODY = {*_PRICES, "timeout", "extra_body", "extra_headers", "drop_params", "allowed_openai_params"}
# For any other name we must import litellm, to ask whether it is one of its own options.
_KNOWN_TO_BE_THE_SERVERS = {
    *("temperature", "top_p", "top_k", "min_p", "seed", "stop", "max_tokens", "max_completion_tokens", "logit_bias"),
    *("frequency_penalty", "presence_penalty", "repetition_penalty", "repeat_penalty", "reasoning_effort", "user"),
    *("tool_choice", "parallel_tool_calls", "response_format", "chat_template_kwargs", "cache_prompt"),
}


def can_send_directly(spec: ModelSpec) -> bool:
    """Tell whether a model is at an OpenAI-style server and needs nothing that only litellm does."""
    name, provider = route(spec.name, has_api_base=spec.api_base is not None)
    if spec.api_base is None or provider not in ("openai", "hosted_vllm"):
        return False
    if provider == "openai" and (
        _NEEDS_LITELLM.match(name.partition("/")[2]) or listed_model(name).get("mode") in ("responses", "completion")
    ):
        return False
    others = spec.parameters.keys() - _NOT_IN_THE_BODY - _KNOWN_TO_BE_THE_SERVERS
    return not others or others.isdisjoint([*load_litellm().types.utils.all_litellm_params, "additional_drop_params"])


class HttpTransport:
    """One model at `api_base`."""

    refuses: frozenset[str] = frozenset()

    def __init__(self, spec: ModelSpec) -> None:
        name, provider = route(spec.name, has_api_base=True)
        self._model = name.partition("/")[2]
        self._parameters = spec.parameters
        self._url = f"{str(spec.api_base).rstrip('/').removesuffix('/chat/completions')}/chat/completions"
        key = os.environ.get(spec.api_key_env or f"{provider.upper()}_API_KEY", "").strip() or "none"
        self._headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
        if provider == "openai" and (organization := os.environ.get("OPENAI_ORGANIZATION")):
            self._headers["OpenAI-Organization"] = organization
        self._clients = _clients(os.getpid(), os.environ.get("SSL_VERIFY", "true"), self._url.startswith("http:"))
        self._says_reasoning = False

    def send(self, request: ModelRequest, timeout_seconds: float) -> ServerReply:
        options: dict[str, Any] = {**request.options, **self._parameters}
        response, content = self._post(self._body(request, options), options.get("extra_headers"), timeout_seconds)
        try:
            body = json.loads(content)
        except (ValueError, RecursionError):
            body = content.decode(errors="replace")
        if not response.is_success:
            raise read_error(response.status_code, body, response.headers)
        reply = read_reply(body, response.headers)
        self._says_reasoning |= bool(body["choices"][0]["message"].get("reasoning"))
        with suppress(KeyError, ValueError):
            cost = float(response.headers["x-litellm-response-cost"])
            return replace(reply, usage=reply.usage.model_copy(update={"cost_usd": cost}))
        return reply

    def _body(self, request: ModelRequest, options: dict[str, Any]) -> bytes:
        body = {name: value for name, value in options.items() if value is not None and name not in _NOT_IN_THE_BODY}
        if isinstance(shape := body.get("response_format"), type) and issubclass(shape, BaseModel):
            schema = {"name": shape.__name__, "schema": shape.model_json_schema()}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        body |= {"model": self._model, "messages": list(map(self._as_sent, request.messages))}
        if request.tools:
            body["tools"] = Schemas.of(request.tools).ready_to_dump
        return dump_json(body | (options.get("extra_body") or {}))

    def _as_sent(self, message: Message) -> Message:
        """Reasoning goes back under the name that it came with."""
        if not (self._says_reasoning and "reasoning_content" in message):
            return message
        return {"reasoning" if name == "reasoning_content" else name: value for name, value in message.items()}

    def _post(self, body: bytes, headers: Any, seconds: float) -> tuple[httpx.Response, bytearray]:
        deadline, content = time.monotonic() + seconds, bytearray()
        try:
            with (
                self._clients.borrowed() as client,
                client.stream(
                    "POST", _parsed(self._url), content=body, headers=self._headers | (headers or {}), timeout=seconds
                ) as response,
            ):
                for chunk in response.iter_bytes():
                    content += chunk
                    if time.monotonic() > deadline:
                        raise CallTimedOut(seconds)
                    if len(content) > _MAX_REPLY_BYTES:
                        raise ServerError(502, f"The response is larger than {_MAX_REPLY_BYTES // 2**20} MB.")
        except (httpx.ReadTimeout, httpx.WriteTimeout):
            raise CallTimedOut(seconds) from None
        except httpx.HTTPError as error:
            raise ServerError(0, f"No answer from {self._url}: {type(error).__name__}: {error}") from None
        # A response and its stream form a cycle, which would keep each request's body until a rare collection.
        response.stream = httpx.ByteStream(b"")
        return response, content


class _Clients:
    """A client for each call in flight. One that they all shared would poll its every connection for each request."""

    def __init__(self, ssl_verify: str, is_plain: bool) -> None:
        # `SSL_VERIFY` is read as litellm does.
        verify = {"true": True, "false": False}.get(ssl_verify.lower(), ssl_verify)
        new_context = partial(httpx.create_ssl_context, verify=verify)
        # Certificates are slow to read, and a plain server needs them only if it redirects to HTTPS.
        context = lazy(new_context) if is_plain else new_context()
        self._new = partial(httpx.Client, verify=context, follow_redirects=True)
        self._idle = [self._new()]

    @contextmanager
    def borrowed(self) -> Iterator[httpx.Client]:
        try:
            client = self._idle.pop()
        except IndexError:
            client = self._new()
        try:
            yield client
        finally:
            self._idle.append(client)


@cache
def _clients(_process_id: int, ssl_verify: str, is_plain: bool) -> _Clients:
    """For each process, since a forked child must not share connections."""
    return _Clients(ssl_verify, is_plain)


_parsed = cache(httpx.URL)
