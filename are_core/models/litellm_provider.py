"""Real models, through litellm."""

import os
import re
import threading
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from are_core.base.collector import freeze_if_allowed
from are_core.base.json_text import encodable
from are_core.errors import InputError
from are_core.models.provider import Completion, Message, ModelRequest, ModelSpec, estimate_usage
from are_core.models.retries import Retries
from are_core.trace.trace import Usage

_REQUEST_TIMEOUT_SECONDS = 600
_CACHE_MARKER = {"cache_control": {"type": "ephemeral"}}
_REASONING_FIELDS = ("reasoning_content", "thinking_blocks", "reasoning_items", "reasoning_details")
_PROVIDER_REASONING_FIELDS = ("thought_signatures", "reasoning_details")
# These send reasoning as text but refuse a request that contains it.
_REFUSE_REASONING_TEXT = ("groq", "cerebras", "mistral", "azure", "sambanova")
# These refuse stop strings, although litellm would send them.
_REFUSE_STOP = re.compile(r"(?:^|/)(?:o3(?!-mini)|o4)(?:-|$)")
_OPENAI_OWN = re.compile(r"(?:^|/)(?:gpt-\d|o\d|codex|responses/)")
# litellm raises at these replies as if the server had failed, but they are what the model wrote.
_UNREADABLE_CALL = re.compile(
    r"finished with MALFORMED_FUNCTION_CALL|Invalid response object.*RecursionError", re.DOTALL
)
_ONLY_REASONING = re.compile(r"Unknown items in responses API response: \[ResponseReasoningItem")
_IMPORT_LOCK = threading.Lock()


@cache
def load_litellm() -> Any:
    """Import litellm, which takes seconds, set up to download nothing and print nothing."""
    with _IMPORT_LOCK:
        os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
        os.environ.setdefault("LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS", "True")
        # Otherwise it reads a .env file from the folders above its own.
        os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
        warnings.filterwarnings("ignore", message=".* TypedDict class .* `ReadOnly` qualifier")
        import litellm

        litellm.suppress_debug_info = True
        return litellm


class LiteLLMProvider:
    """Any model that litellm can reach.

    Args:
        defaults: Sampling parameters to send unless the spec sets them or the model does not take them. None is sent
            if the spec asks for reasoning, with which OpenAI and Anthropic refuse them.
    """

    def __init__(self, spec: ModelSpec, retries: Retries, defaults: dict[str, Any] | None = None) -> None:
        self.spec = spec
        self._retries = retries
        self._litellm = load_litellm()
        self._model, self._provider = _route(spec.name, has_api_base=spec.api_base is not None)
        is_thinking = bool(spec.parameters.keys() & {"thinking", "reasoning_effort"})
        self._parameters = {
            name: value for name, value in (defaults or {}).items() if not is_thinking and self._takes(name, value)
        } | spec.parameters
        if spec.api_key_env and not os.environ.get(spec.api_key_env):
            raise InputError(f"the key of {spec.name} should be in {spec.api_key_env}, which is not set.")
        self._is_claude = "claude" in self._model.lower() and self._provider != "openai"
        self._takes_stop = self._takes("stop", ["."]) and not _REFUSE_STOP.search(self._model)
        # Claude cannot think when it is forced to call a tool.
        self._can_be_forced = self._takes("tool_choice", "required") and not (self._is_claude and is_thinking)
        _warm_up(needs_tokenizer=self._provider != "openai")

    @property
    def has_price(self) -> bool:
        """Whether the cost of a call will be known."""
        return "input_cost_per_token" in self._parameters or bool(listed_model(self._model).get("input_cost_per_token"))

    def complete(self, request: ModelRequest) -> Completion:
        """Send a request, retrying transient errors."""
        arguments = self._arguments(request)
        completion, latency = self._retries.run(
            lambda: self._attempt(request, arguments), self.spec.name, self.spec.api_base
        )
        return replace(completion, latency_seconds=latency, wall_seconds=latency)

    def _attempt(self, request: ModelRequest, arguments: dict[str, Any]) -> Completion:
        try:
            # litellm edits what it is given, and the originals are in the trace.
            response = self._litellm.completion(**arguments | {"messages": encodable(arguments["messages"])})
        except (self._litellm.InternalServerError, self._litellm.APIConnectionError) as error:
            if (message := _withheld_reply(str(error), request)) is None:
                raise
            return Completion(message, self._estimate(request, message), 0.0, "unreadable")
        choice = response.choices[0]
        message = _assistant_message(choice.message)
        if not self._takes_stop and message["content"]:
            for stop in request.options.get("stop") or ():
                message["content"] = message["content"].partition(stop)[0]
        usage = self._usage(response) or estimate_usage(request, message)
        return Completion(message, usage, 0.0, choice.finish_reason, response.model)

    def _estimate(self, request: ModelRequest, message: Message) -> Usage:
        """Price estimated tokens, so that one unreadable reply does not leave the episode's cost unknown."""
        usage = estimate_usage(request, message)
        if not self.has_price:
            return usage
        prices: dict[str, Any] = listed_model(self._model) | self._parameters
        cost = usage.input_tokens * prices["input_cost_per_token"]
        cost += usage.output_tokens * prices.get("output_cost_per_token", 0)
        return usage.model_copy(update={"cost_usd": cost})

    def _arguments(self, request: ModelRequest) -> dict[str, Any]:
        options = dict(request.options)
        if not self._takes_stop:
            options.pop("stop", None)
        if not self._can_be_forced and options.get("tool_choice") != "none":
            options.pop("tool_choice", None)
        arguments = {"timeout": _REQUEST_TIMEOUT_SECONDS, **options, **self._parameters}
        arguments |= {"model": self._model, "messages": self._messages(request.messages), "num_retries": 0}
        if request.tools:
            arguments["tools"] = self._tools(request.tools)
        if self.spec.api_base:
            arguments["api_base"] = self.spec.api_base
            if self._provider == "openai" and not os.environ.get("OPENAI_API_KEY"):
                arguments["api_key"] = "none"
        if self.spec.api_key_env:
            arguments["api_key"] = os.environ[self.spec.api_key_env]
        return arguments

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
        if self._provider in _REFUSE_REASONING_TEXT:
            prepared = [{key: value for key, value in each.items() if key != "reasoning_content"} for each in prepared]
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

    def _usage(self, response: Any) -> Usage | None:
        usage = getattr(response, "usage", None)
        if usage is None or not usage.prompt_tokens:
            return None
        return Usage(
            input_tokens=usage.prompt_tokens,
            output_tokens=usage.completion_tokens or 0,
            cached_tokens=getattr(usage.prompt_tokens_details, "cached_tokens", None) or 0,
            cache_write_tokens=getattr(usage, "cache_creation_input_tokens", None) or 0,
            reasoning_tokens=getattr(usage.completion_tokens_details, "reasoning_tokens", None) or 0,
            # litellm reports 0 for some models that it has no price for.
            cost_usd=response._hidden_params.get("response_cost") or (0.0 if self.has_price else None),
        )


@cache
def _warm_up(*, needs_tokenizer: bool) -> None:
    """Do litellm's first-call imports now, so that they are not charged to an agent as latency. Nothing is sent."""
    litellm = load_litellm()
    litellm.completion("openai/warm-up", [{"role": "user", "content": "."}], mock_response=".", api_key="none")
    if needs_tokenizer:
        litellm.encoding.encode(".")
    # A full collection of litellm's own objects takes half a second, and would land inside some call's latency.
    freeze_if_allowed()


def is_openai_style(name: str) -> bool:
    """Tell whether a model's name leaves it open to be served by any OpenAI-style server."""
    return _route(name, has_api_base=True)[1] in ("openai", "hosted_vllm")


@cache
def _route(name: str, *, has_api_base: bool) -> tuple[str, str]:
    """Return litellm's name for a model, and its provider."""
    litellm = load_litellm()
    prefix = name.partition("/")[0] if "/" in name else None
    if has_api_base and prefix not in litellm.provider_list:
        return f"openai/{name}", "openai"
    try:
        return name, litellm.get_llm_provider(name)[1]
    except litellm.BadRequestError:
        raise InputError(
            f"unknown model {name!r}. Accepted: PROVIDER/MODEL as litellm names it (such as openai/gpt-5-mini), "
            "any name together with an API base, oracle, idle or script:FILE."
        ) from None


@cache
def listed_model(name: str) -> dict[str, Any]:
    """Return what litellm lists of a model, such as its prices and context; empty if it is not listed."""
    litellm = load_litellm()
    return dict(litellm.model_cost.get(name) or litellm.model_cost.get(name.partition("/")[2]) or {})


def _withheld_reply(error: str, request: ModelRequest) -> Message | None:
    """Stand in for a reply that litellm does not pass on; None if the error is a real fault.

    Retrying it would give the model a free second try, and in the end leave its mistake unscored.
    """
    nothing: Message = {"role": "assistant", "content": None}
    if _UNREADABLE_CALL.search(error):
        # No tool has this name, so the model is told of an error, as after any other malformed call.
        call = {"type": "function", "function": {"name": "malformed-call", "arguments": "{}"}}
        return nothing | {"tool_calls": [call]} if request.tools else nothing
    return nothing if _ONLY_REASONING.search(error) else None


def _assistant_message(reply: Any) -> Message:
    """Keep the text, the calls and whatever the provider wants to see again; change none of it."""
    fields = reply.model_dump(exclude_none=True, warnings=False)
    message = {"role": "assistant", "content": fields.get("content")}
    message |= {name: fields[name] for name in ("tool_calls", *_REASONING_FIELDS) if fields.get(name)}
    specific = fields.get("provider_specific_fields") or {}
    if kept := {name: specific[name] for name in _PROVIDER_REASONING_FIELDS if specific.get(name)}:
        message["provider_specific_fields"] = kept
    return dict(encodable(message))
