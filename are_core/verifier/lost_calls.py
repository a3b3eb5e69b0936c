"""The failed calls behind a failure. The verdict counts only calls that worked, so it cannot tell of them."""

from collections.abc import Iterator, Sequence

from pydantic_core import to_jsonable_python

from are_core.apps.system import WAIT_FOR_NOTIFICATION
from are_core.errors import ToolError, shorten
from are_core.scenario.arguments import placeholder_in
from are_core.trace.trace import Action, ToolCall, Trace
from are_core.trace.verdict import Failure, LostCall, Miss
from are_core.verifier.call_checks import CallChecks
from are_core.verifier.failures import describe_call, distance, leftovers
from are_core.verifier.reference import Expected, Reference
from are_core.verifier.soft_checks import SoftChecks


def is_early(miss: Miss) -> bool:
    """Tell whether waiting could have prevented a miss."""
    return miss.kind == "order" or (miss.kind == "timing" and (miss.seconds or 0) <= 0)


def lost_calls(trace: Trace, reference: Reference) -> list[LostCall]:
    """List the failed calls that a crash or a rejected turn goes back to. This never asks a judge."""
    if trace.status == "agent_error":
        return list(_fault_behind_crash(trace))
    if trace.verdict is None or trace.verdict.failure is None or not any(call.error for call in trace.tool_calls):
        return []
    turn = _RejectedTurn(trace, trace.verdict.failure, reference)
    try:
        writes = list(turn.lost_writes())
    except Exception:  # noqa: BLE001 - checks meet arguments here that the app refused, which must not cost the score
        writes = []
    return sorted([*writes, *turn.lost_reads(is_explained=bool(writes))], key=lambda each: each.call)


def _fault_behind_crash(trace: Trace) -> Iterator[LostCall]:
    """A crash goes back to the call whose error it quotes, or else to the last call if no request came after it."""
    crash = f"{trace.stop_detail}\n{trace.traceback}"
    quoted = [call for call in trace.tool_calls if call.error and call.error in crash]
    last_request = max((each.sequence for each in trace.model_calls), default=-1)
    for call in (quoted or [each for each in trace.tool_calls if each.sequence > last_request])[-1:]:
        if call.injected_fault:
            message = f"An injected fault swallowed {describe_call(call, trace.start_time)}, and the agent crashed."
            if call.called_as:
                message += f" Noise had renamed that tool to {call.called_as}."
            yield LostCall(call=call.sequence, injected_fault=True, is_deciding=True, message=message)


class _RejectedTurn:
    def __init__(self, trace: Trace, failure: Failure, reference: Reference) -> None:
        assert trace.verdict is not None
        self._trace = trace
        self._failure = failure
        self._scenario = reference.scenario
        self._tools = reference.scenario.tools
        self._checks = CallChecks(reference, SoftChecks(reference, None, "gaia2"))
        self._expected = [each for each in reference.turns[failure.turn] if each.is_agents]
        steps = {each.sequence: each for each in (*trace.events, *trace.tool_calls)}
        # An expected argument may be the id that an event returned, and a lost write shifts the ids after it.
        self._matches: dict[str, Action] = {each.event_id: each for each in trace.events if each.error is None}
        self._matches |= {event_id: steps[sequence] for event_id, sequence in trace.verdict.matches.items()}
        self._calls: list[ToolCall] = []
        turn = 0
        for call in (each for each in trace.tool_calls if each.tool in self._tools):
            if turn == failure.turn:
                self._calls.append(call)
            turn += self._tools[call.tool].speaks_to_user and call.error is None

    def lost_writes(self) -> Iterator[LostCall]:
        """Yield the last failed try at each expected write that the verdict lacks."""
        lacking = self._lacking()
        tries: dict[str, LostCall] = {}
        for call in (each for each in self._calls if self._tools[each.tool].spec.writes and each.error):
            complete = self._with_defaults(call)
            # Of like actions, one that is lacking comes first, and so wins a tie.
            meant = self._most_like(complete or call, [*lacking, *self._expected], is_valid=complete is not None)
            if meant is None or meant not in lacking:
                continue
            is_deciding = complete is not None and self._would_match(meant, complete)
            earlier = tries.get(meant.event.id)
            if is_deciding or (self._is_abandoned(complete or call) and not (earlier and earlier.is_deciding)):
                tries[meant.event.id] = self._lost_write(call, meant, is_deciding)
        yield from tries.values()

    def lost_reads(self, *, is_explained: bool) -> Iterator[LostCall]:
        """Yield the reads and waits that noise made fail, if the agent went straight on to its mistake."""
        failure = self._failure
        for call in (each for each in self._calls if each.injected_fault and not each.write):
            later = [each for each in self._calls if each.sequence > call.sequence]
            if is_explained or any(each.tool == call.tool and not each.error for each in later):
                continue
            following = next((each for each in later if each.delegation == call.delegation), None)
            gave_up = following is None or self._tools[following.tool].speaks_to_user
            is_mistake_next = following is not None and following.sequence == failure.closest_call
            if is_mistake_next or (gave_up and failure.kind != "unmatched") or self._hastened_a_task(call):
                message = f"An injected fault swallowed {self._describe(call)}, and the agent went on without it."
                yield LostCall(call=call.sequence, injected_fault=True, is_deciding=True, message=message)

    def _hastened_a_task(self, call: ToolCall) -> bool:
        """Tell whether a lost wait was followed at once by the task for a write that came too early."""
        calls, tasks = self._trace.tool_calls, self._trace.delegations
        if self._tools[call.tool].function != WAIT_FOR_NOTIFICATION or not any(map(is_early, self._failure.misses)):
            return False
        task = next((each.delegation for each in calls if each.sequence == self._failure.closest_call), None)
        while task is not None and tasks[task].parent != call.delegation:
            task = tasks[task].parent
        later = (
            each.sequence for each in calls if each.delegation == call.delegation and each.sequence > call.sequence
        )
        return task is not None and tasks[task].call == next(later, None)

    def _lacking(self) -> list[Expected]:
        if self._failure.kind == "unmatched":
            return [each for each in self._expected if each.event.id == self._failure.expected_event]
        made = [call for call in self._calls if call.write and call.error is None]
        return leftovers(self._checks, self._expected, made, self._matches)[0]

    def _most_like(self, call: ToolCall, actions: Sequence[Expected], *, is_valid: bool) -> Expected | None:
        uses = [each for each in actions if each.event.tool.key == self._tools[call.tool].key]
        if not is_valid:
            return next(iter(uses), None)
        return min(uses, key=lambda each: distance(self._checks, each, call, self._matches), default=None)

    def _with_defaults(self, call: ToolCall) -> ToolCall | None:
        """A fault comes before validation. Return the call as it would have run, or None if it is invalid."""
        spec = self._tools[call.tool].spec
        try:
            arguments = spec.signature.bind(call.arguments, strict=not spec.lenient)
        except ToolError:
            return None
        return call.model_copy(update={"arguments": to_jsonable_python(arguments)})

    def _would_match(self, expected: Expected, call: ToolCall) -> bool:
        """Free text is left aside, since only a judge could decide it."""
        failure = self._failure
        if failure.kind != "unmatched":
            targets = {name: placeholder_in(value) for name, value in expected.event.arguments.items()}
            unknown = {name for name, target in targets.items() if target and target not in self._matches}
            return all(miss.argument in unknown for miss in self._checks.argument_misses(expected, call, self._matches))
        is_about_text = all(miss.kind == "text" for miss in failure.misses)
        return not is_about_text and not any(self._checks.hard_misses(expected, call, self._matches))

    def _is_abandoned(self, call: ToolCall) -> bool:
        """A wrong try matters only if the write is missing, and not if the same call worked later."""
        worked = (each for each in self._calls if each.sequence > call.sequence and each.error is None)
        is_repeated = any((each.tool, each.arguments) == (call.tool, call.arguments) for each in worked)
        return self._failure.kind != "unmatched" and not is_repeated

    def _lost_write(self, call: ToolCall, expected: Expected, is_deciding: bool) -> LostCall:
        if not call.injected_fault:
            message = f"The agent tried {self._describe(call)}, which failed: {shorten(call.error or '', 200)}"
        elif not is_deciding:
            message = f"An injected fault swallowed {self._describe(call)}, whose arguments were wrong anyway."
        elif self._failure.kind == "unmatched":
            message = f"An injected fault swallowed {self._describe(call)}, which had the right arguments and timing."
        else:
            message = f"An injected fault swallowed {self._describe(call)}, and no later try succeeded."
        return LostCall(
            call=call.sequence,
            expected_event=expected.event.id,
            injected_fault=call.injected_fault,
            is_deciding=is_deciding,
            message=message if message.endswith((".", "?", '."')) else f"{message}.",
        )

    def _describe(self, call: ToolCall) -> str:
        return describe_call(call, self._scenario.start_time)
