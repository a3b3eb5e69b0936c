"""Whether a reviewer kept the right write from being made."""

from agent2agent.blame.history import History, blame, undetermined
from are_core.trace.blame import Blame
from are_core.trace.trace import Action, ToolCall
from are_core.trace.verdict import Failure
from are_core.verifier.call_checks import CallChecks
from are_core.verifier.reference import Expected, Reference
from are_core.verifier.soft_checks import SoftChecks


def wrongly_refused(history: History, reference: Reference, failure: Failure) -> Blame | None:
    """Blame a reviewer if the write that the verifier misses was proposed in time, in order and with the right values.

    Text that differs from the oracle's could be right as well, and only a judge could tell. None if nothing that
    was refused could have been that write.
    """
    turn, verdict = reference.turns[failure.turn], history.trace.verdict
    expected = next((each for each in turn if each.is_agents and each.event.id == failure.expected_event), None)
    if expected is None or verdict is None or not history.refusals:
        return None
    checks = CallChecks(reference, SoftChecks(reference, None, verdict.rules))
    matches = _matches_without(expected, history, checks, failure.turn)
    # After a write that matches nothing, things had gone wrong already, and a second try would have been a repeat.
    span, matched = history.turn(failure.turn), {each.sequence for each in matches.values()}
    made = (call.sequence for call in history.trace.tool_calls if call.write and not call.error)
    sound = range(span.start, next((each for each in made if each in span and each not in matched), span.stop))
    doubt = None
    for review, write in history.refusals:
        if write.sequence not in sound or not _is_use_of(history, write, expected):
            continue
        # A slow review must not make a write look late.
        asking = next(call for call in history.trace.tool_calls if call.sequence == review.call)
        proposed = write.model_copy(update={"sequence": asking.sequence, "time": asking.time})
        is_placed = all(parent in matches for parent in expected.parents)
        if any((checks.hard_misses if is_placed else checks.argument_misses)(expected, proposed, matches)):
            continue
        cited = [history.task(review), history.answer(review)]
        if is_placed and checks.accepts(expected, proposed, matches):
            if review.outcome == "capped":
                return blame(review.node, "stopped_at_limit", f"the right call to {write.tool} was refused", cited)
            return blame(review.node, "carried_out_wrongly", f"it refused the right call to {write.tool}", cited)
        doubt = undetermined(f"{review.node} refused a call to {write.tool} that may have been right", cited)
    return doubt


def _matches_without(missed: Expected, history: History, checks: CallChecks, turn: int) -> dict[str, Action]:
    """Match the other expected events, since a verdict on wrong counts has matched none of its turn."""
    trace = history.trace
    calls = {call.sequence: call for call in trace.tool_calls if call.write and not call.error}
    earlier = trace.verdict.matches if trace.verdict else {}
    matches: dict[str, Action] = {each.event_id: each for each in trace.events if each.error is None}
    matches |= {event: calls[sequence] for event, sequence in earlier.items() if sequence in calls}
    for expected in checks.reference.turns[turn]:
        if expected is missed or expected.event.id in matches or not matches.keys() >= set(expected.parents):
            continue
        taken = {each.sequence for each in matches.values()}
        for call in (calls[each] for each in history.turn(turn) if each in calls and each not in taken):
            if _is_use_of(history, call, expected) and not any(checks.hard_misses(expected, call, matches)):
                matches[expected.event.id] = call
                break
    return matches


def _is_use_of(history: History, call: ToolCall, expected: Expected) -> bool:
    return history.scenario.tools[call.tool].key == expected.event.tool.key
