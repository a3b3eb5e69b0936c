"""Following a wrong value back from a write to the agent that first had it wrong."""

from collections.abc import Sequence

from agent2agent.blame.history import History, Passage, blame, undetermined
from agent2agent.blame.mentions import Difference
from are_core.trace.blame import Blame, Cause, StepKind

_CAUSE_BY_OUTPUT: dict[StepKind, Cause] = {
    "write": "carried_out_wrongly",
    "task": "asked_wrongly",
    "answer": "misreported_fact",
    "message": "misreported_fact",
}


def follow(history: History, value: Difference, output: Passage, later: Sequence[Passage] = ()) -> Blame:
    """Decide whether the author of a wrong write, task or answer had been told wrongly, and if so go on from there.

    Args:
        later: The steps that have been followed so far.
    """
    chain = [output.carrying("wrong" if value.wrong else None), *later]
    conversation, node = history.conversation_of(output), output.node
    orders, reports, observations = (
        [each.carrying(value.meant(each)) for each in passages]
        for passages in (
            history.orders(conversation, output.sequence),
            history.reports(conversation, node, output.sequence),
            history.observations(conversation, node, output.sequence),
        )
    )

    def at_fault(reason: str, evidence: Sequence[Passage]) -> Blame:
        is_instruction = output.kind == "message" and not any(each.carries for each in observations)
        cause = "asked_wrongly" if is_instruction else _CAUSE_BY_OUTPUT[output.kind]
        return blame(node, cause, reason, [*evidence, *chain])

    def stating_right(passages: Sequence[Passage]) -> list[Passage]:
        return [each for each in passages if value.stated(each) == "right"][-1:]

    task = orders[0] if conversation is not None else None
    if task and task.carries == "wrong":
        return follow(history, value, task, chain)
    note = history.handoff_note(node, output.sequence) if conversation is None else None
    if note and value.meant(note) == "wrong":
        # A note also reports what has been done, so it may truthfully mention a value that is wrong for this write.
        if _is_invented(history, value) and not any(each.carries in ("wrong", "both") for each in orders):
            return follow(history, value, note, chain)
        return undetermined(f"the note of {note.node} may have misled {node}", [note.carrying("wrong"), *chain])
    if told := stating_right(reports):
        return at_fault("it had been told the right value", told)
    misleading = [each for each in reports if each.carries == "wrong"]
    # A report may truthfully mention the value for another reason, while the orders spell out the right one.
    if misleading and (not stating_right(orders) or _is_invented(history, value)):
        return follow(history, value, misleading[-1], chain)
    if not value.wrong and (source := _omitted_by(history, value, task, reports, output)):
        return follow(history, value, source, chain)
    shown = [each for each in observations if each.carries]
    unclear = [each for each in reports if each.carries == "both"]
    if output.kind == "answer" and stating_right(orders) and any(each.carries != "right" for each in shown):
        # Asked about one value, an agent may truthfully answer with another, as in "no, but 4 pm is free".
        return undetermined(f"{node} may have reported what its tools showed", [*orders, *shown, *chain])
    is_doubtful = unclear or misleading or any(each.carries in ("wrong", "both") for each in orders)
    is_doubtful = is_doubtful or history.context_of(conversation) == "history"
    # An answer need not repeat all that its tools showed, and a task may leave the choice to its reader.
    is_binding = output.kind == "write" or (output.kind != "task" and bool(value.wrong))
    if known := stating_right(orders) or [each for each in (*reports, *orders) if each.carries == "right"][:1]:
        if stating_right(known) or not unclear:
            return at_fault("it had been given the right value", [*known, *stating_right(observations)])
    elif (seen := stating_right(observations)) and is_binding and not is_doubtful:
        return at_fault("its tools had shown it the right value", seen)
    if not unclear and _has_the_request(history, orders, output):
        # Relaying a value that the user gave, such as the time to move a meeting from, need not be a mistake.
        is_relayed = output.kind == "task" and (not value.wrong or any(each.carries == "wrong" for each in orders))
        # Otherwise a value may have been worked out from an answer that was wrong in some other way.
        is_own = not reports or not value.right or any(each.carries == "both" for each in orders)
        if is_own and not is_relayed:
            return at_fault("it had the user's own words, and no other agent gave it that value", orders[-1:])
    inputs = [each for each in (*orders, *reports) if each.carries or each is task]
    return undetermined(f"what {node} was told does not settle which value was meant", [*inputs, *chain])


def _omitted_by(
    history: History, value: Difference, task: Passage | None, reports: Sequence[Passage], output: Passage
) -> Passage | None:
    """Return the answer or task that should have passed on a value which an agent never saw."""
    conversation = history.conversation_of(output)
    context = Passage("tool_result", output.node, 0, conversation, history.last_request(conversation, output.sequence))
    if value.stated(context) or any(each.carries for each in (*reports, *([task] if task else []))):
        return None
    for answer in reversed(reports):
        if any(map(value.stated, history.observations(answer.delegation, answer.node, answer.sequence))):
            return answer
    return task


def _has_the_request(history: History, orders: Sequence[Passage], output: Passage) -> bool:
    """Tell whether an agent read the user's latest message itself, or word for word in its task."""
    if history.conversation_of(output) is None:
        return True
    asked = [event for event in history.trace.events if event.kind == "user" and event.sequence < output.sequence]
    return bool(asked) and str(asked[-1].arguments.get("content")).strip() in orders[0].text


def _is_invented(history: History, value: Difference) -> bool:
    """Tell whether no app ever showed the wrong value to any agent."""
    return not any(value.stated(history.result(call)) in ("wrong", "both") for call in history.reads)
