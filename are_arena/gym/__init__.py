"""Scenarios as a Gymnasium environment. docs/gymnasium.md is the guide."""

from are_core.base.extras import require_extra

require_extra("gym", "gymnasium", "are_arena.gym")

import gymnasium  # noqa: E402 - after the check that says how to install it

from are_arena.gym.environment import ScenarioEnv, UnscoredEpisode  # noqa: E402

__all__ = ["ScenarioEnv", "UnscoredEpisode"]

gymnasium.register("AreArena-v1", entry_point=f"{__name__}:ScenarioEnv")
