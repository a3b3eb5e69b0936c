"""One call that a program makes, and what its text must say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import orjson

from are_core.facts.fact_check import FactCheck
from scenarios.authoring.builder import facts
from scenarios.composed.world.tables import Tables

EMAIL = "Emails"
FIRST_RESULT = object()
"""As an argument: what the first write of the same action returned."""

_FREE_TEXT = ("subject", "content", "title", "updates")
_LAST_LATIN_LETTER = "\u024f"


@dataclass(frozen=True)
class Write:
    """A call to a tool that changes something.

    Attributes:
        changes: The ids and tables whose reading it would change.
        follows: Whether it must come after the earlier writes of its action.
    """

    tool: str
    arguments: Mapping[str, Any]
    checks: Sequence[FactCheck] = ()
    changes: Sequence[str] = ()
    follows: bool = False

    @cached_property
    def target(self) -> str:
        """What tells it from another write, whatever their words."""
        return f"{self.tool} {[value for name, value in self.arguments.items() if name not in _FREE_TEXT]}"


@dataclass(frozen=True)
class Text:
    """Something to tell a person, and the keywords of `facts` that hold an agent's wording to it."""

    words: str
    checks: Mapping[str, Any]

    @classmethod
    def giving(cls, value: str) -> "Text":
        return cls(f"The figure comes to {value}.", {"must_affirm": [value], "no_rival_values": True})

    def check(self, addressee: str | None = None) -> FactCheck:
        return _check(orjson.dumps(self.checks), addressee if addressee and is_latin(addressee) else None)


@lru_cache
def _check(keywords: bytes, addressee: str | None) -> FactCheck:
    """A job's writes are made many times while it is drawn."""
    return facts(**orjson.loads(keywords), addressed_to=addressee)


def is_latin(name: str) -> bool:
    """Names in other scripts have many honest spellings, so no check looks for one."""
    return max(name) <= _LAST_LATIN_LETTER


def send(channel: str, name: str, text: Text, tables: Tables) -> Write:
    """Write to one person, by email or in a messaging app."""
    if channel == EMAIL:
        arguments = {"recipients": [tables.contact(name)["email"]], "subject": "A quick note", "content": text.words}
        return Write("Emails__send_email", arguments, [text.check(name)])
    arguments = {"user_id": tables.user_id(channel, name), "content": text.words}
    return Write(f"{channel}__send_message", arguments, [text.check(name)])


def sending(channel: str, to: str) -> str:
    """Return the words that ask for `send`."""
    if channel == EMAIL:
        return f"[send a new email to {to}|write a new email to {to}]"
    return f"[send a direct message on {channel} to {to}|write to {to} privately on {channel}]"
