"""Passing the conversation with the user from node to node."""

from collections import defaultdict
from collections.abc import Callable

from agent2agent.instructions import HANDOFF_SIGNATURE
from agent2agent.shared_context import gather, show
from agent2agent.topology import Topology
from are_core.base.json_text import json_text
from are_core.episode.agent import Role
from are_core.episode.context import AgentContext
from are_core.episode.episode import Episode
from are_core.episode.play import serve_user, start_agent
from are_core.errors import ToolError
from are_core.trace.trace import Handoff, Notification, ToolCall


class Peers:
    """The nodes that can serve the user. Each is one agent for the whole episode, and only one of them is awake.

    Attributes:
        holder: The one that has the conversation now.
    """

    def __init__(self, episode: Episode, topology: Topology, role_of: Callable[[AgentContext], Role]) -> None:
        self.holder = serving_context(episode, topology, topology.entry)
        self._episode = episode
        self._topology = topology
        self._role_of = role_of
        self._contexts = {topology.entry: self.holder}
        self._seen: defaultdict[str, set[int]] = defaultdict(set)

    def hand_off(self, node: str, caller: AgentContext, call: ToolCall) -> str:
        """Run the tool of a handoff edge."""
        note = HANDOFF_SIGNATURE.bind(call.arguments, strict=True)["task"]
        trace, now = self._episode.trace, self._episode.world.now
        if busy := next((each for each in trace.delegations if each.parent is None and each.end_time is None), None):
            raise ToolError(f"{busy.node} has not answered task {busy.id} yet. Wait for that, and then hand off.")
        context = self._topology.context_of(caller.node, node)
        background = show(gather(context, caller, call, self._topology.routes.peers, node), self._seen[node])
        self._seen[node].add(call.sequence)

        self.holder = self._contexts.get(node) or self._start(node)
        caller.hand_off(self.holder)
        opening = f"{caller.node} has handed you the conversation, with this note: {json_text(note)}"
        text = "\n\n".join(filter(None, [opening, background]))
        self.holder.inbox.put(Notification(sequence=call.sequence, time=now, node=node, kind="answer", text=text))

        own = (each for each in reversed(trace.model_calls) if (each.node, each.delegation) == (caller.node, None))
        decided = next((each.sequence for each in own), call.sequence)
        trace.handoffs.append(
            Handoff(call=decided, time=now, caller=caller.node, node=node, tool_call=call.sequence, context=context)
        )
        call.result = result = f"The conversation has passed to {node}."
        return result

    def _start(self, node: str) -> AgentContext:
        context = self._contexts[node] = serving_context(self._episode, self._topology, node)
        start_agent(self._episode, node, lambda: serve_user(context, self._role_of(context)))
        return context


def serving_context(episode: Episode, topology: Topology, node: str) -> AgentContext:
    """Return the state of a node that serves the user. Its own limit of calls can only lower the run's."""
    limit = episode.settings.limits.model_calls
    return AgentContext(episode, node, min(topology.agents[node].max_calls or limit, limit))
