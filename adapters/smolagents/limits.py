"""Telling when smolagents' own limit has ended a run."""

import smolagents
from smolagents.utils import AgentMaxStepsError


def limit_reached(agent: smolagents.MultiStepAgent) -> str | None:
    """Return a sentence that names the setting, if the agent's latest run used up its steps."""
    if any(isinstance(getattr(step, "error", None), AgentMaxStepsError) for step in agent.memory.steps[-1:]):
        return f"smolagents ended the turn at its own limit, max_steps={agent.max_steps}: raise the agent's max_steps."
    return None
