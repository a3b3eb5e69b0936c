"""Hosted providers, through litellm."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from are_core.base.collector import freeze_if_allowed
from are_core.base.json_text import encodable
from are_core.models.provider import Message, ModelRequest, ModelSpec
from are_core.servers.catalogue import listed_model, load_litellm, route
from are_core.servers.transport import CallTimedOut, ServerError, ServerReply, read_error, read_reply
from are_core.trace.trace import Usage

# Ollama's default can be 4,096 tokens, less than the tools take, and it drops the rest without a word.
_OLLAMA_CONTEXT_TOKENS = 65_536
_CACHE_MARKER = {"cache_control": {"type": "ephemeral"}}
# These send reasoning as text but refuse a request that contains it.
_REFUSE_REASONING_TEXT = ("groq", "cerebras", "mistral", "azure", "sambanova")
# These refuse stop strings, although litellm would send them.
_REFUSE_STOP = re.compile(r"(?:^|/)(?:o3(?!-mini)|o4)(?:-|$)")
_OPENAI_OWN = re.compile(r"(?:^|/)(?:gpt-\d|o\d|codex|responses/)")
# litellm raises at this reply as if the server had failed, but it is what the model wrote.
_ONLY_REASONING = re.compile(r"Unknown items in responses API response: \[ResponseReasoningItem")


class LiteLLMTransport:
    """Any model that litellm can reach."""

    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        self._litellm = load_litellm()
        self._model, self._provider = route(spec.name, has_api_base=spec.api_base is not None)
        self._is_claude = "claude" in self._model.lower() and self._provider != "openai"
        needed = {
            "no_stop": not self._takes("stop", ["."]) or _REFUSE_STOP.search(self._model),
            # Claude cannot think when it is forced to call a tool.
            "no_forced_call": not self._takes("tool_choice", "required") or (self._is_claude and spec.is_thinking),
            "no_temperature": not self._takes("temperature", 0),
            "no_reasoning": self._provider in _REFUSE_REASONING_TEXT,
        }
        self.refuses = frozenset(name for name, is_needed in needed.items() if is_needed)
        _warm_up(needs_tokenizer=self._provider != "openai")

    def send(self, request: ModelRequest, timeout_seconds: float) -> ServerReply:
        responses: list[Any] = []

        def note(details: dict[str, Any]) -> None:
            responses.append(details.get("original_response"))

        try:
            response = self._litellm.completion(
                **self._arguments(request) | {"timeout": timeout_seconds, "logger_fn": note}
            )
        except self._litellm.Timeout:
            raise CallTimedOut(timeout_seconds) from None
        except Exception as error:  # noqa: BLE001 - litellm's errors share no base class
            if _ONLY_REASONING.search(str(error)):
                return ServerReply({"role": "assistant", "content": None}, Usage())
            if (body := _chat_completion_in(responses)) is not None:
                return read_reply(body)
            raise _server_error(error) from None
        translated = response.model_dump(exclude_none=True, warnings=False)
        for choice in translated["choices"]:
            # litellm calls every finish reason that it does not know `stop`, an abort too.
            if choice.get("finish_reason") == "stop":
                native = str(choice.get("provider_specific_fields", {}).get("native_finish_reason", "stop")).lower()
                choice["finish_reason"] = "stop" if native in ("end_turn", "stop_sequence") else native
        # For structured output, litellm may turn a call of its own making into text.
        raw = None if "response_format" in request.options else _chat_completion_in(responses)
        reply = read_reply(raw or translated)
        # It reports 0 for some models that it has no price for.
        cost = response._hidden_params.get("response_cost") or reply.usage.cost_usd or None
        return replace(reply, usage=reply.usage.model_copy(update={"cost_usd": cost}))

    def _arguments(self, request: ModelRequest) -> dict[str, Any]:
        spec = self._spec
        arguments = {**self._defaults(), **request.options, **spec.parameters}
        # litellm edits what it is given, and the originals are in the trace.
        arguments |= {"model": self._model, "messages": encodable(self._messages(request.messages)), "num_retries": 0}
        if request.tools:
            arguments["tools"] = self._tools(request.tools)
        if spec.api_base:
            arguments["api_base"] = spec.api_base
            if self._provider == "openai" and not os.environ.get("OPENAI_API_KEY"):
                arguments["api_key"] = "none"
        if spec.api_key_env:
            arguments["api_key"] = os.environ[spec.api_key_env]
        return arguments

    def _defaults(self) -> dict[str, Any]:
        if self._provider == "ollama_chat":
            return {"num_ctx": _OLLAMA_CONTEXT_TOKENS}
        if self._provider != "bedrock" or "max_completion_tokens" in self._spec.parameters:
            return {}
        # Without a limit, Bedrock cuts replies off far below the model's own.
        limit = listed_model(self._model.replace("/converse/", "/")).get("max_output_tokens")
        return {"max_tokens": limit} if limit else {}

    def _tools(self, tools: Sequence[dict[str, Any]]) -> Any:
        if self._provider in ("openai", "azure") and _OPENAI_OWN.search(self._model):
            # litellm sends some of these to the Responses API, which by default makes every argument required.
            tools = [
                tool | {"function": {"strict": False, **tool["function"]}} if "function" in tool else tool
                for tool in tools
            ]
        return list(tools) if self._provider == "openai" else encodable(tools)

    def _messages(self, messages: Sequence[Message]) -> list[Message]:
        prepared = list(messages)
        if self._is_claude or self._provider == "anthropic":
            # The first marker covers the tools and the system prompt; the second, the conversation so far.
            for position in {0, len(prepared) - 1}:
                prepared[position] = prepared[position] | _CACHE_MARKER
        return prepared

    def _takes(self, name: str, value: Any) -> bool:
        try:
            model = self._model.removeprefix(f"{self._provider}/")
            self._litellm.utils.get_optional_params(model=model, custom_llm_provider=self._provider, **{name: value})
        except self._litellm.UnsupportedParamsError:
            return False
        return True


@cache
def _warm_up(*, needs_tokenizer: bool) -> None:
    """Do litellm's first-call imports now, so that they are not charged to an agent as latency. Nothing is sent."""
    litellm = load_litellm()
    litellm.completion("openai/warm-up", [{"role": "user", "content": "."}], mock_response=".", api_key="none")
    if needs_tokenizer:
        litellm.encoding.encode(".")
    # A full collection of litellm's own objects takes half a second, and would land inside some call's latency.
    freeze_if_allowed()


def _chat_completion_in(responses: list[Any]) -> dict[str, Any] | None:
    """Return the provider's own response if it is in OpenAI's format, since litellm rewrites it."""
    for response in responses:
        with suppress(TypeError, ValueError, RecursionError):
            if isinstance(body := json.loads(response), dict) and body.get("choices"):
                return body
    return None


def _server_error(error: Exception) -> ServerError:
    """litellm keeps the provider's headers and error body in a different place for each provider."""
    headers: dict[str, str] = {}
    codes = [type(error).__name__]
    for each in _with_causes(error):
        response = getattr(each, "response", None)
        for holder, attribute in ((each, "litellm_response_headers"), (each, "headers"), (response, "headers")):
            headers |= {str(name): str(value) for name, value in dict(getattr(holder, attribute, None) or {}).items()}
        with suppress(AttributeError, RuntimeError, ValueError):
            codes.append(read_error(0, getattr(each, "body", None) or json.loads(getattr(response, "text"))).codes)  # noqa: B009
    statuses = [status for each in _with_causes(error) if isinstance(status := getattr(each, "status_code", None), int)]
    # The innermost is the provider's own, which litellm changes when it recognises a word.
    status = next((each for each in reversed(statuses) if each >= 400), 500)
    return ServerError(status, str(error), " ".join(codes), headers)


def _with_causes(error: BaseException) -> Iterator[BaseException]:
    chain = [error]
    for each in chain:
        yield each
        if (cause := each.__cause__ or each.__context__) and cause not in chain:
            chain.append(cause)
