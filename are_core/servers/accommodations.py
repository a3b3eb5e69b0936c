"""Changing a request into a form that a particular server accepts, without changing what the model is told."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from are_core.models.provider import Message, ModelRequest

_Change = Callable[[ModelRequest], ModelRequest]
_SYSTEM_ROLES = ("system", "developer")


@dataclass(frozen=True)
class Accommodation:
    """One such change.

    Attributes:
        refusal: A pattern for the errors that it may cure. It is kept only if the request then succeeds.
        effect: What it does, for a run's summary.
    """

    refusal: str
    change: _Change
    effect: str


def _without_option(name: str, request: ModelRequest) -> ModelRequest:
    return replace(request, options={key: value for key, value in request.options.items() if key != name})


def _unforced(request: ModelRequest) -> ModelRequest:
    return (
        request if request.options.get("tool_choice") in ("auto", "none") else _without_option("tool_choice", request)
    )


def _on_messages(change: Callable[[Sequence[Message]], list[Message]]) -> _Change:
    return lambda request: replace(request, messages=change(request.messages))


def _without_reasoning(messages: Sequence[Message]) -> list[Message]:
    return [{name: value for name, value in each.items() if name != "reasoning_content"} for each in messages]


def _with_reasoning_field(messages: Sequence[Message]) -> list[Message]:
    return [{"reasoning_content": ""} | each if each["role"] == "assistant" else each for each in messages]


def _joined_where(is_joined: Callable[[Message, Message], bool], messages: Sequence[Message]) -> list[Message]:
    joined: list[Message] = []
    for message in messages:
        if joined and is_joined(joined[-1], message):
            content = _concatenated(joined[-1].get("content"), message.get("content"))
            joined[-1] = message | joined[-1] | {"content": content}
        else:
            joined.append(message)
    return joined


def _concatenated(*contents: Any) -> Any:
    present = [each for each in contents if each]
    if all(isinstance(each, str) for each in present):
        return "\n\n".join(present)
    return [part for each in present for part in ([{"type": "text", "text": each}] if isinstance(each, str) else each)]


def _user_text_in_results(messages: Sequence[Message]) -> list[Message]:
    return _joined_where(lambda before, after: (before["role"], after["role"]) == ("tool", "user"), messages)


def _one_system_message(messages: Sequence[Message]) -> list[Message]:
    opening = next((at for at, each in enumerate(messages) if each["role"] not in _SYSTEM_ROLES), len(messages))
    first = _joined_where(lambda *_: True, messages[:opening])
    return [
        *first,
        *(each | {"role": "user"} if each["role"] in _SYSTEM_ROLES else each for each in messages[opening:]),
    ]


def _alternating(messages: Sequence[Message], *, keeps_system: bool = True) -> list[Message]:
    arranged = _one_system_message(messages)
    if not keeps_system:
        arranged = [each | {"role": "user"} if each["role"] in _SYSTEM_ROLES else each for each in arranged]
    first = next((at for at, each in enumerate(arranged) if each["role"] not in _SYSTEM_ROLES), len(arranged))
    if first == len(arranged) or arranged[first]["role"] != "user":
        arranged.insert(first, {"role": "user", "content": "Go on."})
    return _joined_where(
        lambda before, after: before["role"] == after["role"] != "tool", _user_text_in_results(arranged)
    )


ACCOMMODATIONS = {
    "no_forced_call": Accommodation(
        r"tool.?choice|forces tool use|forc\w+ (a )?(tool|function)", _unforced, "a tool call is not forced"
    ),
    "no_parallel_tool_calls": Accommodation(
        r"parallel.tool.call", partial(_without_option, "parallel_tool_calls"), "parallel_tool_calls is not sent"
    ),
    "no_stop": Accommodation(
        r"\bstop(.?sequences?)?\b", partial(_without_option, "stop"), "stop strings are applied here, not sent"
    ),
    "no_temperature": Accommodation(
        r"temperature", partial(_without_option, "temperature"), "no temperature is sent unless the run sets one"
    ),
    "empty_reasoning": Accommodation(
        r"missing\W+reasoning_content|reasoning_content.{0,40}(must be passed|is missing)",
        _on_messages(_with_reasoning_field),
        "every earlier reply has a field for reasoning",
    ),
    "no_reasoning": Accommodation(r"reasoning", _on_messages(_without_reasoning), "reasoning is not sent back"),
    "no_user_after_tool": Accommodation(
        r"\buser\b.{0,60}\btool\b|\btool\b.{0,60}\buser\b|tool result blocks",
        _on_messages(_user_text_in_results),
        "a notification that follows a tool result is appended to it",
    ),
    "one_system_message": Accommodation(
        r"\bsystem\b", _on_messages(_one_system_message), "only the first message is a system message"
    ),
    "alternating_roles": Accommodation(
        r"alternat|successive|consecutive|start with a user|\broles?\b|message.order",
        _on_messages(_alternating),
        "messages are joined so that roles alternate",
    ),
    "no_system_message": Accommodation(
        r"\bsystem\b.{0,20}not support|not support.{0,20}\bsystem\b|n't support system",
        _on_messages(partial(_alternating, keeps_system=False)),
        "the system prompt is sent as the user's",
    ),
}


def accommodated(request: ModelRequest, names: Collection[str]) -> tuple[ModelRequest, tuple[str, ...]]:
    """Apply these accommodations. Returns the request, and the names of those that changed it."""
    applied = []
    for name, accommodation in ACCOMMODATIONS.items():
        if name in names and (changed := accommodation.change(request)) != request:
            request = changed
            applied.append(name)
    return request, tuple(applied)


def cure_for(error_text: str, refused: ModelRequest, tried: Collection[str]) -> str | None:
    """Name an accommodation that an error asks for, and that would change the request."""
    for name, accommodation in ACCOMMODATIONS.items():
        is_asked_for = name not in tried and re.search(accommodation.refusal, error_text, re.IGNORECASE | re.DOTALL)
        if is_asked_for and accommodation.change(refused) != refused:
            return name
    return None
