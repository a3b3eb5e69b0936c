"""Whose mistake a team's failure was, read from its trace with no model. The verifier itself knows nothing of teams."""

from are_core.scenario.scenario import Scenario
from are_core.trace.blame import Blame
from are_core.trace.trace import Trace

__all__ = ["find_blame"]


def find_blame(trace: Trace, scenario: Scenario) -> Blame | None:
    """Say at which agent a team's episode first went wrong. None for a single agent, or if no verdict rejects it."""
    if trace.team is None or trace.verdict is None or trace.verdict.failure is None:
        return None
    from agent2agent.blame.diagnosis import diagnose  # Only a team that has failed needs the rest of the package.

    return diagnose(trace, scenario, trace.verdict.failure)
