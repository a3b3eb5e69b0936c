"""For the code that builds your own agent."""

from adapters.accessors import episode_model, episode_tools
from adapters.custom.declaration import agent_factory

__all__ = ["agent_factory", "episode_model", "episode_tools"]
