"""The verifier's entry point, used unchanged at turn gates and on saved traces."""

from collections.abc import Iterator

from are_core.base.seeds import Seed
from are_core.real_apps.browser import BrowserApp
from are_core.scenario.scenario import Scenario
from are_core.trace.trace import Action, ToolCall, Trace, WorldEvent
from are_core.trace.verdict import Failure, Rules, Verdict
from are_core.verifier.call_checks import CallChecks
from are_core.verifier.failures import TurnFailures
from are_core.verifier.judge import Judge
from are_core.verifier.matching import Matcher, ObservedTurn
from are_core.verifier.reference import Expected, Reference
from are_core.verifier.soft_checks import SoftChecks


class Verifier:
    """Scores traces of one scenario and seed.

    Args:
        judge: Decides free text that differs from the oracle's. Without one, such text fails.
    """

    def __init__(self, scenario: Scenario, seed: Seed, judge: Judge | None) -> None:
        self.reference = Reference(scenario, seed)
        self.scenario = scenario
        self.judge = judge

    def verify(self, trace: Trace, rules: Rules, turns: int | None = None) -> Verdict:
        """Check the first `turns` turns, or all, stopping at the first failure. Raises `JudgeError`."""
        soft_checks = SoftChecks(self.reference, self.judge, rules)
        checks = CallChecks(self.reference, soft_checks)
        matches: dict[str, Action] = {}
        failure = None
        observed_turns = self._observed_turns(trace)
        for turn in range(turns or self.scenario.turn_count):
            matches, failure = self._verify_turn(checks, turn, next(observed_turns), matches, rules)
            if failure:
                break
        return Verdict(
            passed=failure is None,
            rules=rules,
            failure=failure,
            matches={event_id: match.sequence for event_id, match in matches.items()},
            used_judge=soft_checks.used_judge,
        )

    def matched_share(self, trace: Trace, rules: Rules) -> float | None:
        """Return the share of the expected writes, in all turns, that some call matches. None if none is expected.

        It goes on past a failure and asks no judge, so text that only a judge could decide counts unless the verdict
        has rejected it. Writes that nobody expected do not lower it.
        """
        verdict = trace.verdict
        if verdict and verdict.passed:
            return 1.0
        checks = CallChecks(self.reference, SoftChecks(self.reference, None, rules))
        rejected = (
            verdict.failure.expected_event
            if verdict and verdict.failure and verdict.failure.kind == "unmatched"
            else None
        )
        matches: dict[str, Action] = {}
        for turn, observed in zip(self.reference.turns, self._observed_turns(trace), strict=False):
            matches |= observed.events
            for expected in (each for each in turn if each.is_agents and each.event.id != rejected):
                taken = {match.sequence for match in matches.values()}
                free = (call for call in observed.candidates(expected) if call.sequence not in taken)
                if match := next((call for call in free if self._fits(checks, expected, call, matches)), None):
                    matches[expected.event.id] = match
        writes = [each.event.id for turn in self.reference.turns for each in turn if each.is_agents]
        return round(sum(each in matches for each in writes) / len(writes), 4) if writes else None

    def _fits(self, checks: CallChecks, expected: Expected, call: Action, matches: dict[str, Action]) -> bool:
        """Timing and order can be checked only against parents that were matched."""
        has_parents = all(parent in matches for parent in expected.parents)
        if any((checks.hard_misses if has_parents else checks.argument_misses)(expected, call, matches)):
            return False
        wanted, text = checks.arguments(expected, matches), checks.soft_checks
        return not (
            text.fact_miss(expected, wanted, call.arguments) if self.judge else text.miss(expected, wanted, call)
        )

    def _verify_turn(
        self, checks: CallChecks, turn: int, observed: ObservedTurn, earlier: dict[str, Action], rules: Rules
    ) -> tuple[dict[str, Action], Failure | None]:
        failures = TurnFailures(checks, turn, observed)
        if turn < self.scenario.turn_count - 1 and not observed.is_closed:
            return earlier, failures.never_closed()
        if failure := failures.wrong_counts(earlier):
            return earlier, failure
        matcher = Matcher(checks, self.reference.turns[turn], observed, earlier)
        matches, unmatched = matcher.greedy()
        if unmatched is None:
            return matches, None
        if rules == "strict" and (complete := matcher.search()):
            return complete, None
        return matches, failures.unmatched(unmatched, matches)

    def _observed_turns(self, trace: Trace) -> Iterator[ObservedTurn]:
        """Cut the successful writes and events after each message to the user."""
        scripted = (event for event in trace.events if event.kind != "noise")
        actions: list[WorldEvent | ToolCall] = [*scripted, *(call for call in trace.tool_calls if call.write)]
        calls: dict[str, list[ToolCall]] = {}
        events: dict[str, Action] = {}
        for action in sorted((each for each in actions if each.error is None), key=lambda each: each.sequence):
            if not isinstance(action, ToolCall):
                events[action.event_id] = action
                continue
            tool = self.scenario.tools[action.tool]
            if tool.kind is not BrowserApp:
                calls.setdefault(tool.key, []).append(action)
            if tool.speaks_to_user:
                yield ObservedTurn(calls, events, is_closed=True)
                calls, events = {}, {}
        yield ObservedTurn(calls, events, is_closed=False)
