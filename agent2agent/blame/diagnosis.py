"""From the verifier's failure to the question that decides whose mistake it was."""

from collections.abc import Iterator, Mapping
from typing import Any

from agent2agent.blame.doubts import unless_doubtful
from agent2agent.blame.history import History, Passage, blame, undetermined
from agent2agent.blame.mentions import Difference, Values
from agent2agent.blame.refusals import wrongly_refused
from agent2agent.blame.wrong_count import MissingWrite, extra_write, gave_up, owners, telling_values
from agent2agent.blame.wrong_time import out_of_order, too_early, too_late
from agent2agent.blame.wrong_value import follow
from are_core.apps.system import WAIT_FOR_NOTIFICATION
from are_core.base.seeds import Seed
from are_core.errors import describe_exception
from are_core.scenario.scenario import AppTool, Event, Scenario
from are_core.trace.blame import Blame
from are_core.trace.trace import ToolCall, Trace
from are_core.trace.verdict import Failure, Miss
from are_core.verifier.lost_calls import is_early
from are_core.verifier.reference import Reference


def diagnose(trace: Trace, scenario: Scenario, failure: Failure) -> Blame:
    try:
        findings = list(_Diagnosis(History(trace, scenario), failure).findings())
    except Exception as error:  # noqa: BLE001 - a fault in explaining an episode must not lose its score
        return undetermined(f"the trace could not be followed ({describe_exception(error)})")
    settled = [each for each in findings if each.cause != "undetermined"]
    return (settled or findings or [undetermined("the verdict names no write")])[0]


class _Diagnosis:
    def __init__(self, history: History, failure: Failure) -> None:
        self._history = history
        self._trace, scenario = history.trace, history.scenario
        self._failure = failure
        self._values = Values(history)
        self._calls = {call.sequence: call for call in self._trace.tool_calls}
        self._reference = Reference(scenario, Seed(self._trace.seed, scenario.id, self._trace.repeat))
        self._turn = history.turn(failure.turn)

    def findings(self) -> Iterator[Blame]:
        """Yield a finding for each thing that the verifier objects to. What followed a wrong refusal is not one."""
        if refusal := wrongly_refused(self._history, self._reference, self._failure):
            yield refusal
        else:
            yield from (unless_doubtful(self._history, each, self._turn) for each in self._objections())

    def _objections(self) -> Iterator[Blame]:
        failure = self._failure
        call = None if failure.closest_call is None else self._calls.get(failure.closest_call)
        event = self._history.scenario.events.get(failure.expected_event or "")
        if call and event and failure.kind == "unmatched":
            yield from (self._mismatch(call, event, miss) for miss in failure.misses)
            return
        if call:
            expected = self._expected_uses(self._history.scenario.tools[call.tool])
            yield extra_write(self._history, self._values, call, expected)
        if event:
            yield from [self._limit()] if self._trace.status == "budget" else self._missing(event)

    def _mismatch(self, call: ToolCall, event: Event, miss: Miss) -> Blame:
        history = self._history
        if is_early(miss) and (fault := self._lost_wait([history.write(call)])):
            return fault
        if miss.kind == "timing":
            is_late = (miss.seconds or 0) > 0
            return (
                too_late(history, call, call.time - miss.actual + miss.expected)
                if is_late
                else too_early(history, call)
            )
        if miss.kind == "order":
            matches = self._trace.verdict.matches if self._trace.verdict else {}
            awaited = max((matches[each] for each in event.dependencies if each in matches), default=-1)
            return out_of_order(history, call, self._calls.get(awaited))
        if miss.kind == "text" and isinstance(miss.expected, str) and isinstance(miss.actual, str):
            own = [check for check in event.fact_checks if _name(check.argument) in ("", _name(miss.argument))]
            value = self._values.text_difference(miss.expected, miss.actual, own or event.fact_checks)
        else:
            value = self._values.difference(miss.expected, miss.actual)
        return self._follow(value, call)

    def _follow(self, value: Difference, call: ToolCall) -> Blame:
        write = self._history.write(call)
        if not value.right and not value.wrong:
            return undetermined("the write differs in nothing that can be followed", [write])
        return follow(self._history, value, write)

    def _missing(self, event: Event) -> Iterator[Blame]:
        history, tool = self._history, event.tool
        if event.kind != "oracle":
            closings = [call for call in history.closings if call.sequence in self._turn]
            reason = f"the turn ended before the event {tool.name}"
            cited = [history.write(call) for call in closings]
            hasty = blame(cited[0].node, "carried_out_wrongly", reason, cited) if cited else undetermined(reason)
            yield self._lost_wait(cited) or hasty
            return
        if not owners(history, tool):
            yield undetermined(f"no node is known to have had {tool.name}; its app may have been left out of the run")
            return
        wanted = self._reference.played[event.id].arguments
        if attempt := self._last_attempt(tool):
            yield self._failed_attempt(attempt, wanted)
            return
        marks = telling_values(self._values, tool, wanted, self._expected_uses(tool))
        yield MissingWrite(history, self._values, tool, marks, self._turn).find()

    def _lost_wait(self, cited: list[Passage]) -> Blame | None:
        """Return the blame if a fault swallowed a wait, and its agent went straight on."""
        lost = (self._calls[each.call] for each in self._trace.lost_calls)
        waits = (call for call in lost if self._history.scenario.tools[call.tool].function == WAIT_FOR_NOTIFICATION)
        return next((gave_up(self._history, call, cited) for call in waits), None)

    def _last_attempt(self, tool: AppTool) -> ToolCall | None:
        """Return the last use of a tool that failed and was not made good, unless a limit forbade another try."""
        uses = [call for call in self._trace.tool_calls if call.tool == tool.name and call.sequence in self._turn]
        for call in reversed(uses):
            is_cut_short = (
                call.delegation is not None and self._trace.delegations[call.delegation].outcome != "answered"
            )
            later = [each for each in uses if each.sequence > call.sequence and not each.error]
            # If the same write is expected twice, a later call does not make up for a lost one.
            is_lost = any(each.call == call.sequence and each.is_deciding for each in self._trace.lost_calls)
            is_made_good = not is_lost and any(call.arguments.items() <= each.arguments.items() for each in later)
            if call.error and not is_cut_short and not (is_made_good if call.injected_fault else later):
                return call
        return None

    def _failed_attempt(self, attempt: ToolCall, wanted: Mapping[str, Any]) -> Blame:
        history = self._history
        if attempt.injected_fault:
            return gave_up(history, attempt, history.orders(attempt.delegation, attempt.sequence)[-1:])
        checked = history.scenario.tools[attempt.tool].spec.checks or {}
        names = [name for name in checked if name in attempt.arguments]
        value = self._values.difference([wanted.get(name) for name in names], [attempt.arguments[n] for n in names])
        return self._follow(value, attempt)

    def _limit(self) -> Blame:
        """The entry's limit of calls and a model's context belong to one node. The other limits are the team's."""
        trace, entry = self._trace, self._history.team.entry
        last = [Passage("model_call", each.node, each.sequence, each.delegation) for each in trace.model_calls[-1:]]
        team_calls = trace.settings.get("limits", {}).get("team_model_calls")
        node = None
        if trace.stop_reason == "context_overflow" and last:
            node = last[0].node
        elif trace.stop_reason == "model_call_limit" and len(trace.model_calls) != team_calls:
            node = entry if not trace.handoffs else None
        return blame(node, "stopped_at_limit", "the episode ended with work left to do", last)

    def _expected_uses(self, tool: AppTool) -> list[Mapping[str, Any]]:
        return [each.arguments for each in self._reference.turns[self._failure.turn] if each.event.tool == tool]


def _name(argument: str | None) -> str:
    """A check may name one key of an argument, as in `updates.phone`."""
    return (argument or "").partition(".")[0]
