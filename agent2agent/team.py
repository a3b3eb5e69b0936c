"""Playing an episode with a team: giving each agent its tools and instructions, and routing notifications."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from agent2agent.blame import find_blame
from agent2agent.board import board_tools
from agent2agent.delegations import Delegations
from agent2agent.handoffs import Peers
from agent2agent.instructions import DELEGATION_SIGNATURE, delegation_tool, handoff_tool, write_instructions
from agent2agent.reviews import under_review
from agent2agent.roster import Part, Roster, part_in
from agent2agent.topology import Topology
from are_core.episode.agent import Adapter, Role
from are_core.episode.app_tools import app_tools
from are_core.episode.context import AgentContext
from are_core.episode.episode import Episode
from are_core.episode.notifications import Inbox
from are_core.episode.play import play
from are_core.episode.toolbox import BoundTool
from are_core.models.provider import ModelSpec, ProviderFactory
from are_core.scenario.scenario import AppTool
from are_core.trace.trace import TeamNode, TeamRecord, ToolCall, Trace


class Team:
    """One episode's team, run by our own delegation."""

    def __init__(
        self,
        episode: Episode,
        topology: Topology,
        models: Mapping[str, ModelSpec],
        adapters: Callable[..., Adapter],
        open_model: ProviderFactory,
    ) -> None:
        self._episode = episode
        self._topology = topology
        self._models = models
        self._adapters = {name: adapters(node.framework, node.options) for name, node in topology.agents.items()}
        self._roster = Roster(topology, episode.scenario, episode.apps, episode.noise.tool_names)
        self._app_tools = app_tools(episode)
        self._level = episode.settings.notifications
        self._providers = {name: open_model(spec) for name, spec in models.items()}
        self._delegations = Delegations(episode, topology, self._role)
        self._peers = Peers(episode, topology, self._role)

    def play(self) -> Trace:
        """Run the episode and return the finished trace."""
        self._episode.audience = self._audience
        self._episode.trace.team = team_record(self._roster, self._models)
        trace = play(self._peers.holder, self._role(self._peers.holder))
        trace.blame = find_blame(trace, self._episode.scenario)
        return trace

    def _role(self, context: AgentContext) -> Role:
        node, part = context.node, part_in(self._episode.trace, context.delegation)
        instructions = write_instructions(self._roster, node, self._level, part)
        return Role(self._adapters[node], self._providers[node], list(self._tools(node, part)), instructions)

    def _tools(self, node: str, part: Part) -> Iterator[BoundTool]:
        roster, routes = self._roster, self._topology.routes
        reviewers = list(routes.reviews.successors(node))
        for tool in roster.tools_as(node, part):
            bound = self._app_tools[tool]
            yield under_review(tool, bound, reviewers, self._delegations) if reviewers and tool.spec.writes else bound
        for callee in routes.tasks.successors(node) if part != "reviewer" else ():
            yield BoundTool(delegation_tool(roster, node, callee, self._level), partial(self._delegate, callee))
        for callee in routes.handoffs.successors(node) if part == "peer" else ():
            yield BoundTool(handoff_tool(roster, node, callee), partial(self._peers.hand_off, callee))
        if node in self._topology.board:
            yield from board_tools(may_write=self._topology.agents[node].panel is None)

    def _audience(self, tool: AppTool) -> Iterator[Inbox]:
        holder = self._peers.holder
        if tool.speaks_to_agent:
            yield holder.inbox
            return
        for node in self._topology.agents:
            if tool.app in self._roster.notifying_apps[node]:
                yield from self._delegations.inboxes(node, or_backlog=node not in self._topology.routes.peers)
            if node == holder.node and tool.app in self._roster.heard_as_peer(node):
                yield holder.inbox

    def _delegate(self, node: str, caller: AgentContext, call: ToolCall) -> str:
        task = DELEGATION_SIGNATURE.bind(call.arguments, strict=True)["task"]
        delegation = self._delegations.give(caller, node, call, task)
        shown = self._topology.edge_kind(caller.node, node).on_start(delegation, caller)
        call.result = shown if delegation.answer is None else delegation.answer
        return shown


def team_record(roster: Roster, models: Mapping[str, ModelSpec]) -> TeamRecord:
    """Describe a team for its trace."""
    topology = roster.topology
    nodes = {
        name: TeamNode(
            framework=topology.orchestrator or node.framework_label,
            model=models[name].name,
            api_base=models[name].api_base,
            tools=[tool.name for tool in roster.tools[name]],
        )
        for name, node in topology.agents.items()
    }
    return TeamRecord(entry=topology.entry, nodes=nodes, topology=topology.to_settings())
