"""One attempt to reach a model, and OpenAI's format for what comes back."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from are_core.base.json_text import encodable
from are_core.models.provider import Message, ModelRequest
from are_core.trace.trace import Usage

_REASONING_FIELDS = ("thinking_blocks", "reasoning_items", "reasoning_details")
_CALL_EXTRAS = ("id", "provider_specific_fields", "extra_content")
_ABORTED = ("error", "abort", "aborted", "network_error", "insufficient_system_resource")


class ServerError(Exception):
    """What a server said in place of a reply.

    Attributes:
        status: The HTTP status, or the one that an error under 200 names. 0 if no answer came.
        codes: The identifiers in the error's body, such as `insufficient_quota`.
    """

    def __init__(self, status: int, message: str, codes: str = "", headers: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.codes = codes
        self.headers = {name.lower(): value.strip() for name, value in (headers or {}).items()}


class CallTimedOut(ServerError):
    """A call hung, or its reply dripped in, until its time was up."""

    def __init__(self, seconds: float) -> None:
        super().__init__(408, f"No whole reply came in {seconds:g} s.")


@dataclass(frozen=True)
class ServerReply:
    """A reply before any repair.

    Attributes:
        usage: As the server counts it, with 0 for what it leaves out.
        reports_cache: Whether it says how many tokens were cached, and so counts those too.
        hit_stop_string: Whether it says that one of the request's stop strings ended the reply.
    """

    message: Message
    usage: Usage
    finish_reason: str | None = None
    served_model: str | None = None
    reports_cache: bool = False
    hit_stop_string: bool = False


class Transport(Protocol):
    """A way to reach a model.

    Attributes:
        refuses: The accommodations that its model is known to need.
    """

    refuses: frozenset[str]

    def send(self, request: ModelRequest, timeout_seconds: float) -> ServerReply:
        """Send a request once, with the model's parameters. Raises `ServerError`."""


def read_reply(body: Any, headers: Mapping[str, str] | None = None) -> ServerReply:
    """Read the body of a chat completion that came with status 200. Raises `ServerError` if it holds no reply."""
    try:
        choice = (body.get("choices") or [{}])[0]
        for holder in (body, choice):
            if holder.get("error") or holder.get("object") == "error":
                raise read_error(200, holder, headers)
        finish_reason = choice.get("finish_reason")
        if str(finish_reason).lower() in _ABORTED:
            raise ServerError(502, f"The server gave up on the reply, with the finish reason {finish_reason}.")
        usage = body.get("usage") or {}
        return ServerReply(
            assistant_message(choice["message"]),
            _usage(usage),
            str(finish_reason) if finish_reason else None,
            str(body["model"]) if body.get("model") else None,
            reports_cache=(usage.get("prompt_tokens_details") or {}).get("cached_tokens") is not None,
            hit_stop_string=isinstance(choice.get("stop_reason") or choice.get("matched_stop"), str),
        )
    except (AttributeError, LookupError, TypeError, RecursionError):
        raise ServerError(502, f"The response is no chat completion: {str(body)[:300]}") from None


def read_error(status: int, body: Any, headers: Mapping[str, str] | None = None) -> ServerError:
    """Read an error in any of the envelopes that servers put one in."""
    outer = body[0] if isinstance(body, list) and body else body
    error = outer.get("error") or outer if isinstance(outer, dict) else outer
    fields = error if isinstance(error, dict) else {"message": error}
    if status == 200:
        named = str(fields.get("code"))
        status = int(named) if named.isdecimal() and named[0] in "45" and len(named) == 3 else 502
    # OpenRouter puts the provider's own error under `metadata`, and Gemini the kind of quota under `details`.
    parts = [fields.get(name) for name in ("message", "detail", "metadata", "details")]
    message = " ".join(each if isinstance(each, str) else json.dumps(each) for each in parts if each) or str(error)
    codes = " ".join(str(fields[name]) for name in ("code", "type", "param", "status") if fields.get(name))
    return ServerError(status, message, codes, headers)


def assistant_message(fields: Mapping[str, Any]) -> Message:
    """Keep the text, the calls and whatever the provider wants to see again."""
    specific = fields.get("provider_specific_fields") or {}
    message = {"role": "assistant", "content": fields.get("content")}
    calls = fields.get("tool_calls") or ([{"function": fields["function_call"]}] if fields.get("function_call") else [])
    if calls:
        message["tool_calls"] = list(map(_call, calls))
    # Even if it is empty: DeepSeek refuses a history that lacks it.
    reasoning = [fields.get(name) for name in ("reasoning", "reasoning_content") if isinstance(fields.get(name), str)]
    if reasoning:
        message["reasoning_content"] = max(reasoning, key=lambda text: len(str(text)))
    message |= {name: kept for name in _REASONING_FIELDS if (kept := fields.get(name) or specific.get(name))}
    if specific.get("thought_signatures"):
        message["provider_specific_fields"] = {"thought_signatures": specific["thought_signatures"]}
    return dict(encodable(message))


def _call(call: Mapping[str, Any]) -> dict[str, Any]:
    function = call.get("function") or {}
    arguments = function.get("arguments")
    # TGI sends an object where the format has text.
    text = arguments if arguments is None or isinstance(arguments, str) else json.dumps(arguments)
    extras = {name: str(call[name]) if name == "id" else call[name] for name in _CALL_EXTRAS if call.get(name)}
    return extras | {"type": "function", "function": {"name": str(function.get("name") or ""), "arguments": text}}


def _usage(usage: Mapping[str, Any]) -> Usage:
    def count(holder: Mapping[str, Any], *names: str) -> int:
        numbers = (holder.get(name) for name in names)
        return next((int(each) for each in numbers if isinstance(each, int | float) and 0 < each < 2**31), 0)

    prompt = {**usage, **(usage.get("prompt_tokens_details") or {})}
    read, cached = count(usage, "prompt_tokens"), count(prompt, "cached_tokens", "prompt_cache_hit_tokens")
    cost = usage.get("cost")
    return Usage(
        # More cached tokens than the prompt has means that only the uncached ones were counted.
        input_tokens=read + cached if cached > read else read,
        output_tokens=count(usage, "completion_tokens"),
        cached_tokens=cached,
        cache_write_tokens=count(prompt, "cache_creation_input_tokens", "cache_write_tokens"),
        reasoning_tokens=count(usage.get("completion_tokens_details") or {}, "reasoning_tokens"),
        cost_usd=cost if isinstance(cost, int | float) and 0 <= cost < 2**31 else None,
    )
