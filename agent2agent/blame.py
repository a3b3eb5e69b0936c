"""Pointing from a failed verdict to a node. The verifier itself knows nothing of teams."""

from agent2agent.roster import Roster
from are_core.trace.trace import Blame, Trace


def find_blame(trace: Trace, roster: Roster) -> Blame | None:
    """Name the node that made the wrong write, or else the one that an expected write was waiting for."""
    failure = trace.verdict.failure if trace.verdict else None
    if failure is None:
        return None
    findings = []
    if call := next((each for each in trace.tool_calls if each.sequence == failure.closest_call), None):
        task = (
            ""
            if call.delegation is None
            else f", in task {call.delegation} from {trace.delegations[call.delegation].caller}"
        )
        findings.append(Blame(node=call.node, message=f"The call to {call.tool} was made by {call.node}{task}."))
    if failure.expected_event is not None and (failure.kind != "unmatched" or not findings):
        findings.append(_blame_for_missing(trace, roster, failure.expected_event))
    return Blame(node=findings[0].node, message=" ".join(each.message for each in findings)) if findings else None


def _blame_for_missing(trace: Trace, roster: Roster, event_id: str) -> Blame:
    event, entry = roster.scenario.events[event_id], roster.topology.entry
    if event.kind != "oracle":
        return Blame(node=entry, message=f"It was for {entry} to wait for that event.")
    owners = roster.owners(event.tool.name)
    if not owners:
        return Blame(node=entry, message=f"No node had {event.tool.name}, because its app was left out of the run.")
    if entry in owners:
        return Blame(node=entry, message=f"{entry} had {event.tool.name} itself and did not make that call.")
    # A task from before this turn began cannot have been for this write.
    closings = [
        each.sequence
        for each in trace.tool_calls
        if each.write and not each.error and roster.scenario.tools[each.tool].speaks_to_user
    ]
    turn_start = closings[event.turn - 1] if event.turn else -1
    tasks = [each for each in trace.delegations if each.call > turn_start]
    if asked := next((each for each in reversed(tasks) if each.node in owners), None):
        ending = {"answered": "", "capped": " before its limit of calls", "unfinished": " before the episode ended"}
        message = f"{asked.node} had {event.tool.name} and was delegated to, but did not make that call"
        return Blame(node=asked.node, message=f"{message}{ending[asked.outcome]}.")
    if turns := [each.node for each in trace.handoffs if each.call > turn_start and each.node in owners]:
        message = f"{turns[-1]} had {event.tool.name} and was handed over to, but did not make that call."
        return Blame(node=turns[-1], message=message)
    passed_to = "handed over to" if trace.handoffs else "delegated to"
    during = " in that turn" if event.turn else ""
    return Blame(node=entry, message=f"The app {event.tool.app} ({', '.join(owners)}) was never {passed_to}{during}.")
