"""Detecting wrong counts, and putting a failure into words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from are_core.base.lazy import fuzz
from are_core.scenario.scenario import AppTool
from are_core.trace.trace import Action, ToolCall
from are_core.trace.verdict import Failure, Miss
from are_core.verifier.call_checks import CallChecks, Matches, quote
from are_core.verifier.matching import ObservedTurn
from are_core.verifier.reference import Expected


class TurnFailures:
    """The ways in which one turn can fail. Explaining them never asks the judge anything new."""

    def __init__(self, checks: CallChecks, turn: int, observed: ObservedTurn) -> None:
        self._checks = checks
        self._scenario = checks.reference.scenario
        self._expected = checks.reference.turns[turn]
        self._turn = turn
        self._observed = observed

    def never_closed(self) -> Failure:
        """Report a turn that the agent did not end with a message."""
        closing = next(each for each in self._expected if each.event.closes_turn)
        message = f"no message to the user closed the turn. Expected {self._describe(closing, {})}."
        return self._failure("turns", message, expected_event=closing.event.id)

    def wrong_counts(self, matches: Matches) -> Failure | None:
        """Compare how often each tool was used. A closing message that the oracle lacks is free."""
        actions = [*self._observed.events.values(), *(call for each in self._observed.calls.values() for call in each)]
        tools = [self._scenario.tools[action.tool] for action in actions]
        made = Counter(tool.key for tool in tools)
        wanted = Counter(each.event.tool.key for each in self._expected)
        by_key = {tool.key: tool for tool in (*tools, *(each.event.tool for each in self._expected))}
        differing = [
            key
            for key in wanted | made
            if made[key] != wanted[key] and not (by_key[key].speaks_to_user and made[key] == wanted[key] + 1)
        ]
        if not differing:
            return None
        counts = "; ".join(self._count(key, tools) for key in differing)
        missing, extra = self._leftovers(differing, matches)
        message = f"wrong number of writes and events: {counts}."
        if missing and missing.is_agents:
            message += f" Missing: {self._describe(missing, matches)}."
        elif missing:
            message += f" The turn ended before the scenario's event {missing.event.tool.name}."
        if extra:
            message += f" Not expected: {self._describe_call(extra)}."
        return self._failure(
            "counts",
            message,
            expected_event=missing.event.id if missing else None,
            closest_call=extra.sequence if extra else None,
        )

    def unmatched(self, expected: Expected, matches: Matches) -> Failure:
        """Report an expected event without a match, with the nearest call and what is wrong with that."""
        taken = {match.sequence for match in matches.values()}
        free = [call for call in self._observed.candidates(expected) if call.sequence not in taken]
        message = f"no match for {self._describe(expected, matches)}."
        if not free:
            return self._failure("unmatched", message, expected_event=expected.event.id)
        closest = min(free, key=lambda call: distance(self._checks, expected, call, matches))
        misses = self._misses(expected, closest, matches)
        message += f" Closest call: {self._describe_call(closest)}: {'; '.join(miss.message for miss in misses)}."
        return self._failure(
            "unmatched", message, expected_event=expected.event.id, closest_call=closest.sequence, misses=misses
        )

    def _count(self, key: str, used: Sequence[AppTool]) -> str:
        """Tools with one key, such as those of Chats and Messages, are counted together. Name the one that is off."""
        made = Counter(tool.name for tool in used if tool.key == key)
        wanted = Counter(each.event.tool.name for each in self._expected if each.event.tool.key == key)
        names = [name for name in wanted | made if made[name] != wanted[name]]
        counted = " and ".join(names) + " together" * (len(names) > 1)
        return f"{counted} {sum(made[name] for name in names)} of {sum(wanted[name] for name in names)} expected"

    def _misses(self, expected: Expected, call: Action, matches: Matches) -> list[Miss]:
        if misses := list(self._checks.hard_misses(expected, call, matches)):
            return misses
        soft = self._checks.soft_checks.miss(expected, self._checks.arguments(expected, matches), call)
        return [soft] if soft else []

    def _leftovers(self, keys: Sequence[str], matches: Matches) -> tuple[Expected | None, Action | None]:
        """Return the first action or event that did not happen, and the first call that is one too many."""
        expected = [each for each in self._expected if each.event.tool.key in keys]
        calls = [call for key in keys for call in self._observed.calls.get(key, ())]
        lacking, extra = leftovers(self._checks, [each for each in expected if each.is_agents], calls, matches)
        missing = (each for each in expected if each in lacking or not self._observed.candidates(each))
        return next(missing, None), next(iter(extra), None)

    def _describe(self, expected: Expected, matches: Matches) -> str:
        return _signature(expected.event.tool.name, self._checks.arguments(expected, matches))

    def _describe_call(self, call: Action) -> str:
        return describe_call(call, self._scenario.start_time)

    def _failure(self, kind: Any, message: str, **details: Any) -> Failure:
        count = self._scenario.turn_count
        sentence = f"Turn {self._turn + 1} of {count}: {message}" if count > 1 else message[0].upper() + message[1:]
        return Failure(kind=kind, message=sentence, turn=self._turn, **details)


def distance(checks: CallChecks, expected: Expected, call: Action, matches: Matches) -> tuple[int, float]:
    """Return a key that sorts the calls most like an expected action first."""
    wrong_arguments = sum(1 for _ in checks.argument_misses(expected, call, matches))
    wanted = checks.arguments(expected, matches)
    return wrong_arguments, -fuzz.ratio(str(wanted)[:2000], str(call.arguments)[:2000])


def leftovers(
    checks: CallChecks, expected: Sequence[Expected], calls: Sequence[ToolCall], matches: Matches
) -> tuple[list[Expected], list[ToolCall]]:
    """Pair expected writes and calls by likeness alone, and return those of each that are left over."""
    tools = checks.reference.scenario.tools
    pairs = [(each, call) for each in expected for call in calls if tools[call.tool].key == each.event.tool.key]

    def unlikeness(pair: tuple[Expected, ToolCall]) -> tuple[int, bool, float]:
        wrong_arguments, by_text = distance(checks, *pair, matches)
        return wrong_arguments, pair[0].event.tool.name != pair[1].tool, by_text

    paired_events: set[str] = set()
    paired_calls: set[int] = set()
    for each, call in sorted(pairs, key=unlikeness):
        if each.event.id not in paired_events and call.sequence not in paired_calls:
            paired_events.add(each.event.id)
            paired_calls.add(call.sequence)
    return (
        [each for each in expected if each.event.id not in paired_events],
        [call for call in calls if call.sequence not in paired_calls],
    )


def describe_call(call: Action, start_time: float) -> str:
    """Show a call and its time inside a sentence."""
    return f"{_signature(call.tool, call.arguments)} at {round(call.time - start_time, 2):g} s"


def _signature(tool: str, arguments: Mapping[str, Any]) -> str:
    given = (f"{name}={quote(value)}" for name, value in arguments.items() if value not in (None, "", []))
    return f"{tool}({', '.join(given)})"
