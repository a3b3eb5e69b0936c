"""For the function that builds your own agent."""

from adapters.own.frameworks import agent_factory

__all__ = ["agent_factory"]
