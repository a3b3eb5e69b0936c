"""A topology fitted to one scenario: the tools and notifications that each node really has."""

from collections.abc import Mapping, Sequence
from typing import Literal

from agent2agent.topology import Node, Topology
from are_core.apps.system import SystemApp
from are_core.base.graphs import nx
from are_core.scenario.scenario import AppTool, Scenario
from are_core.trace.trace import REVIEW_MODE, Trace

Part = Literal["peer", "sub_agent", "reviewer"]
"""What one agent of a node is there for: to serve the user, to do tasks, or to approve writes."""


def part_in(trace: Trace, delegation: int | None) -> Part:
    """Return the part of the agent that works on a delegation, or on none."""
    if delegation is None:
        return "peer"
    return "reviewer" if trace.delegations[delegation].mode == REVIEW_MODE else "sub_agent"


class Roster:
    """Names in a topology match in any letter case, and those that the scenario lacks match nothing.

    Args:
        apps: The apps that the team is offered; all by default.
        tool_names: What noise has renamed tools to. A topology always uses their own names.
        all_hear: Whether every node hears from every app, because all share one conversation.

    Attributes:
        tools: Each node's app tools.
        notifying_apps: The apps that each node hears from.
    """

    def __init__(
        self,
        topology: Topology,
        scenario: Scenario,
        apps: Sequence[str] | None = None,
        tool_names: Mapping[str, str] | None = None,
        *,
        all_hear: bool = False,
    ) -> None:
        self.all_hear = all_hear
        self.topology = topology
        self.scenario = scenario
        self._apps = list(scenario.apps) if apps is None else apps
        self._tool_names = tool_names or {}
        self._offered = [tool for tool in scenario.tools.values() if tool.spec.for_agent and tool.app in self._apps]
        self._listed = {
            name: {tool for tool in self._offered if _lists(node, tool)} for name, node in topology.agents.items()
        }
        # A reviewer looks over another's shoulder, so what it lists is not taken from the entry.
        working = (name for name in topology.agents if not topology.routes.only_reviews(name))
        self._taken = {tool for name in working for tool in self._listed[name]}
        self.notifying_apps = {name: self._notifying_apps(name) for name in topology.agents}
        self.tools = {name: [tool for tool in self._offered if self._has(name, tool)] for name in topology.agents}
        self.tools |= {name: self._reviewing_tools(name) for name in self.tools if topology.routes.only_reviews(name)}

    def tools_as(self, node: str, part: Part) -> list[AppTool]:
        """List the app tools of one of a node's agents."""
        if part == "reviewer":
            return self._reviewing_tools(node)
        return [tool for tool in self.tools[node] if part == "peer" or not tool.speaks_to_user]

    def heard_as_peer(self, node: str) -> set[str]:
        """Return the apps that a node hears from while it serves the user: by default, the entry's."""
        is_own = self.topology.agents[node].notifications is not None
        return self.notifying_apps[node if is_own else self.topology.entry]

    def owners(self, tool_name: str) -> list[str]:
        """List the nodes that have a tool."""
        return [node for node, tools in self.tools.items() if any(tool.name == tool_name for tool in tools)]

    def apps_behind(self, node: str, caller: str, routes: "nx.DiGraph[str] | None" = None) -> list[str]:
        """List the apps and single tools that a node can get used for a caller, itself or by delegating onward."""
        onward = nx.restricted_view(self.topology.routes.tasks if routes is None else routes, {caller} - {node}, [])
        reachable = {tool for each in (node, *nx.descendants(onward, node)) for tool in self.tools[each]}
        names = []
        for app in self.scenario.apps.values():
            offered = [tool for tool in self._offered if tool.app == app.name and tool.kind is not SystemApp]
            held = [tool.name for tool in offered if tool in reachable and not tool.speaks_to_user]
            names += (
                [app.name]
                if held and len(held) == len(offered)
                else [self._tool_names.get(name, name) for name in held]
            )
        return names

    def _has(self, node: str, tool: AppTool) -> bool:
        if node == self.topology.entry and tool not in self._taken:
            return True
        if node in self.topology.routes.peers:
            return tool in self._listed[node] or tool.kind is SystemApp or tool.speaks_to_user
        # A node that can be notified must be able to wait.
        awaits_answers = any(kind.answers_later for kind in self.topology.edge_kinds_from(node))
        is_notified = awaits_answers or bool(self.notifying_apps[node])
        return tool in self._listed[node] or (is_notified and tool == self.scenario.wait_tool)

    def _reviewing_tools(self, node: str) -> list[AppTool]:
        """A reviewer that lists nothing can read every app. It never waits."""
        held = self.tools[node] if self.topology.agents[node].model_fields_set & {"apps", "tools"} else self._offered
        return [tool for tool in held if not tool.spec.writes and tool != self.scenario.wait_tool]

    def _notifying_apps(self, node: str) -> set[str]:
        listed = self.topology.agents[node].notifications
        if listed is None:
            return set(self._apps) if node == self.topology.entry or self.all_hear else set()
        return {app for app in self._apps if app.lower() in map(str.lower, listed)}


def _lists(node: Node, tool: AppTool) -> bool:
    if node.panel and tool.spec.writes:
        return False
    return tool.app.lower() in map(str.lower, node.apps) or tool.name.lower() in map(str.lower, node.tools)
