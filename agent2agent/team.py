"""Playing an episode with a team: setting up the nodes and running their delegations."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from agent2agent.blame import find_blame
from agent2agent.instructions import DELEGATION_SIGNATURE, delegation_tool, report_changes, write_instructions
from agent2agent.roster import Roster
from agent2agent.topology import Topology
from are_core.base.dates import format_date
from are_core.base.json_text import encodable
from are_core.episode.agent import Adapter, Agent, Role
from are_core.episode.app_tools import app_tools
from are_core.episode.context import AgentContext
from are_core.episode.episode import Episode
from are_core.episode.notifications import Inbox
from are_core.episode.play import play, respond, start_agent
from are_core.episode.toolbox import BoundTool
from are_core.errors import ToolError
from are_core.models.provider import ModelSpec, ProviderFactory
from are_core.scenario.scenario import AppTool
from are_core.trace.trace import Delegation, TeamNode, TeamRecord, ToolCall, Trace

CALLS_FOR_A_DELEGATION = 50


@dataclass
class _Member:
    """A node in its part as a sub-agent.

    Attributes:
        backlog: Its notifications from while it had no task.
        working: Its agents that are on a task now.
        open_tasks: Its unfinished delegations, oldest first.
        kept: The one agent that does all its tasks, if its memory is kept.
    """

    backlog: Inbox
    working: list[AgentContext] = field(default_factory=list)
    open_tasks: list[Delegation] = field(default_factory=list)
    kept: tuple[AgentContext, Agent] | None = None


class Team:
    """One episode's team. Each delegation runs in a thread of its own, which the scheduler resumes like any agent."""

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
        self._delegations = episode.trace.delegations
        self._members = {name: _Member(Inbox(name)) for name in topology.agents}
        self._providers = {name: open_model(spec) for name, spec in models.items()}
        self._entry = entry_context(episode, topology)

    def play(self) -> Trace:
        """Run the episode and return the finished trace."""
        self._episode.audience = self._audience
        self._episode.trace.team = team_record(self._roster, self._models)
        trace = play(self._entry, self._role(self._entry))
        trace.blame = find_blame(trace, self._episode.scenario)
        return trace

    def _role(self, context: AgentContext) -> Role:
        node, serves_user = context.node, context is self._entry
        tools = [self._app_tools[tool] for tool in self._roster.tools[node] if serves_user or not tool.speaks_to_user]
        level = self._episode.settings.notifications
        tools += [
            BoundTool(delegation_tool(self._roster, node, callee, level), partial(self._delegate, callee))
            for callee in self._topology.graph.successors(node)
        ]
        return Role(
            self._adapters[node],
            self._providers[node],
            tools,
            write_instructions(self._roster, node, level, serves_user=serves_user),
        )

    def _audience(self, tool: AppTool) -> Iterator[Inbox]:
        if tool.speaks_to_agent:
            yield self._entry.inbox
            return
        for node, member in self._members.items():
            if tool.app in self._roster.notifying_apps[node]:
                yield from [context.inbox for context in member.working]
                if node == self._entry.node:
                    yield self._entry.inbox
                elif not member.working:
                    yield member.backlog

    def _delegate(self, node: str, caller: AgentContext, call: ToolCall) -> str | None:
        task = DELEGATION_SIGNATURE.bind(call.arguments, strict=True)["task"]
        depth = 1 if caller.delegation is None else self._delegations[caller.delegation].depth + 1
        if depth > self._topology.depth_limit:
            raise ToolError(
                f"tasks cannot be passed on more than {self._topology.depth_limit} times. Do without {node}."
            )
        if self._keeps_memory(node) and self._would_wait_for_itself(caller, node):
            raise ToolError(
                f"{node} is busy with a task that is waiting for you. Tell your caller what you need instead."
            )
        delegation = Delegation(
            id=len(self._delegations),
            parent=caller.delegation,
            call=call.sequence,
            caller=caller.node,
            node=node,
            depth=depth,
            mode=self._topology.graph.edges[caller.node, node]["mode"],
            task=task,
        )
        self._delegations.append(delegation)
        self._members[node].open_tasks.append(delegation)
        start_agent(self._episode, node, lambda: self._carry_out(delegation, caller))
        shown = self._topology.edge_kind(caller.node, node).on_start(delegation, caller)
        call.result = shown if delegation.answer is None else delegation.answer
        return shown

    def _carry_out(self, delegation: Delegation, caller: AgentContext) -> None:
        node, member = delegation.node, self._members[delegation.node]
        if self._keeps_memory(node):
            self._episode.scheduler.suspend(node, wakes_when=lambda: member.open_tasks[0] is delegation)
        context, agent = member.kept or self._build_sub_agent(delegation)
        member.kept = (context, agent) if self._keeps_memory(node) else None
        context.start_task(delegation.id)
        delegation.start_time = self._episode.world.now

        member.working.append(context)
        member.backlog.pass_on(context.inbox)
        delegation.answer = self._answer(delegation, context, agent)
        context.finish_task()
        member.working.remove(context)

        delegation.outcome, delegation.end_time = "capped" if context.is_capped else "answered", self._episode.world.now
        member.open_tasks.remove(delegation)
        self._topology.edge_kind(caller.node, node).on_answer(delegation, caller)

    def _build_sub_agent(self, delegation: Delegation) -> tuple[AgentContext, Agent]:
        max_calls = self._topology.agents[delegation.node].max_calls or CALLS_FOR_A_DELEGATION
        context = AgentContext(self._episode, delegation.node, max_calls, delegation.id)
        return context, self._role(context).build_agent(context)

    def _answer(self, delegation: Delegation, context: AgentContext, agent: Agent) -> str:
        """Let the agent work until it has answered and nothing that it set going is still running."""

        def is_settled() -> bool:
            return all(child.end_time is not None for child in self._children(delegation))

        task = f"[{format_date(self._episode.world.now)}] Task from {delegation.caller}:\n{delegation.task}"
        try:
            answer = respond(context, agent, "\n\n".join(filter(None, [context.inbox.take(), task])))
            while not is_settled() or context.inbox.has_any("answer"):
                context.sleep_until_notified()
                answer = respond(context, agent, context.inbox.take())
        except Exception:
            # Frameworks wrap what a model call raises, so the context is asked what happened.
            if not context.is_capped:
                raise
        if context.is_capped:
            context.suspend(wakes_when=is_settled)
            opening = (
                f"{context.node} was stopped at its limit of {context.max_calls} model calls and may not have finished."
            )
        elif not answer.strip():
            opening = f"{context.node} gave no answer."
        else:
            return str(encodable(answer))
        below = {each.id for each in self._subtree(delegation)}
        return report_changes(opening, [call for call in self._episode.trace.tool_calls if call.delegation in below])

    def _keeps_memory(self, node: str) -> bool:
        return self._topology.agents[node].memory == "kept"

    def _children(self, delegation: Delegation) -> list[Delegation]:
        return [each for each in self._delegations[delegation.id :] if each.parent == delegation.id]

    def _subtree(self, delegation: Delegation) -> list[Delegation]:
        return [delegation, *(below for child in self._children(delegation) for below in self._subtree(child))]

    def _would_wait_for_itself(self, caller: AgentContext, node: str) -> bool:
        """Tell whether queueing behind a node's open tasks would deadlock, because one of them needs the caller's."""
        awaited = list(self._members[node].open_tasks)
        for task in awaited:
            queue = self._members[task.node].open_tasks
            ahead = queue[: queue.index(task)] if self._keeps_memory(task.node) else []
            awaited += [
                each for each in (*self._children(task), *ahead) if each.end_time is None and each not in awaited
            ]
        return any(task.id == caller.delegation for task in awaited)


def entry_context(episode: Episode, topology: Topology) -> AgentContext:
    """Return the state of the node that serves the user. Its own limit of calls can only lower the run's."""
    limit = episode.settings.limits.model_calls
    return AgentContext(episode, topology.entry, min(topology.agents[topology.entry].max_calls or limit, limit))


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
