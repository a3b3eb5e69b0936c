"""`mode: sync`: the caller waits for the answer."""

from agent2agent.edges.kind import EdgeKind
from are_core.base.dates import format_date
from are_core.episode.context import AgentContext
from are_core.trace.trace import Delegation


class SyncEdge(EdgeKind):
    description = "Returns its answer when it has finished."

    def on_start(self, delegation: Delegation, caller: AgentContext) -> str:
        caller.suspend(wakes_when=lambda: delegation.end_time is not None)
        return f"[{format_date(caller.episode.world.now)}] {delegation.answer}"

    def on_answer(self, delegation: Delegation, caller: AgentContext) -> None:
        """The scheduler wakes the caller."""
