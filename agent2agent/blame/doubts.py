"""Withdrawing a finding when an agent could have been told something by a way that the finding does not follow."""

from agent2agent.blame.actions import admits_failure
from agent2agent.blame.history import History, undetermined
from agent2agent.board import notes
from are_core.trace.blame import Blame
from are_core.trace.trace import PANEL_MODE

# Nothing that an agent was told excuses these.
_CERTAIN = ("gave_up_after_fault", "stopped_at_limit", "undetermined")


def unless_doubtful(history: History, finding: Blame, turn: range) -> Blame:
    """Return a finding as it is, or as undetermined with the same steps."""
    reason = None if finding.cause in _CERTAIN else _doubt(history, finding, turn)
    if reason is None:
        return finding
    return undetermined(reason).model_copy(update={"steps": finding.steps})


def _doubt(history: History, finding: Blame, turn: range) -> str | None:
    trace, node = history.trace, finding.node or "the team"
    handed = [each for each in trace.handoffs if each.context and finding.node in (None, each.node)]
    if any(each.context != "history" for each in handed):
        return f"{node} was handed only part of the conversation"
    # A wrong value is followed through notes, refusals and advice. A write's absence or its time is not.
    if any(step.carries == "wrong" for step in finding.steps):
        return None
    if finding.node and any(each.call in turn for each in handed):
        return f"{node} may have gone by the note of {handed[-1].caller}"
    if notes(trace):
        return f"{node} may have gone by what was on the board, or left something there"
    if refusals := [review for review, _write in history.refusals if review.call in turn]:
        return f"{node} may have gone by a refusal of {refusals[-1].node}"
    advice = (each for each in trace.delegations if each.mode == PANEL_MODE and each.call in turn)
    if against := next((each for each in advice if admits_failure(each.answer or "")), None):
        return f"{node} may have gone by the advice of {against.node}"
    return None
