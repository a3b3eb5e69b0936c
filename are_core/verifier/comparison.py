"""Holding one call against one expected action."""

from collections.abc import Iterator, Mapping
from typing import Any

from are_core.errors import shorten
from are_core.json_text import json_text
from are_core.scenario.arguments import placeholder_in
from are_core.trace import Action
from are_core.verifier.reference import Expected, Reference
from are_core.verifier.soft_checks import SoftChecks
from are_core.verifier.verdict import Miss

UNTIMED_UP_TO_SECONDS = 1.0
EARLY_TOLERANCE_SECONDS = 10.0
LATE_TOLERANCE_SECONDS = 25.0

Matches = Mapping[str, Action]
"""The observed call or event that each expected event has been matched to, by event id."""


class Comparison:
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
                yield Miss(
                    kind="order", message=f"it came before {matches[parent].tool} ({parent}), and must follow it"
                )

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

    def _timing_misses(self, expected: Expected, call: Action, matches: Matches) -> Iterator[Miss]:
        event = expected.event
        anchors = self.anchors(expected) if event.absolute_time is None else []
        if anchors:
            anchor = max(anchors, key=lambda parent: matches[parent].sequence)
            since = f"{matches[anchor].tool} ({anchor})"
            due, actual = expected.time - self.reference.played[anchor].time, call.time - matches[anchor].time
        else:
            since, start_time = "the start", self.reference.scenario.start_time
            due, actual = (event.absolute_time or expected.time) - start_time, call.time - start_time
        # Differences of Unix times carry rounding errors, which must not tip an inclusive bound.
        due, actual = round(due, 5), round(actual, 5)
        if due <= UNTIMED_UP_TO_SECONDS and event.comparator is None and event.absolute_time is None:
            return
        early = round(due - EARLY_TOLERANCE_SECONDS - actual, 5) if event.comparator != "LESS_THAN" else 0.0
        late = round(actual - due - LATE_TOLERANCE_SECONDS, 5) if event.comparator != "GREATER_THAN" else 0.0
        if early > 0 or late > 0:
            bound = f"no earlier than {actual + early:g} s" if early > 0 else f"no later than {actual - late:g} s"
            margin = f"{early:g} s too early" if early > 0 else f"{late:g} s too late"
            message = f"it was {margin}: {actual:g} s after {since}, due at {due:g} s and {bound}"
            yield Miss(
                kind="timing", message=message, expected=due, actual=actual, seconds=-early if early > 0 else late
            )


def quote(value: Any) -> str:
    """Show a value inside a sentence."""
    return shorten(json_text(value), 100)
