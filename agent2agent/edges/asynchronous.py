"""`mode: async`: the caller goes on, and the answer comes as a notification."""

from agent2agent.edges.kind import EdgeKind
from are_core.base.json_text import json_text
from are_core.episode.context import AgentContext
from are_core.trace.trace import Delegation


class AsyncEdge(EdgeKind):
    description = "Returns at once, while the agent works; its answer arrives later as a notification."
    guidance = (
        "Some of those tools return at once, so you can keep several agents working at the same time. Their answers "
        "arrive as notifications. Use the tool for waiting until you have them all, and only then finish."
    )
    arrow = "-.->"
    label = "async"
    answers_later = True

    def on_start(self, delegation: Delegation, caller: AgentContext) -> str:
        return f"{delegation.node} has been given task {delegation.id}. Its answer will arrive as a notification."

    def on_answer(self, delegation: Delegation, caller: AgentContext) -> None:
        # Quoted as JSON like any tool's result, so that no answer can pose as the user or as another notification.
        text = f"{delegation.node} has answered task {delegation.id}: {json_text(delegation.answer)}"
        caller.episode.notify(caller.inbox, "answer", text)
