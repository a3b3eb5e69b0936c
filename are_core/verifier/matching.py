"""Pairing a turn's expected actions with the agent's calls."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from are_core.base.graphs import nx
from are_core.errors import JudgeError
from are_core.scenario.arguments import placeholder_in
from are_core.trace.trace import Action, ToolCall
from are_core.verifier.call_checks import CallChecks, Matches
from are_core.verifier.reference import Expected

MAX_SEARCH_STEPS = 200_000


@dataclass(frozen=True)
class ObservedTurn:
    """What happened in one turn, without reads and failures.

    Attributes:
        calls: The agent's writes by tool key, in order.
        events: The scenario's events by id.
        is_closed: Whether the agent ended it with a message.
    """

    calls: Mapping[str, Sequence[ToolCall]]
    events: Mapping[str, Action]
    is_closed: bool

    def candidates(self, expected: Expected) -> Sequence[Action]:
        """Return what could match an expected event, in order."""
        if expected.is_agents:
            return self.calls.get(expected.event.tool.key, ())
        return [self.events[expected.event.id]] if expected.event.id in self.events else []


class Matcher:
    """Matches one turn, given the matches of the turns before it."""

    def __init__(
        self, checks: CallChecks, expected: Sequence[Expected], observed: ObservedTurn, earlier: Matches
    ) -> None:
        self._checks = checks
        self._expected = expected
        self._observed = observed
        self._earlier = earlier

    def greedy(self) -> tuple[dict[str, Action], Expected | None]:
        """Give each expected event the first call that fits. Returns the matches and the first event with none."""
        matches = dict(self._earlier)
        for expected in self._expected:
            match = next(self._options(expected, matches), None)
            if match is None:
                return matches, expected
            matches[expected.event.id] = match
        return matches, None

    def search(self) -> dict[str, Action] | None:
        """Try every matching and return the first complete one."""
        if not self._has_enough_calls() or not all(map(self._may_be_matched, self._expected)):
            return None
        matches = dict(self._earlier)
        dead_ends: set[Hashable] = set()
        untried = [self._options(self._expected[0], matches)]
        for _step in range(MAX_SEARCH_STEPS):
            if not untried:
                return None
            position = len(untried) - 1
            event_id = self._expected[position].event.id
            matches.pop(event_id, None)
            match = next(untried[-1], None)
            if match is None:
                untried.pop()
                dead_ends.add(self._situation(position, matches))
                continue
            matches[event_id] = match
            if position + 1 == len(self._expected):
                return matches
            if self._situation(position + 1, matches) not in dead_ends:
                untried.append(self._options(self._expected[position + 1], matches))
        raise JudgeError(f"the strict rules found no answer in {MAX_SEARCH_STEPS:,} steps; use the gaia2 rules.")

    def _options(self, expected: Expected, matches: Matches) -> Iterator[Action]:
        taken = {match.sequence for match in matches.values()}
        for candidate in self._observed.candidates(expected):
            if candidate.sequence not in taken and (
                not expected.is_agents or self._checks.accepts(expected, candidate, matches)
            ):
                yield candidate

    def _has_enough_calls(self) -> bool:
        """Rule out like actions that compete for too few fitting calls, whose every subset the search would try."""
        settled = {**self._earlier, **self._observed.events}
        actions = [each for each in self._expected if each.is_agents]
        fits: nx.Graph[str | int] = nx.Graph()
        fits.add_nodes_from(each.event.id for each in actions)
        for each in actions:
            is_settled = all(parent in settled for parent in each.parents)
            misses = self._checks.hard_misses if is_settled else self._checks.argument_misses
            for call in self._observed.candidates(each):
                if _placeholder_targets(each) or not any(misses(each, call, settled)):
                    fits.add_edge(each.event.id, call.sequence)
        return len(nx.bipartite.hopcroft_karp_matching(fits, [each.event.id for each in actions])) == 2 * len(actions)

    def _may_be_matched(self, expected: Expected) -> bool:
        """Rule out, without a search, an action that no call fits in any order."""
        candidates = self._observed.candidates(expected)
        if not expected.is_agents or _placeholder_targets(expected):
            return bool(candidates)
        return any(
            not any(self._checks.argument_misses(expected, call, {}))
            and self._checks.soft_checks.miss(expected, expected.arguments, call) is None
            for call in candidates
        )

    def _situation(self, position: int, matches: Matches) -> Hashable:
        """Reduce a partial matching to what the rest depends on, so that swapping twins is not explored again."""

        def latest(event_ids: Sequence[str]) -> int:
            return max((matches[each].sequence for each in event_ids if each in matches), default=-1)

        constraints = tuple(
            (
                latest(later.parents),
                latest(self._checks.anchors(later)),
                *(latest([target]) for target in _placeholder_targets(later)),
            )
            for later in self._expected[position:]
        )
        return frozenset(match.sequence for match in matches.values()), constraints


def _placeholder_targets(expected: Expected) -> list[str]:
    return list(filter(None, map(placeholder_in, expected.event.arguments.values())))
