"""Declaring an app's methods as tools: who may call them, how they are verified and what they announce."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar

from are_core.apps.checks import FreeText, HardCheck
from are_core.apps.signature import Signature

Method = TypeVar("Method", bound=Callable[..., Any])
NotificationLevel = Literal["low", "medium", "high"]


@dataclass(frozen=True)
class Notice:
    """What the agent is told when a scenario's event calls the tool.

    Attributes:
        level: The lowest notification level at which it is sent.
        topic: What happened, in general terms; the briefing lists these.
        text: The notification, with `{argument}` fields.
    """

    level: Literal["medium", "high"]
    topic: str
    text: str

    def is_sent_at(self, level: NotificationLevel) -> bool:
        """Tell whether a run at this level sends the notice."""
        return level in (self.level, "high")


@dataclass(frozen=True)
class ToolSpec:
    """One tool of an app class.

    Attributes:
        checks: The hard checks by argument. None marks a write that no oracle action can match.
        counts_as: The tool of the same app that the verifier takes this one for.
        lenient: Whether an agent's arguments are converted (`"3"` to 3) where otherwise they would be refused.
    """

    method: Callable[..., Any]
    writes: bool
    for_agent: bool
    checks: Mapping[str, HardCheck] | None = field(default=None)
    free_text: FreeText | None = None
    notice: Notice | None = None
    counts_as: str | None = None
    lenient: bool = False

    @cached_property
    def signature(self) -> Signature:
        """The description, schema and validation that follow from the method."""
        return Signature(self.method)


def read(*, for_agent: bool = True, lenient: bool = False) -> Callable[[Method], Method]:
    """Mark a method as a tool that the verifier ignores."""
    return _declare(writes=False, for_agent=for_agent, lenient=lenient)


def write(
    checks: Mapping[str, HardCheck] | None,
    free_text: FreeText | None = None,
    *,
    notice: Notice | None = None,
    counts_as: str | None = None,
    lenient: bool = False,
) -> Callable[[Method], Method]:
    """Mark a method as an agent's tool that is held against the oracle. Arguments not named go unchecked."""
    return _declare(
        writes=True,
        for_agent=True,
        checks=checks,
        free_text=free_text,
        notice=notice,
        counts_as=counts_as,
        lenient=lenient,
    )


def environment(notice: Notice | None = None) -> Callable[[Method], Method]:
    """Mark a method as a change to the world that only a scenario's events can make."""
    return _declare(writes=True, for_agent=False, notice=notice)


def _declare(**settings: Any) -> Callable[[Method], Method]:
    def mark(method: Method) -> Method:
        vars(method)["tool_spec"] = ToolSpec(method, **settings)
        return method

    return mark
