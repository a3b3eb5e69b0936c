"""Holding one call against one expected action."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from are_core.base.json_text import json_text
from are_core.errors import shorten
from are_core.scenario.arguments import placeholder_in
from are_core.trace.trace import Action
from are_core.trace.verdict import Miss
from are_core.verifier.reference import Expected, Reference
from are_core.verifier.soft_checks import SoftChecks

UNTIMED_UP_TO_SECONDS = 1.0
EARLY_TOLERANCE_SECONDS = 10.0
LATE_TOLERANCE_SECONDS = 25.0

Matches = Mapping[str, Action]
"""The observed call or event that each expected event has been matched to, by event id."""


@dataclass(frozen=True)
class Window:
    """When a timed action may come, in seconds after its anchor. A bound of None is open.

    Attributes:
        anchor: The id of the parent that it is timed from; None for the scenario's start.
    """

    anchor: str | None
    due: float
    earliest: float | None
    latest: float | None


class CallChecks:
    """The checks on a pair: hard arguments, timing, order and free text."""

    def __init__(self, reference: Reference, soft_checks: SoftChecks) -> None:
        self.reference = reference
        self.soft_checks = soft_checks

    def accepts(self, expected: Expected, call: Action, matches: Matches) -> bool:
        """Tell whether the call passes every check. The judge is asked last, since it costs money."""
        if any(self.hard_misses(expected, call, matches)):
            return False
        return self.soft_checks.miss(expected, self.arguments(expected, matches), call) is None

    def hard_misses(self, expected: Expected, call: Action, matches: Matches) -> Iterator[Miss]:
        """Yield what is wrong with the call apart from its free text. All parents must have been matched."""
        yield from self.argument_misses(expected, call, matches)
        yield from self._timing_misses(expected, call, matches)
        for parent in expected.parents:
            if matches[parent].sequence >= call.sequence:
                yield Miss(kind="order", message=f"it came before {self._dated(matches[parent])}, and must follow it")

    def argument_misses(self, expected: Expected, call: Action, matches: Matches) -> Iterator[Miss]:
        """Yield the arguments that fail their hard checks."""
        checks = expected.event.tool.spec.checks
        if checks is None:
            yield Miss(kind="argument", message="Gaia2 has no check for this tool, so no call can match")
            return
        arguments = self.arguments(expected, matches)
        for name, check in checks.items():
            wanted, actual = arguments[name], call.arguments.get(name)
            if not check(wanted, actual, self.reference.scenario.user.name):
                message = f"{name} is {quote(actual)}, expected {quote(wanted)}"
                yield Miss(kind="argument", message=message, argument=name, expected=wanted, actual=actual)

    def arguments(self, expected: Expected, matches: Matches) -> dict[str, Any]:
        """Return the expected arguments, with each placeholder standing for what the matched call returned."""
        arguments = dict(expected.arguments)
        for name, stored in expected.event.arguments.items():
            target = placeholder_in(stored)
            if target is not None and target in matches:
                arguments[name] = matches[target].result
        return arguments

    def anchors(self, expected: Expected) -> list[str]:
        """Return the parents that the action is timed from: those that the oracle played last."""
        times = {parent: self.reference.played[parent].time for parent in expected.parents}
        latest = max(times.values(), default=None)
        return [parent for parent, time in times.items() if time == latest]

    def window(self, expected: Expected, matches: Matches) -> Window | None:
        """Return when the action may come; None if it is not timed. Its anchors must have been matched."""
        event = expected.event
        anchors = self.anchors(expected) if event.absolute_time is None else []
        anchor = max(anchors, key=lambda parent: matches[parent].sequence, default=None)
        zero = self.reference.scenario.start_time if anchor is None else self.reference.played[anchor].time
        # Differences of Unix times carry rounding errors, which must not tip an inclusive bound.
        due = round((event.absolute_time or expected.time) - zero, 5)
        if due <= UNTIMED_UP_TO_SECONDS and event.comparator is None and event.absolute_time is None:
            return None
        earliest = None if event.comparator == "LESS_THAN" else due - EARLY_TOLERANCE_SECONDS
        latest = None if event.comparator == "GREATER_THAN" else due + LATE_TOLERANCE_SECONDS
        return Window(anchor, due, earliest, latest)

    def _timing_misses(self, expected: Expected, call: Action, matches: Matches) -> Iterator[Miss]:
        window = self.window(expected, matches)
        if window is None:
            return
        anchor = None if window.anchor is None else matches[window.anchor]
        since = self._dated(anchor) if anchor else "the start"
        due, actual = window.due, round(call.time - (anchor.time if anchor else self.reference.scenario.start_time), 5)
        early = 0.0 if window.earliest is None else round(window.earliest - actual, 5)
        late = 0.0 if window.latest is None else round(actual - window.latest, 5)
        if early > 0 or late > 0:
            bound = f"no earlier than {actual + early:g} s" if early > 0 else f"no later than {actual - late:g} s"
            margin = f"{early:g} s too early" if early > 0 else f"{late:g} s too late"
            message = f"it was {margin}: {actual:g} s after {since}, due at {due:g} s and {bound}"
            yield Miss(
                kind="timing", message=message, expected=due, actual=actual, seconds=-early if early > 0 else late
            )

    def _dated(self, action: Action) -> str:
        return f"{action.tool} (at {round(action.time - self.reference.scenario.start_time, 2):g} s)"


def quote(value: Any) -> str:
    """Show a value inside a sentence."""
    return shorten(json_text(value), 100)
