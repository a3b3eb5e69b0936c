"""The contestants of a run: single agents, teams, and agents with some apps replaced by sub-agents."""

from collections.abc import Callable, Sequence
from operator import not_
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, InstanceOf, JsonValue, field_serializer, field_validator

from adapters.frameworks import BUILT_IN_TEAMS
from adapters.registry import runs_foreign_code
from agent2agent.expressible import require_expressible
from agent2agent.loading import LoadedTopology, from_settings
from agent2agent.model_assignment import node_models
from agent2agent.presets import app_experts
from agent2agent.topology import NO_ORCHESTRATOR, Node, Topology
from are_core.base.config_files import Misplaced, Origin
from are_core.base.redaction import without_secrets
from are_core.episode.settings import EpisodeSettings
from are_core.errors import InputError, unknown
from are_core.models.provider import ModelSpec
from are_core.trace.trace import MAIN_NODE

CONDITIONS = ("agent2agent", "noise")
"""The capabilities of the full protocol that are ways to play a scenario, not kinds of scenario."""


def check_orchestrator(team: LoadedTopology) -> None:
    """Raise `InputError` if a team names an orchestrator that is unknown, or that cannot express its graph."""
    if (name := team.topology.orchestrator) is None:
        return
    if name not in BUILT_IN_TEAMS:
        raise team.origin.error(["orchestrator"], unknown("orchestrator", name, [*BUILT_IN_TEAMS, NO_ORCHESTRATOR]))
    try:
        require_expressible(team.topology, BUILT_IN_TEAMS[name].coordination, BUILT_IN_TEAMS[name].reserved_names)
    except Misplaced as error:
        raise team.origin.error(error.place, str(error)) from None


class AppExperts(BaseModel):
    """Gaia2's Agent2Agent mode: this share of the apps is replaced by sub-agents. None means as the main agent."""

    model_config = ConfigDict(frozen=True)

    a2a: float = Field(ge=0, le=1)
    agent: str | None = None
    model: str | None = None
    api_base: str | None = None
    model_settings: dict[str, JsonValue] = Field(default_factory=dict, exclude_if=not_)

    @field_serializer("model_settings")
    def _storable(self, settings: dict[str, JsonValue]) -> Any:
        return without_secrets(settings)


class Arm(BaseModel):
    """One contestant.

    Attributes:
        agent: An adapter's name, or what a team is called.
        model: The run's model, which a team's nodes may override.
        model_for: The model for each name that its agents may ask for. A scripted `model` plays them all.
        shares_budget: Whether a sub-agent may use all the calls that its team has left, unless its node has a limit.
        options: The framework's own options.
        instructions: Added to the briefing.
        factors: Its level on each axis of the experiment's grid, such as `agent`, `model`, `noise`, `time` or
            `planner.model`. These are the differences between arms that the user has declared.
        code_digest: Of the user's agents and script, so that a run is not resumed with others.
        code_files: A digest of each file of code that its agents run. None if there is none, or none was recorded.
        code_paths: The same, by where the files are now.
        factory: The user's function, if the agent was given as one.
        adapter: An agent that must play in this very process, such as the server of `are serve`.
    """

    model_config = ConfigDict(frozen=True)

    name: str
    agent: str
    model: ModelSpec
    settings: EpisodeSettings = EpisodeSettings()
    options: dict[str, JsonValue] = Field(default_factory=dict)
    instructions: str = ""
    factors: dict[str, str] = Field(default_factory=dict)
    model_for: dict[str, ModelSpec] = Field(default_factory=dict, exclude_if=not_)
    shares_budget: bool = Field(default=False, exclude_if=not_)
    team: InstanceOf[LoadedTopology] | None = None
    experts: AppExperts | None = None
    code_digest: str | None = None
    code_files: dict[str, str] | None = Field(default=None, exclude_if=lambda files: files is None)
    code_paths: dict[Path, str] = Field(default_factory=dict, exclude=True)
    factory: Callable[..., Any] | None = Field(default=None, exclude=True)
    adapter: Callable[..., Any] | None = Field(default=None, exclude=True)

    @property
    def runs_foreign_code(self) -> bool:
        """Whether it needs a process of its own, which can be killed."""
        return self.adapter is None and any(runs_foreign_code(node.framework) for node in self.nodes.values())

    @property
    def nodes(self) -> dict[str, Node]:
        """Each kind of agent that it may have, by name."""
        topology = self._any_topology()
        return topology.agents if topology else {MAIN_NODE: self._main_node}

    @property
    def frameworks(self) -> list[str]:
        """What its agents are called."""
        if self.team and self.team.topology.orchestrator:
            return [self.team.topology.orchestrator]
        return list(dict.fromkeys(node.framework_label for node in self.nodes.values()))

    @property
    def models(self) -> list[ModelSpec]:
        """The models that it may call, the entry's among them. Raises `InputError`."""
        topology = self._any_topology()
        named = () if self.model.is_scripted else self.model_for.values()
        try:
            return [*(node_models(topology, self.model).values() if topology else [self.model]), *named]
        except Misplaced as error:
            raise (
                self.team.origin.error(error.place, str(error)) if self.team else InputError(f"--a2a-model: {error}.")
            ) from None

    def topology(self, drawn_apps: Sequence[str]) -> Topology | None:
        """Return the team that plays, given the apps drawn for an episode; None for a single agent."""
        team = self._team(drawn_apps)
        if team is None or not self.shares_budget:
            return team
        calls = self.settings.limits.team_model_calls
        agents = {
            name: node.model_copy(update={"max_calls": node.max_calls or calls}) for name, node in team.agents.items()
        }
        return team.model_copy(update={"agents": agents})

    def _team(self, drawn_apps: Sequence[str]) -> Topology | None:
        if self.experts is None or not drawn_apps:
            return self.team.topology if self.team else None
        own = self.experts.model_dump(include={"model", "api_base"}, exclude_none=True) | self.experts.model_settings
        main = self._main_node
        agent = (
            {"framework": self.experts.agent}
            if self.experts.agent
            else main.model_dump(include={"framework", "options"})
        )
        return app_experts(main, Node(**agent, **own), drawn_apps)

    def under(self, capability: str) -> "Arm":
        """Return the arm as it plays a capability."""
        if capability == "noise":
            return self.model_copy(update={"settings": self.settings.model_copy(update={"noise": "medium"})})
        if capability == "agent2agent":
            experts = (self.experts or AppExperts(a2a=1)).model_copy(update={"a2a": 1.0})
            return self.model_copy(update={"experts": experts})
        return self

    @property
    def _main_node(self) -> Node:
        return Node(framework=self.factory or self.agent, options=self.options, instructions=self.instructions)

    def _any_topology(self) -> Topology | None:
        return self.topology(drawn_apps=["Files"])

    @field_validator("team", mode="before")
    @classmethod
    def _from_file(cls, team: Any) -> Any:
        if isinstance(team, dict):
            team = from_settings(team, Origin("the run's topology"))
        if isinstance(team, LoadedTopology):
            check_orchestrator(team)
        return team

    @field_serializer("team")
    def _as_file(self, team: LoadedTopology | None) -> dict[str, Any] | None:
        return team.topology.to_settings() if team else None
