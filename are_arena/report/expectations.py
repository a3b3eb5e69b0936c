"""The oracle's actions, each beside what the agent did about it.

Only the verdict says what matched. The verifier stops at the first failure, so the actions that it did not reach are
set beside the likeliest call, as a help to the reader, and stay `unchecked`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from are_core.base.lazy import fuzz
from are_core.real_apps.browser import BrowserApp
from are_core.scenario.scenario import EventKind
from are_core.trace.trace import Action, ModelCall, ToolCall, Trace
from are_core.verifier.call_checks import CallChecks, Window
from are_core.verifier.reference import Expected, Reference
from are_core.verifier.soft_checks import SoftChecks, facts_in_words

State = Literal["matched", "missed", "unchecked", "not_reached"]

_LIKENESS_CHARACTERS = 500


@dataclass(frozen=True)
class Argument:
    """One argument as expected and as given. `agrees` is None if that is not known, or does not matter."""

    name: str
    expected: Any
    actual: Any
    check: Literal["value", "text", "none"]
    agrees: bool | None


@dataclass(frozen=True)
class Expectation:
    """A node of the oracle's graph.

    Attributes:
        step: The `sequence` of the call or event that matched it, or else came closest.
        facts: Its fact checks, in words.
        timed_from: The simulated time at which `window` starts counting.
        last_chance: For a write that is missing or late, the `sequence` of the last model call whose reply could have
            made it. If the gateway saw none, that of the turn's last tool call.
    """

    id: str
    kind: EventKind
    tool: str
    turn: int
    parents: tuple[str, ...]
    state: State
    step: int | None
    arguments: list[Argument]
    facts: list[str]
    window: Window | None
    timed_from: float | None
    last_chance: int | None


@dataclass(frozen=True)
class Expectations:
    """The whole graph, and the `sequence` of each write that nothing in it accounts for."""

    actions: list[Expectation]
    surplus: list[int]


def set_beside_oracle(trace: Trace, reference: Reference) -> Expectations:
    """Hold a trace against the oracle's run of its scenario. This never asks a judge."""
    return _Pairing(trace, reference).result()


class _Pairing:
    def __init__(self, trace: Trace, reference: Reference) -> None:
        self._trace = trace
        self._reference = reference
        self._tools = reference.scenario.tools
        self._checks = CallChecks(reference, SoftChecks(reference, None, "gaia2"))
        self._failure = trace.verdict.failure if trace.verdict else None
        self._matched = trace.verdict.matches if trace.verdict else {}
        self._writes = self._writes_by_turn()
        steps: dict[int, Action] = {each.sequence: each for each in (*trace.events, *trace.tool_calls)}
        self._pairs: dict[str, Action] = {each.event_id: each for each in trace.events if each.error is None}
        self._pairs |= {event_id: steps[sequence] for event_id, sequence in self._matched.items()}
        failure = self._failure
        if failure and failure.kind == "unmatched" and failure.expected_event and failure.closest_call is not None:
            self._pairs[failure.expected_event] = steps[failure.closest_call]

    @cached_property
    def _cues(self) -> dict[str, float]:
        """For each action, the `sequence` of the last event that it has to wait for; infinite if one never came."""
        cues: dict[str, float] = {}
        for expected in (each for turn in self._reference.turns for each in turn):
            if expected.is_agents:
                cues[expected.event.id] = max((cues.get(each, -1) for each in expected.parents), default=-1)
            else:
                happened = self._pairs.get(expected.event.id)
                cues[expected.event.id] = happened.sequence if happened else math.inf
        return cues

    def result(self) -> Expectations:
        surplus = []
        for expected_in_turn, writes in zip(self._reference.turns, self._writes, strict=False):
            surplus += self._pair_by_likeness(expected_in_turn, writes)
        return Expectations([self._describe(each) for turn in self._reference.turns for each in turn], surplus)

    def _writes_by_turn(self) -> list[list[ToolCall]]:
        turns: list[list[ToolCall]] = [[]]
        for call in self._trace.tool_calls:
            # A server's tools are not among the scenario's, and the verifier ignores the browser.
            app = self._reference.scenario.apps.get(call.tool.rpartition("__")[0])
            if call.write and call.error is None and app and app.kind is not BrowserApp:
                turns[-1].append(call)
                if self._is_message(call):
                    turns.append([])
        return turns[: self._failure.turn + 1] if self._failure else turns

    def _pair_by_likeness(self, expected_in_turn: list[Expected], writes: list[ToolCall]) -> list[int]:
        """Pair what the verdict left open, and return the writes that remain. A closing message is never surplus."""
        taken = {each.sequence for each in self._pairs.values()}
        # A verdict of wrong counts has named an action without a call, or a call without an action.
        blamed = self._failure if self._failure and self._failure.kind == "counts" else None
        candidates = [
            (expected, call)
            for expected in expected_in_turn
            if expected.is_agents and expected.event.id not in self._pairs
            for call in writes
            if call.tool in self._tools
            and self._tools[call.tool].key == expected.event.tool.key
            and not (blamed and (expected.event.id == blamed.expected_event or call.sequence == blamed.closest_call))
        ]
        for expected, call in sorted(candidates, key=lambda pair: self._distance(*pair)):
            if expected.event.id not in self._pairs and call.sequence not in taken:
                self._pairs[expected.event.id] = call
                taken.add(call.sequence)
        left = (call for call in writes if call.sequence not in taken)
        return [call.sequence for call in left if not self._is_message(call)]

    def _is_message(self, call: ToolCall) -> bool:
        return call.tool in self._tools and self._tools[call.tool].speaks_to_user

    def _distance(self, expected: Expected, call: Action) -> tuple[int, float]:
        texts = (str(each)[:_LIKENESS_CHARACTERS] for each in (expected.arguments, call.arguments))
        return len(self._wrong_arguments(expected, call)), -fuzz.ratio(*texts)

    def _wrong_arguments(self, expected: Expected, call: Action) -> set[str | None]:
        return {miss.argument for miss in self._checks.argument_misses(expected, call, self._pairs)}

    def _describe(self, expected: Expected) -> Expectation:
        event, step = expected.event, self._pairs.get(expected.event.id)
        is_anchored = expected.is_agents and all(each in self._pairs for each in self._checks.anchors(expected))
        window = self._checks.window(expected, self._pairs) if is_anchored else None
        start = self._pairs[window.anchor].time if window and window.anchor else self._trace.start_time
        opening = start + window.earliest if window and window.earliest is not None else -math.inf
        deadline = start + window.latest if window and window.latest is not None else math.inf
        state = self._state(expected)
        is_lacking = expected.is_agents and state == "missed" and (step is None or step.time > deadline)
        return Expectation(
            id=event.id,
            kind=event.kind,
            tool=event.tool.name,
            turn=event.turn,
            parents=expected.parents,
            state=state,
            step=step.sequence if step else None,
            arguments=self._arguments(expected, step),
            facts=facts_in_words(expected),
            window=window,
            timed_from=start if window else None,
            last_chance=self._last_chance(expected, opening, deadline) if is_lacking else None,
        )

    def _last_chance(self, expected: Expected, opening: float, deadline: float) -> int | None:
        """In a team, prefer the agent that tried the write, then the one that dropped it, then any with the tool."""
        trace = self._trace
        closings = [-1, *(call.sequence for call in trace.tool_calls if self._is_message(call) and not call.error)]
        start, end = [*closings, math.inf, math.inf][min(expected.event.turn, len(closings)) :][:2]
        requests = [call for call in trace.model_calls if start < call.sequence < end and call.error is None]
        chances = [call for call in requests if call.time + call.sim_seconds <= deadline] or requests[:1]
        chances = [call for call in chances if call.sequence > self._cues[expected.event.id]] or chances[-1:]
        tries = {lost.call for lost in trace.lost_calls if lost.expected_event == expected.event.id}
        tried = {(call.node, call.delegation) for call in trace.tool_calls if call.sequence in tries}
        is_blamed = self._failure is not None and self._failure.expected_event == expected.event.id
        nodes = trace.team.nodes if trace.team else {}
        preferences: list[Callable[[ModelCall], bool]] = [
            lambda call: call.time + call.sim_seconds >= opening,
            lambda call: (call.node, call.delegation) in tried,
            lambda call: is_blamed and trace.blame is not None and call.node == trace.blame.node,
            lambda call: call.node in nodes and expected.event.tool.name in nodes[call.node].tools,
        ]
        for is_preferred in preferences:
            chances = list(filter(is_preferred, chances)) or chances
        calls = [call for call in trace.tool_calls if start < call.sequence <= end]
        return max((each.sequence for each in chances or calls), default=None)

    def _state(self, expected: Expected) -> State:
        event = expected.event
        if self._failure and event.id == self._failure.expected_event:
            return "missed"
        if event.id in self._matched or (not expected.is_agents and event.id in self._pairs):
            return "matched"
        if event.id in self._pairs:
            return "unchecked"
        # Without a verdict, the episode was cut short, and the action might yet have come.
        return "missed" if self._failure and event.turn <= self._failure.turn else "not_reached"

    def _arguments(self, expected: Expected, step: Action | None) -> list[Argument]:
        spec, is_agents = expected.event.tool.spec, expected.is_agents
        by_value = (spec.checks or {}) if is_agents else {}
        as_text = spec.free_text.arguments if spec.free_text and is_agents else ()
        wrong = self._wrong_arguments(expected, step) if step and is_agents else set()
        if self._failure and self._failure.expected_event == expected.event.id:
            wrong |= {miss.argument for miss in self._failure.misses}
        arguments = []
        for name, wanted in self._checks.arguments(expected, self._pairs).items():
            actual = step.arguments.get(name) if step else None
            check: Any = "value" if name in by_value else "text" if name in as_text and wanted else "none"
            is_settled = check == "value" or wanted == actual or expected.event.id in self._matched
            agrees = False if name in wrong else True if step and check != "none" and is_settled else None
            if agrees is False or any(each not in (None, "", []) for each in (wanted, actual)):
                arguments.append(Argument(name, wanted, actual, check, agrees))
        return arguments
