"""Setting up a team for an episode: one of ours, or a framework's own."""

from collections.abc import Callable

from adapters.frameworks import BUILT_IN_TEAMS
from adapters.registry import load_adapter, load_orchestrator
from agent2agent.model_assignment import node_models
from agent2agent.orchestrated import OrchestratedTeam
from agent2agent.team import Team
from agent2agent.topology import Topology
from are_core.episode.episode import Episode
from are_core.models.provider import ModelSpec, ProviderFactory
from are_core.trace.trace import Trace


def set_up_team(
    episode: Episode, topology: Topology, model: ModelSpec, open_model: ProviderFactory
) -> Callable[[], Trace]:
    """Return what plays the episode."""
    models = node_models(topology, model)
    if name := topology.orchestrator:
        orchestrator = load_orchestrator(name, topology.orchestrator_options)
        coordination = BUILT_IN_TEAMS[name].coordination
        return OrchestratedTeam(episode, topology, models, orchestrator, coordination, open_model).play
    return Team(episode, topology, models, load_adapter, open_model).play
