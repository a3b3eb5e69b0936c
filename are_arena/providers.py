"""Opening the models that an episode's agents call: real ones, or scripted ones that know every framework."""

from functools import partial

from adapters.frameworks import BUILT_IN_TEAMS, DIALECTS
from agent2agent.topology import Topology
from are_core.episode.episode import Episode
from are_core.episode.providers import Wrapper, open_real_model
from are_core.models.provider import ModelSpec, Provider
from are_core.scripted.provider import ScriptedProvider
from are_core.scripted.steps import scripted_steps
from are_core.servers.habits import ServerHabits


class Providers:
    """The `ProviderFactory` of one episode, played by a single agent or by a team."""

    def __init__(
        self,
        episode: Episode,
        topology: Topology | None = None,
        habits: ServerHabits | None = None,
        wrap: Wrapper = lambda model: model,
    ) -> None:
        self._episode = episode
        self._topology = topology
        self._habits = habits or ServerHabits()
        self._wrap = wrap
        self._teams: dict[str, Provider] = {}

    def __call__(self, spec: ModelSpec) -> Provider:
        if not spec.is_scripted:
            return self._wrap(open_real_model(spec, self._episode, self._habits))
        # Under an orchestrator even doing nothing takes a way through the team, to the member that answers.
        if self._topology is None or (spec.name == "idle" and self._topology.orchestrator is None):
            return ScriptedProvider(spec, scripted_steps(spec, self._episode), self._episode, DIALECTS)
        if spec.name not in self._teams:
            self._teams[spec.name] = self._for_team(spec, self._topology)
        return self._teams[spec.name]

    def _for_team(self, spec: ModelSpec, topology: Topology) -> Provider:
        # A run without teams starts sooner without these.
        from agent2agent.scripted_orchestration import OrchestratedRouter
        from agent2agent.scripted_team import ScriptedTeam

        if topology.orchestrator is None:
            return ScriptedTeam(spec, self._episode, topology, DIALECTS)
        coordination = BUILT_IN_TEAMS[topology.orchestrator].coordination
        router = partial(OrchestratedRouter, episode=self._episode, topology=topology, coordination=coordination)
        steps = scripted_steps(spec, self._episode, together=True)
        return ScriptedProvider(spec, steps, self._episode, DIALECTS, router=router)


def open_provider(spec: ModelSpec, episode: Episode) -> Provider:
    """Return the model of an episode's only agent."""
    return Providers(episode)(spec)
