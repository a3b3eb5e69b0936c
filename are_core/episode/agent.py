"""The one contract between the world and any agent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from are_core.episode.context import AgentContext
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import BoundTool, Toolbox
from are_core.models.provider import Provider
from are_core.scripted.handoffs import HandoffRouter
from are_core.scripted.provider import ScriptedProvider


class Agent(Protocol):
    """Something that answers a message with text and remembers the conversation."""

    def respond(self, message: str, /) -> str:
        """Work on a message and return the final answer, which may be empty."""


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
        provider = self.provider
        if isinstance(provider, ScriptedProvider):
            provider = HandoffRouter(provider, context, {each.tool.name for each in self.tools})
        context.is_being_built = True
        agent = self.adapter(Toolbox(context, self.tools), Gateway(context, provider), self.instructions)
        context.is_being_built = False
        return agent
