"""The one contract between the world and any agent."""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass
from typing import Protocol

from are_core.episode.context import AgentContext
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import BoundTool, Toolbox
from are_core.models.provider import Provider


class Agent(Protocol):
    """Something that answers a message with text and remembers the conversation."""

    def respond(self, message: str, /) -> str | Awaitable[str]:
        """Work on a message and return the final answer, which may be empty. It may be `async def`."""


class Adapter(Protocol):
    """Builds a fresh agent for an episode."""

    def __call__(self, tools: Toolbox, model: Gateway, instructions: str, /) -> Agent:
        """Return an agent that acts only through `tools` and thinks only through `model`."""


@dataclass(frozen=True)
class Role:
    """All that makes up one agent."""

    adapter: Adapter
    provider: Provider
    tools: Sequence[BoundTool]
    instructions: str

    def build_agent(self, context: AgentContext) -> Agent:
        with context.being_built():
            return self.adapter(Toolbox(context, self.tools), Gateway(context, self.provider), self.instructions)
