"""Playing an episode with a topology that a framework's own orchestrator runs."""

from collections.abc import Iterator, Mapping

from agent2agent.blame import find_blame
from agent2agent.delegations import CALLS_FOR_A_DELEGATION
from agent2agent.handoffs import serving_context
from agent2agent.instructions import report_changes
from agent2agent.orchestrated_instructions import TeamInstructions
from agent2agent.roster import Roster
from agent2agent.team import team_record
from agent2agent.topology import Topology
from are_core.base.graphs import nx
from are_core.episode.agent import Agent, Role
from are_core.episode.app_tools import app_tools
from are_core.episode.context import AgentContext
from are_core.episode.episode import Episode
from are_core.episode.gateway import Gateway
from are_core.episode.members import Members
from are_core.episode.notifications import Inbox
from are_core.episode.play import play
from are_core.episode.task import Task
from are_core.episode.team_plan import MANAGER_NODE, Coordination, Member, Orchestrator, TeamPlan
from are_core.episode.toolbox import Toolbox
from are_core.errors import DelegationCapped
from are_core.models.provider import ModelSpec, ProviderFactory
from are_core.scenario.scenario import AppTool
from are_core.trace.trace import Delegation, Trace


def orchestrated_roster(episode: Episode, topology: Topology, coordination: Coordination) -> Roster:
    """Fit a topology to an episode. Members who share one conversation all hear every notification."""
    all_hear = coordination != "delegation"
    return Roster(topology, episode.scenario, episode.apps, episode.noise.tool_names, all_hear=all_hear)


def routes_of(topology: Topology, coordination: Coordination) -> "nx.DiGraph[str]":
    """Return who may pass work to whom. No answer comes back in a swarm, so there each edge goes both ways."""
    if coordination == "swarm":
        return nx.compose(topology.graph, topology.graph.reverse())
    if coordination in ("group_chat", "led_chat"):
        return nx.DiGraph((MANAGER_NODE, name) for name in topology.agents)
    return topology.graph


class OrchestratedTeam:
    """One episode's team. The framework runs it as one agent, whose members each have a view of the two gateways."""

    def __init__(
        self,
        episode: Episode,
        topology: Topology,
        models: Mapping[str, ModelSpec],
        orchestrator: Orchestrator,
        coordination: Coordination,
        open_model: ProviderFactory,
    ) -> None:
        self._episode = episode
        self._topology = topology
        self._models = models
        self._orchestrator = orchestrator
        self._coordination = coordination
        self._roster = orchestrated_roster(episode, topology, coordination)
        self._app_tools = app_tools(episode)
        self._providers = {name: open_model(spec) for name, spec in models.items()}
        self._context = serving_context(episode, topology, topology.entry)
        self._context.members = self._members = _Nodes(self._context, self._roster)

    def play(self) -> Trace:
        """Run the episode and return the finished trace."""
        entry = self._topology.entry
        self._episode.audience = self._members.audience
        self._episode.trace.team = team = team_record(self._roster, self._models)
        tools = [self._app_tools[tool] for tool in self._roster.tools[entry]]
        trace = play(self._context, Role(self._build, self._providers[entry], tools, ""))
        # The framework's own nodes, such as a chat's manager, call the entry's model.
        for node in dict.fromkeys(call.node for call in trace.model_calls):
            team.nodes.setdefault(node, team.nodes[entry].model_copy(update={"tools": []}))
        trace.blame = find_blame(trace, self._episode.scenario)
        return trace

    def _build(self, _tools: Toolbox, gateway: Gateway, _instructions: str) -> Agent:
        told = TeamInstructions(self._roster, self._coordination, self._episode.settings.notifications)
        routes = routes_of(self._topology, self._coordination)
        entry, is_led = self._topology.entry, self._coordination == "led_chat"
        members = {}
        for name in dict.fromkeys([entry, *self._topology.agents]):
            tools = [each for each in self._roster.tools[name] if not (is_led and each.speaks_to_user)]
            members[name] = Member(
                name=name,
                description=told.description(name),
                instructions=told.of_member(name),
                tools=Toolbox(self._context, [self._app_tools[each] for each in tools]),
                model=gateway.for_member(name, self._providers[name]),
                passes_to={each: told.description(each, name, routes) for each in routes.successors(name)},
            )
        manager = gateway.for_member(MANAGER_NODE, briefing=told.of_lead() if is_led else "")
        message_tool = next(bound.tool.name for tool, bound in self._app_tools.items() if tool.speaks_to_user)
        return self._orchestrator(TeamPlan(members[entry], members, manager, told.of_helper(), message_tool))


class _Nodes(Members):
    """Members that are a topology's nodes, with the limits and notifications that they have in our own delegation."""

    def __init__(self, context: AgentContext, roster: Roster) -> None:
        super().__init__(context.episode, context.branches)
        self.framework = roster.topology.orchestrator
        self._entry = context
        self._roster = roster
        self._working: list[Inbox] = []
        self._backlogs = {name: Inbox(name) for name in roster.topology.agents if name != context.node}

    def audience(self, tool: AppTool) -> Iterator[Inbox]:
        """Yield the inboxes that hear of an event. Members who share a conversation share the entry's."""
        if tool.speaks_to_agent or tool.app in self._roster.notifying_apps[self._entry.node]:
            yield self._entry.inbox
        if tool.speaks_to_agent or self._roster.all_hear:
            return
        for node, backlog in self._backlogs.items():
            if tool.app in self._roster.notifying_apps[node]:
                yield from [each for each in self._working if each.node == node] or [backlog]

    def spend_call(self) -> bool:
        """The entry has the main agent's limit and a task its own. The team's limit covers all other calls."""
        speaker = self.branches.current.speaker
        if (task := speaker.task) is None:
            return speaker.node != self._entry.node
        task.is_capped = task.calls >= self._limit(speaker.node)
        if task.is_capped:
            raise DelegationCapped
        task.calls += 1
        return True

    def _open(self, task: Task, node: str) -> None:
        super()._open(task, node)
        task.inbox = Inbox(node)
        self._backlogs.get(node, Inbox(node)).pass_on(task.inbox)
        # The framework passes on the task's text alone, without its time.
        task.inbox.remark(self._episode.world.now, f"You were given this task by {task.caller}.")
        self._working.append(task.inbox)

    def _close(self, task: Task, record: Delegation) -> None:
        self._working = [each for each in self._working if each is not task.inbox]
        if task.is_capped:
            trace, below = self._episode.trace, {record.id}
            for each in trace.delegations:
                below |= {each.id} if each.parent in below else set()
            opening = f"{record.node} was stopped at its limit of {task.calls} model calls and may not have finished."
            task.answer = report_changes(opening, [call for call in trace.tool_calls if call.delegation in below])
        super()._close(task, record)
        callers_inbox = (task.parent and task.parent.inbox) or self._entry.inbox
        callers_inbox.remark(self._episode.world.now, f"{record.node} gave its answer.")

    def _limit(self, node: str) -> int:
        settings = self._roster.topology.agents.get(node)
        return (settings and settings.max_calls) or CALLS_FOR_A_DELEGATION
