"""Seating an arm's agent or team in an episode."""

from collections.abc import Callable
from functools import partial

from adapters.registry import load_adapter
from agent2agent.casting import node_models
from agent2agent.presets import draw_apps
from agent2agent.team import Team
from are_arena.planning.arms import Arm
from are_core.episode.episode import Episode
from are_core.episode.play import play_alone
from are_core.episode.providers import open_provider
from are_core.trace import Trace


def seat_arm(arm: Arm, episode: Episode) -> Callable[[], Trace]:
    """Load the arm's adapters and open its models, which can take seconds. Returns what plays the episode."""
    if arm.experts and arm.experts.a2a:
        episode.trace.a2a_apps = draw_apps(episode.scenario, episode.world.seed, arm.experts.a2a, episode.apps)
    if topology := arm.topology(episode.trace.a2a_apps or ()):
        return Team(episode, topology, node_models(topology, arm.model), load_adapter).play
    adapter = arm.adapter or load_adapter(arm.factory or arm.agent, arm.options)
    return partial(play_alone, episode, adapter, open_provider(arm.model, episode), arm.instructions)
