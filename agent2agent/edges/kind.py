"""What a kind of edge decides."""

from abc import ABC, abstractmethod

from are_core.episode.context import AgentContext
from are_core.trace.trace import Delegation


class EdgeKind(ABC):
    """How a caller is told of an edge, and what happens to it when it uses one.

    Attributes:
        description: The last sentence of the delegation tool's description.
        guidance: A paragraph for the instructions of a node that has such an edge.
        arrow: The edge in Mermaid's syntax.
        answers_later: Whether the caller goes on without the answer, and so needs the tool for waiting.
    """

    description: str
    guidance = ""
    arrow = "-->"
    answers_later = False

    @abstractmethod
    def on_start(self, delegation: Delegation, caller: AgentContext) -> str:
        """Run in the caller's thread once the task has been given. Returns the result of its tool call."""

    @abstractmethod
    def on_answer(self, delegation: Delegation, caller: AgentContext) -> None:
        """Run in the sub-agent's thread once it has answered."""
