"""Whose mistake a team's failure was, read from its trace with no model. The verifier itself knows nothing of teams."""

from agent2agent.blame.diagnosis import find_blame

__all__ = ["find_blame"]
