"""The contestants of a run: single agents, teams, and agents with some apps replaced by sub-agents."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import networkx as nx
from pydantic import BaseModel, ConfigDict, Field, InstanceOf, JsonValue, field_serializer, field_validator

from agent2agent.casting import node_models
from agent2agent.loading import TOPOLOGY_SUFFIXES, LoadedTopology, from_settings, load_topology
from agent2agent.presets import app_experts
from agent2agent.topology import Node, Topology
from are_core.config_files import Misplaced, Origin
from are_core.episode.settings import EpisodeSettings
from are_core.errors import InputError
from are_core.models.provider import ModelSpec

AgentChoice: TypeAlias = "str | os.PathLike[str] | nx.DiGraph[str]"


class AppExperts(BaseModel):
    """Gaia2's Agent2Agent mode: this share of the apps is replaced by sub-agents. None means as the main agent."""

    model_config = ConfigDict(frozen=True)

    a2a: float = Field(ge=0, le=1)
    agent: str | None = None
    model: str | None = None
    api_base: str | None = None


class Arm(BaseModel):
    """One contestant.

    Attributes:
        agent: An adapter's name, or what a team is called.
        model: The run's model, which a team's nodes may override.
        options: The framework's own options.
        instructions: Added to the briefing.
        factors: Its level on each axis of the experiment's grid, such as `agent`, `model`, `noise`, `time` or
            `planner.model`. These are the differences between arms that the user has declared.
    """

    model_config = ConfigDict(frozen=True)

    name: str
    agent: str
    model: ModelSpec
    settings: EpisodeSettings = EpisodeSettings()
    options: dict[str, JsonValue] = Field(default_factory=dict)
    instructions: str = ""
    factors: dict[str, str] = Field(default_factory=dict)
    team: InstanceOf[LoadedTopology] | None = None
    experts: AppExperts | None = None

    @property
    def frameworks(self) -> list[str]:
        """The adapters that it needs."""
        topology = self._any_topology()
        return list(dict.fromkeys(node.framework for node in topology.agents.values())) if topology else [self.agent]

    @property
    def models(self) -> list[ModelSpec]:
        """The models that it may call, the entry's among them. Raises `InputError`."""
        topology = self._any_topology()
        try:
            return list(node_models(topology, self.model).values()) if topology else [self.model]
        except Misplaced as error:
            raise (
                self.team.origin.error(error.place, str(error)) if self.team else InputError(f"--a2a-model: {error}.")
            ) from None

    def topology(self, drawn_apps: Sequence[str]) -> Topology | None:
        """Return the team that plays, given the apps drawn for an episode; None for a single agent."""
        if self.experts is None or not drawn_apps:
            return self.team.topology if self.team else None
        own = self.experts.model_dump(include={"model", "api_base"}, exclude_none=True)
        return app_experts(
            Node(framework=self.agent), Node(framework=self.experts.agent or self.agent, **own), drawn_apps
        )

    def under(self, capability: str) -> "Arm":
        """Return the arm as it plays a capability: the full protocol has two that are conditions, not scenarios."""
        if capability == "noise":
            return self.model_copy(update={"settings": self.settings.model_copy(update={"noise": "medium"})})
        if capability == "agent2agent":
            experts = (self.experts or AppExperts(a2a=1)).model_copy(update={"a2a": 1.0})
            return self.model_copy(update={"experts": experts})
        return self

    def _any_topology(self) -> Topology | None:
        return self.topology(drawn_apps=["Files"])

    @field_validator("team", mode="before")
    @classmethod
    def _from_file(cls, team: Any) -> Any:
        return from_settings(team, Origin("the run's topology")) if isinstance(team, dict) else team

    @field_serializer("team")
    def _as_file(self, team: LoadedTopology | None) -> dict[str, Any] | None:
        return team.topology.to_settings() if team else None


@dataclass(frozen=True)
class _Contestant:
    label: str
    team: LoadedTopology | None = None


def build_arms(
    agents: Sequence[AgentChoice], models: Sequence[str], model_settings: dict[str, Any], experts: AppExperts | None
) -> list[Arm]:
    """Cross agents with models. Without any model, teams use their own and everything else the oracle."""
    contestants = list(map(_contestant, agents))
    if experts and (team := next((each for each in contestants if each.team), None)):
        raise InputError(f"--a2a builds a team around a single agent, and {team.label} is a team already.")
    arms = [
        Arm(
            name=each.label if len(models) <= 1 else f"{each.label}@{model}",
            agent=each.label,
            model=ModelSpec(name=model, **model_settings),
            team=each.team,
            experts=experts,
            factors={"agent": each.label, "model": model},
        )
        for each in contestants
        for model in models or [_default_model(each, contestants)]
    ]
    if (
        experts
        and experts.model
        and not ModelSpec(name=experts.model).is_scripted
        and any(arm.model.is_scripted for arm in arms)
    ):
        raise InputError("a scripted model plays the sub-agents too, so --a2a-model needs a real --model beside it.")
    return arms


def _contestant(agent: AgentChoice) -> _Contestant:
    if isinstance(agent, nx.Graph):
        return _Contestant(agent.name or "team", load_topology(agent))
    label = os.fspath(agent)
    is_file = label.lower().endswith(TOPOLOGY_SUFFIXES)
    return _Contestant(label, load_topology(Path(label).expanduser()) if is_file else None)


def _default_model(contestant: _Contestant, everyone: Sequence[_Contestant]) -> str:
    named = [node.model for each in everyone if each.team for node in each.team.topology.agents.values() if node.model]
    if all(ModelSpec(name=name).is_scripted for name in named):
        return "oracle"
    nodes = contestant.team.topology.agents if contestant.team else {}
    lacking = next((f"the node {name} of " for name, node in nodes.items() if not node.model), "")
    if contestant.team is None or lacking:
        raise InputError(
            f"{lacking}{contestant.label} has no model. Pass --model, or --model oracle to try it without a key."
        )
    return str(nodes[contestant.team.topology.entry].model)
