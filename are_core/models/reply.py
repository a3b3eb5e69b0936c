"""A model's reply as adapters get it: every call has a unique id, a legal name and an object of arguments."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import orjson

from are_core.base.json_text import is_too_deep, json_text
from are_core.models.provider import Message
from are_core.trace.trace import Usage

UNPARSED_ARGUMENTS = "_unparsed_arguments"
"""The single argument of a call whose arguments were not a JSON object.

Each framework, and some providers, would fail on such a call in its own way. Wrapped like this it passes through
them all, and the toolbox answers it with one error.
"""


UNREADABLE_CALL = "malformed-call"
"""The name of a call that the server could not read and did not pass on. No tool has it."""


@dataclass(frozen=True)
class RequestedCall:
    """A tool call that the model asked for."""

    id: str
    name: str
    arguments: dict[str, Any]

    def as_message_part(self) -> dict[str, Any]:
        """Write it as an entry of an assistant message's `tool_calls`."""
        return {
            "id": self.id,
            "type": "function",
            "function": {"name": self.name, "arguments": json_text(self.arguments)},
        }


@dataclass(frozen=True)
class Reply:
    """What the model said and asked for."""

    text: str
    calls: tuple[RequestedCall, ...] = ()
    usage: Usage = field(default_factory=Usage)

    def as_message(self) -> Message:
        """Write it as an assistant message, for the conversation's history."""
        if not self.calls:
            return {"role": "assistant", "content": self.text}
        calls = [call.as_message_part() for call in self.calls]
        return {"role": "assistant", "content": self.text or None, "tool_calls": calls}


def why_unparsed(raw: object) -> str:
    """Tell a model what is wrong with arguments that `parse_arguments` could not read."""
    with suppress(orjson.JSONDecodeError):
        inner = orjson.loads(str(raw))
        if isinstance(inner, str) and isinstance(orjson.loads(inner), dict):
            return (
                "the arguments are encoded twice: they are a JSON string that holds an object. Send the object itself."
            )
    return "the arguments are not a valid JSON object. Call the tool again with valid JSON."


def parse_arguments(raw: str | None) -> dict[str, Any]:
    """Read a call's arguments. Nothing at all means no arguments."""
    if raw is None or raw.strip() in ("", "null"):
        return {}
    try:
        arguments = orjson.loads(raw)
    except orjson.JSONDecodeError:
        arguments = None
    return arguments if isinstance(arguments, dict) and not is_too_deep(arguments) else {UNPARSED_ARGUMENTS: raw}


def legal_name(name: str | None) -> str:
    """Make an invented tool name fit to be sent back in the history. No real name has a hyphen, so none results."""
    return re.sub(r"[^A-Za-z0-9_-]", "-", name or "-")[:64]
