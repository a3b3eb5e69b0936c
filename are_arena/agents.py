"""For the function that builds your own agent."""

from adapters.custom.declaration import agent_factory

__all__ = ["agent_factory"]
