"""One scripted model playing a whole team: each call is passed down the edges to a node that has the tool."""

import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from agent2agent.instructions import delegation_tool_name
from agent2agent.roster import Roster
from agent2agent.topology import Topology
from are_core.base.graphs import nx
from are_core.base.json_text import json_text
from are_core.episode.episode import Episode
from are_core.models.provider import Completion, ModelRequest, ModelSpec
from are_core.scripted.dialect import Dialect
from are_core.scripted.provider import ScriptedProvider
from are_core.scripted.script import Entry, Step
from are_core.scripted.steps import scripted_steps


class ScriptedTeam:
    """The provider of every node. The entry draws the steps, and a delegation carries its sub-agent's steps."""

    def __init__(self, spec: ModelSpec, episode: Episode, topology: Topology, dialects: Sequence[Dialect]) -> None:
        self.spec = spec
        self._episode = episode
        self._roster = Roster(topology, episode.scenario, episode.apps)
        self._graph = topology.graph
        self._dialects = dialects
        self._players: dict[tuple[str, int | str | None], ScriptedProvider] = {}
        self._tasks: dict[tuple[str, int | str | None], int | None] = {}
        # By the caller's delegation, the tool and the task.
        self._assigned: defaultdict[tuple[int | None, str | None, str], deque[list[Step]]] = defaultdict(deque)

    def complete(self, request: ModelRequest) -> Completion:
        """Answer with the next step of the agent that asks. One with kept memory goes from task to task."""
        is_kept = request.delegation is not None and self._roster.topology.agents[request.node].memory == "kept"
        agent = (request.node, "kept" if is_kept else request.delegation)
        self._tasks[agent] = request.delegation
        if agent not in self._players:
            self._players[agent] = self._player(request.node, lambda: self._tasks[agent])
        return self._players[agent].complete(request)

    def _player(self, node: str, current_task: Callable[[], int | None]) -> ScriptedProvider:
        serves_user = current_task() is None
        if serves_user:
            # A step for each call would spend so long on delegating that timed actions came late.
            steps = self._routed(node, None, scripted_steps(self.spec, self._episode, together=len(self._graph) > 1))
        else:
            steps = self._sub_agent_steps(current_task)
        tools = [tool.name for tool in self._roster.tools[node] if serves_user or not tool.speaks_to_user]
        tools += map(delegation_tool_name, self._graph.successors(node))
        return ScriptedProvider(self.spec, steps, self._episode, self._dialects, tools)

    def _sub_agent_steps(self, current_task: Callable[[], int | None]) -> Iterator[Step]:
        while (task_id := current_task()) is not None:
            task = self._episode.trace.delegations[task_id]
            assigned = self._assigned[task.parent, delegation_tool_name(task.node), task.task]
            steps = self._routed(task.node, task_id, assigned.popleft() if assigned else [])
            while current_task() == task_id:
                yield next(steps, [Entry(text="Done.")])

    def _routed(self, node: str, task_id: int | None, steps: Iterable[Step]) -> Iterator[Step]:
        for step in steps:
            reply: Step = []
            is_passing_on = False
            for hop, grouped in itertools.groupby(step, key=lambda entry: self._next_hop(node, entry)):
                entries = list(grouped)
                if hop is None and is_passing_on and any(entry.tool for entry in entries):
                    # A node's own call must not overtake the ones written before it.
                    yield from self._send(task_id, reply, awaits_answers=True)
                    reply, is_passing_on = [], False
                reply += entries if hop is None else [_delegation_to(hop, entries)]
                is_passing_on |= hop is not None and self._roster.topology.edge_kind(node, hop).answers_later
            yield from self._send(task_id, reply, awaits_answers=is_passing_on)

    def _send(self, task_id: int | None, reply: Step, *, awaits_answers: bool) -> Iterator[Step]:
        for entry in reply:
            if isinstance(task := (entry.args or {}).get("task"), str):
                self._assigned[task_id, entry.tool, task].append(entry.steps)
        delegations = self._episode.trace.delegations
        earlier = len(delegations)
        yield reply
        own = [each for each in delegations[earlier:] if each.parent == task_id]
        while awaits_answers and any(each.end_time is None for each in own):
            scenario = self._episode.scenario
            yield [Entry(tool=scenario.wait_tool.name, args={"timeout": int(scenario.duration)})]

    def _next_hop(self, node: str, entry: Entry) -> str | None:
        """Return the neighbour on the shortest way to the tool; None if the node has it, or if nobody in reach does."""
        paths = nx.single_source_shortest_path(self._graph, node)
        ways = [paths[owner] for owner in self._roster.owners(entry.tool or "") if owner in paths]
        shortest = min(ways, key=len, default=[node])
        return shortest[1] if len(shortest) > 1 else None


def _delegation_to(node: str, calls: Step) -> Entry:
    listed = json_text([call.model_dump(include={"tool", "args", "raw_args"}, exclude_none=True) for call in calls])
    return Entry(tool=delegation_tool_name(node), args={"task": f"Have these calls made: {listed}"}, steps=[calls])
