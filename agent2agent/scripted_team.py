"""One scripted model playing a whole team: each call is passed down the edges to a node that has the tool."""

import itertools
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator

import networkx as nx

from agent2agent.instructions import delegation_tool_name
from agent2agent.roster import Roster
from are_core.base.json_text import json_text
from are_core.episode.context import AgentContext
from are_core.episode.episode import Episode
from are_core.episode.providers import scripted_steps
from are_core.models.provider import ModelSpec, Provider
from are_core.scripted.provider import ScriptedProvider, idle_steps
from are_core.scripted.script import Entry, Step


class ScriptedTeam:
    """The entry draws the steps, and every delegation carries the steps that its sub-agent is to play."""

    def __init__(self, episode: Episode, roster: Roster) -> None:
        self._episode = episode
        self._roster = roster
        self._graph = roster.topology.graph
        # By the caller's delegation, the tool and the task.
        self._assigned: defaultdict[tuple[int | None, str | None, str], deque[list[Step]]] = defaultdict(deque)

    def provider(self, context: AgentContext, spec: ModelSpec) -> Provider:
        """Return the model of the agent in a seat."""
        if spec.name == "idle":
            return ScriptedProvider(spec, idle_steps())
        if context.delegation is None:
            # A step for each call would spend so long on delegating that timed actions came late.
            together = len(self._graph) > 1
            steps = self._routed(context, scripted_steps(spec, self._episode, together=together))
        else:
            steps = self._sub_agent_steps(context)
        return ScriptedProvider(spec, steps, self._episode.noise.tool_names)

    def _sub_agent_steps(self, context: AgentContext) -> Iterator[Step]:
        """Play the steps of whichever task the seat has, since one with kept memory goes from task to task."""
        while context.delegation is not None:
            task = self._episode.trace.delegations[context.delegation]
            assigned = self._assigned[task.parent, delegation_tool_name(task.node), task.task]
            steps = self._routed(context, assigned.popleft() if assigned else [])
            while context.delegation == task.id:
                yield next(steps, [Entry(text="Done.")])

    def _routed(self, context: AgentContext, steps: Iterable[Step]) -> Iterator[Step]:
        for step in steps:
            reply: Step = []
            is_passing_on = False
            for hop, grouped in itertools.groupby(step, key=lambda entry: self._next_hop(context.node, entry)):
                entries = list(grouped)
                if hop is None and is_passing_on and any(entry.tool for entry in entries):
                    # A node's own call must not overtake the ones written before it.
                    yield from self._send(context, reply, awaits_answers=True)
                    reply, is_passing_on = [], False
                reply += entries if hop is None else [_delegation_to(hop, entries)]
                is_passing_on |= hop is not None and self._graph.edges[context.node, hop]["mode"] == "async"
            yield from self._send(context, reply, awaits_answers=is_passing_on)

    def _send(self, context: AgentContext, reply: Step, *, awaits_answers: bool) -> Iterator[Step]:
        for entry in reply:
            if isinstance(task := (entry.args or {}).get("task"), str):
                self._assigned[context.delegation, entry.tool, task].append(entry.steps)
        delegations = self._episode.trace.delegations
        earlier = len(delegations)
        yield reply
        own = [each for each in delegations[earlier:] if each.parent == context.delegation]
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
