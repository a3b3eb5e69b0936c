"""Finding who made a write late, early or out of order."""

import regex

from agent2agent.blame.history import History, blame, undetermined
from are_core.trace.blame import Blame, Cause
from are_core.trace.trace import REVIEW_MODE, Delegation, ToolCall
from are_core.verifier.call_checks import EARLY_TOLERANCE_SECONDS, LATE_TOLERANCE_SECONDS

_SPEAKS_OF_TIMING = regex.compile(r"\b(?:wait|after|until|once|when|later|seconds?|minutes?|\d\d?:\d\d)\b", regex.I)


def too_late(history: History, call: ToolCall, due: float) -> Blame:
    """Go up from a late write for as long as it would have been in time, had the task come when the write was due."""
    node, conversation, chain = call.node, call.delegation, [history.write(call)]
    reviews = [each for each in history.trace.delegations if each.mode == REVIEW_MODE]
    if sum(max(_held_up_by(history, each, call, due), 0) for each in reviews) > LATE_TOLERANCE_SECONDS / 2:
        return undetermined(f"{node} may have been held up by reviews", chain)
    for task in history.tasks_above(call):
        given = _given_at(history, task)
        if call.time - given > LATE_TOLERANCE_SECONDS:
            chain.append(history.task(task))
            if abs(given - due) > EARLY_TOLERANCE_SECONDS:
                return undetermined(f"{node} took long, but was not asked when the write was due either", chain)
            break
        node, conversation = task.caller, task.parent
        chain.append(history.task(task))
    for other in history.children(conversation):
        is_in_the_way = _held_up_by(history, other, call, due) > LATE_TOLERANCE_SECONDS / 2
        if is_in_the_way and other not in history.tasks_above(call):
            return undetermined(f"{node} may have been held up by {other.node}", [*chain, history.task(other)])
    if len({each.node for each in history.model_calls(conversation) if due <= each.time <= call.time}) > 1:
        return undetermined("several agents took turns while the write was due", chain)
    cause: Cause = "carried_out_wrongly" if conversation == call.delegation else "asked_too_late"
    return blame(node, cause, f"the write came {call.time - due:.0f} s after it was due", chain)


def too_early(history: History, call: ToolCall) -> Blame:
    """Go up from an early write for as long as the tasks say nothing of when to act."""
    node, chain = call.node, [history.write(call)]
    for task in history.tasks_above(call):
        node = task.caller
        chain.append(history.task(task))
        if _SPEAKS_OF_TIMING.search(task.task) or task.context != "task":
            return undetermined(f"the write came early, and the task of {task.node} may have said when to act", chain)
    cause: Cause = "carried_out_wrongly" if call.delegation is None else "asked_wrongly"
    return blame(node, cause, "the write came before it was due", chain)


def out_of_order(history: History, call: ToolCall, awaited: ToolCall | None) -> Blame:
    """Blame whoever chose the order of two writes. `awaited` should have come first; None if it was an event."""
    if awaited is None:
        return too_early(history, call)
    cited, reason = [history.write(call), history.write(awaited)], f"{call.tool} had to follow {awaited.tool}"
    above = history.tasks_above(awaited)
    if own := [task for task in history.tasks_above(call) if task not in above]:
        if own[-1].parent is None and not _SPEAKS_OF_TIMING.search(own[-1].task):
            return blame(own[-1].caller, "asked_wrongly", reason, [*cited, history.task(own[-1])])
    elif call.delegation is None:
        return blame(call.node, "carried_out_wrongly", reason, cited)
    return undetermined(f"{reason}, and a task may have set their order", cited)


def _held_up_by(history: History, task: Delegation, call: ToolCall, due: float) -> float:
    """Return for how many seconds a task was open while a write was overdue."""
    return min(task.end_time or call.time, call.time) - max(_given_at(history, task), due)


def _given_at(history: History, task: Delegation) -> float:
    calls = (call.time for call in history.trace.tool_calls if call.sequence == task.call)
    return next(calls, task.start_time or history.trace.end_time)
