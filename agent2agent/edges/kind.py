"""What a kind of edge decides."""

from typing import Literal

from are_core.base.dates import format_date
from are_core.episode.context import AgentContext
from are_core.trace.trace import Delegation, SharedContext

Passed = Literal["task", "conversation", "write"]


class EdgeKind:
    """How a caller is told of an edge, and what happens to it when it uses one. By default it waits for the answer.

    Attributes:
        passes: What goes along it: a task, the conversation with the user, or a write that needs approval.
        context: What the callee sees if the edge does not say.
        description: The last sentence of the description of the edge's tool.
        guidance: A paragraph for the instructions of a node that has such an edge.
        arrow: The edge in Mermaid's syntax.
        label: What a drawing writes on it.
        answers_later: Whether the caller goes on without the answer, and so needs the tool for waiting.
    """

    passes: Passed = "task"
    context: SharedContext = "task"
    description = ""
    guidance = ""
    arrow = "-->"
    label = ""
    answers_later = False

    def on_start(self, delegation: Delegation, caller: AgentContext) -> str:
        """Run in the caller's thread once a task has been given. Returns what the caller is shown."""
        caller.suspend(wakes_when=lambda: delegation.end_time is not None)
        return f"[{format_date(caller.episode.world.now)}] {delegation.answer}"

    def on_answer(self, delegation: Delegation, caller: AgentContext) -> None:
        """Run in the sub-agent's thread once it has answered. The scheduler wakes a caller that waits."""
