"""The one contract between the world and any agent."""

from typing import Protocol

from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox


class Agent(Protocol):
    """Something that answers a message with text and remembers the conversation."""

    def respond(self, message: str, /) -> str:
        """Work on a message and return the final answer, which may be empty."""


class Adapter(Protocol):
    """Builds a fresh agent for an episode."""

    def __call__(self, tools: Toolbox, model: Gateway, instructions: str, /) -> Agent:
        """Return an agent that acts only through `tools` and thinks only through `model`."""
