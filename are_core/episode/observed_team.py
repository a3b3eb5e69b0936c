"""The record of a user's own team, which is known only from what its members did."""

from are_core.models.provider import ModelSpec
from are_core.trace.trace import MAIN_NODE, TeamNode, TeamRecord, Trace


def record_observed_team(trace: Trace, framework: str, model: ModelSpec, app_tools: list[str]) -> None:
    """Describe the members that called the model. If there was only one, it is the single agent `main`."""
    names = list(dict.fromkeys(call.node for call in trace.model_calls))
    if len(names) < 2:
        merge_members(trace)
        return
    entry = names[0]

    def member(node: str) -> str:
        return node if node in names else entry

    for call in trace.tool_calls:
        call.node = member(call.node)
    for notification in trace.notifications:
        notification.node = entry
    # The end of the episode may have come between passing work on and the first call for it.
    trace.handoffs = [each for each in trace.handoffs if each.node in names]
    for delegation in trace.delegations:
        delegation.caller = member(delegation.caller)
    passes = [(each.caller, each.node) for each in trace.delegations]
    passes += [(each.caller, each.node) for each in trace.handoffs]
    nodes = {
        name: TeamNode(
            framework=framework,
            model=model.name,
            api_base=model.api_base,
            tools=sorted(_offered_to(trace, name).intersection(app_tools), key=app_tools.index),
        )
        for name in names
    }
    edges = [{"from": caller, "to": node} for caller, node in dict.fromkeys(passes) if node in names]
    trace.team = TeamRecord(entry=entry, nodes=nodes, topology={"entry": entry, "edges": edges})


def merge_members(trace: Trace) -> None:
    """Record everything as done by the single agent."""
    trace.delegations, trace.handoffs = [], []
    for model_call in trace.model_calls:
        model_call.node, model_call.delegation = MAIN_NODE, None
    for call in trace.tool_calls:
        call.node, call.delegation = MAIN_NODE, None
    for notification in trace.notifications:
        notification.node = MAIN_NODE


def _offered_to(trace: Trace, node: str) -> set[str]:
    toolsets = {call.toolset for call in trace.model_calls if call.node == node and call.toolset is not None}
    return {tool.get("function", {}).get("name") for each in toolsets for tool in trace.toolsets[each]}
