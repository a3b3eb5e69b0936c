"""One scripted model playing a whole team: each call is passed down the edges to a node that has the tool."""

import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from agent2agent.board import READ_BOARD, WRITE_BOARD
from agent2agent.instructions import delegation_tool_name, handoff_tool_name
from agent2agent.roster import Roster, part_in
from agent2agent.topology import Topology
from are_core.apps.system import SystemApp
from are_core.base.graphs import nx
from are_core.base.json_text import json_text
from are_core.episode.episode import Episode
from are_core.models.provider import Completion, ModelRequest, ModelSpec
from are_core.scripted.dialect import Dialect
from are_core.scripted.provider import ScriptedProvider
from are_core.scripted.script import Entry, Step
from are_core.scripted.steps import scripted_steps
from are_core.trace.trace import PANEL_MODE, REVIEW_MODE, Delegation


class ScriptedTeam:
    """The provider of every node. Whoever serves the user draws the steps, and a task carries its sub-agent's."""

    def __init__(self, spec: ModelSpec, episode: Episode, topology: Topology, dialects: Sequence[Dialect]) -> None:
        self.spec = spec
        self._is_oracle = spec.name == "oracle"
        self._episode = episode
        self._topology = topology
        self._routes = topology.routes
        self._roster = Roster(topology, episode.scenario, episode.apps)
        self._dialects = dialects
        self._players: dict[tuple[str, int | str | None], ScriptedProvider] = {}
        self._tasks: dict[tuple[str, int | str | None], int | None] = {}
        # By the caller's delegation, the tool and its arguments.
        self._assigned: defaultdict[tuple[int | None, str | None, str], deque[list[Step]]] = defaultdict(deque)
        self._of_panels: dict[int, list[Step]] = {}
        self._with_user = self._steps_with_user()

    def complete(self, request: ModelRequest) -> Completion:
        """Answer with the next step of the agent that asks. One with kept memory goes from task to task."""
        part = part_in(self._episode.trace, request.delegation)
        is_kept = part != "peer" and self._topology.agents[request.node].memory == "kept"
        agent = (request.node, part if is_kept else request.delegation)
        self._tasks[agent] = request.delegation
        if agent not in self._players:
            steps = self._with_user if part == "peer" else self._sub_agent_steps(lambda: self._tasks[agent])
            tools = [tool.name for tool in self._roster.tools_as(request.node, part)]
            if part != "reviewer":
                tools += map(delegation_tool_name, self._routes.tasks.successors(request.node))
            if part == "peer":
                tools += map(handoff_tool_name, self._routes.handoffs.successors(request.node))
            self._players[agent] = ScriptedProvider(self.spec, steps, self._episode, self._dialects, tools)
        return self._players[agent].complete(request)

    def _steps_with_user(self) -> Iterator[Step]:
        """Play the steps through whichever peer holds the conversation, handing it off when a call needs that."""
        # A step for each call would spend so long on delegating that timed actions came late.
        steps = scripted_steps(self.spec, self._episode, together=len(self._topology.agents) > 1)
        for step in itertools.chain(self._roll_call() if self._is_oracle else (), steps):
            while step:
                handoffs = self._episode.trace.handoffs
                node = handoffs[-1].node if handoffs else self._topology.entry
                hops = [self._next_hop(node, None, entry) for entry in step]
                cut = next((at for at, hop in enumerate(hops) if hop in self._routes.handoffs[node]), len(step))
                if cut == len(step) or any(entry.tool for entry in step[:cut]):
                    yield from self._routed(node, None, [step[:cut]])
                    step = step[cut:]
                else:
                    note = {"task": f"The next step needs {step[cut].tool}."}
                    yield [Entry(tool=handoff_tool_name(str(hops[cut])), args=note)]

    def _roll_call(self) -> Iterator[Step]:
        """The oracle has nothing to look up or to share, so it would never use the board or a node that only reads."""
        step = [
            Entry(tool=delegation_tool_name(name), args={"task": "Say whether you are ready."})
            for name in self._topology.agents
            if self._only_reads(name)
        ]
        if self._can_reach(WRITE_BOARD):
            step = [Entry(tool=WRITE_BOARD, args={"text": "Work has begun."}), Entry(tool=READ_BOARD), *step]
        if step:
            yield step

    def _only_reads(self, node: str) -> bool:
        """Tell whether a node takes tasks, and has apps behind it in which it can change nothing."""
        team = (node, *nx.descendants(self._routes.tasks, node))
        tools = [tool for each in team for tool in self._roster.tools[each] if tool.kind is not SystemApp]
        is_reader = self._topology.agents[node].panel is not None or bool(tools)
        return is_reader and self._can_reach(delegation_tool_name(node)) and not any(tool.spec.writes for tool in tools)

    def _can_reach(self, tool: str) -> bool:
        """Tell whether a tool can be used without a handoff from which there is no way back to the entry."""
        routes, entry = self._routes, self._topology.entry
        returning = routes.peers & {entry, *nx.ancestors(routes.handoffs, entry)}
        return any(nx.has_path(routes.tasks, peer, owner) for peer in returning for owner in self._owners(tool))

    def _sub_agent_steps(self, current_task: Callable[[], int | None]) -> Iterator[Step]:
        while (task_id := current_task()) is not None:
            task = self._episode.trace.delegations[task_id]
            steps = self._routed(task.node, task_id, self._steps_of(task))
            while current_task() == task_id:
                yield next(steps, [Entry(text="APPROVE" if task.mode == REVIEW_MODE else "Done.")])

    def _steps_of(self, task: Delegation) -> list[Step]:
        """Return the steps of the call that led to a task. All copies play a panel's, and then keep to its answer."""
        trace = self._episode.trace
        if task.mode == PANEL_MODE and task.parent is not None:
            if task.parent not in self._of_panels:
                self._of_panels[task.parent] = self._steps_of(trace.delegations[task.parent])
            steps = self._of_panels[task.parent]
            return [step for step in steps if not task.round or not any(entry.tool for entry in step)]
        if task.mode == REVIEW_MODE:
            write = next(call.arguments for call in reversed(trace.tool_calls) if call.sequence == task.call)
            assigned = self._assigned[task.parent, write["tool"], json_text(write["arguments"])]
        else:
            assigned = self._assigned[task.parent, delegation_tool_name(task.node), json_text({"task": task.task})]
        return assigned.popleft() if assigned else []

    def _routed(self, node: str, task_id: int | None, steps: Iterable[Step]) -> Iterator[Step]:
        for step in steps:
            reply: Step = []
            is_passing_on = False
            for hop, grouped in itertools.groupby(step, key=lambda entry: self._next_hop(node, task_id, entry)):
                entries = list(grouped)
                if hop is None and is_passing_on and any(entry.tool for entry in entries):
                    # A node's own call must not overtake the ones written before it.
                    yield from self._send(task_id, reply, awaits_answers=True)
                    reply, is_passing_on = [], False
                reply += entries if hop is None else [_delegation_to(hop, entries)]
                is_passing_on |= hop is not None and self._topology.edge_kind(node, hop).answers_later
            yield from self._send(task_id, reply, awaits_answers=is_passing_on)

    def _send(self, task_id: int | None, reply: Step, *, awaits_answers: bool) -> Iterator[Step]:
        for entry in reply:
            self._assigned[task_id, entry.tool, json_text(entry.args)].append(entry.steps)
        delegations = self._episode.trace.delegations
        earlier = len(delegations)
        yield reply
        own = [each for each in delegations[earlier:] if each.parent == task_id]
        while awaits_answers and any(each.end_time is None for each in own):
            scenario = self._episode.scenario
            yield [Entry(tool=scenario.wait_tool.name, args={"timeout": int(scenario.duration)})]

    def _next_hop(self, node: str, task_id: int | None, entry: Entry) -> str | None:
        """Return the neighbour on the shortest way to the tool; None if the node has it, or if nobody in reach does."""
        part = part_in(self._episode.trace, task_id)
        paths = {} if part == "reviewer" else self._routes.paths(node, serves_user=part == "peer")
        shortest = min((paths[each] for each in self._owners(entry.tool or "") if each in paths), key=len, default=[])
        return shortest[1] if len(shortest) > 1 else None

    def _owners(self, tool: str) -> list[str]:
        topology = self._topology
        if tool in (READ_BOARD, WRITE_BOARD):
            return [name for name in topology.board if tool == READ_BOARD or not topology.agents[name].panel]
        for name, node in topology.agents.items():
            if (node.panel or self._is_oracle) and tool == delegation_tool_name(name):
                return list(self._routes.tasks.predecessors(name))
        return self._roster.owners(tool)


def _delegation_to(node: str, calls: Step) -> Entry:
    listed = json_text([call.model_dump(include={"tool", "args", "raw_args"}, exclude_none=True) for call in calls])
    return Entry(tool=delegation_tool_name(node), args={"task": f"Have these calls made: {listed}"}, steps=[calls])
