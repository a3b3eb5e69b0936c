"""Ready-made topologies."""

import math
from collections.abc import Container, Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, model_validator

from agent2agent.topology import EdgeMode, LowerCase, Node, OrchestratorName, Topology
from are_core.apps import ESSENTIAL_APPS
from are_core.base.config_files import Misplaced, Settings
from are_core.base.seeds import Seed
from are_core.scenario.scenario import Scenario
from are_core.trace.trace import MAIN_NODE

_PLANNER = "planner"
_DOMAINS = {
    "communication": ["Emails", "Messages", "Chats", "Contacts"],
    "organisation": ["Calendar", "Files"],
    "services": ["Shopping", "Cabs", "RentAFlat", "City"],
}


class Preset(Settings):
    """A planner without apps, over executors.

    Under `planner_over_executors` each group of apps has one executor. Under `hierarchy` each group has a lead, and
    each of its apps an executor.

    Attributes:
        groups: Apps by the name of their group.
        mode: Of every edge.
    """

    version: Literal[1] = 1
    preset: Annotated[Literal["planner_over_executors", "hierarchy"], LowerCase]
    orchestrator: OrchestratorName = None
    orchestrator_options: dict[str, JsonValue] = Field(default_factory=dict)
    planner: Node = Node()
    lead: Node | None = None
    executor: Node = Node()
    groups: dict[str, list[str]] = Field(default_factory=lambda: _DOMAINS, min_length=1)
    mode: EdgeMode = "sync"

    def expand(self) -> dict[str, Any]:
        """Return the settings of the topology that this stands for. Raises `ValueError`."""
        is_hierarchy = self.preset == "hierarchy"
        if self.lead is not None and not is_hierarchy:
            raise ValueError("only the preset hierarchy has leads")
        children: list[tuple[str, str, dict[str, Any]]] = []
        for group, apps in self.groups.items():
            if is_hierarchy:
                children.append((group, _PLANNER, _settings(self.lead or self.planner)))
                children += [(app, group, _settings(self.executor, [app])) for app in apps]
            else:
                children.append((group, _PLANNER, _settings(self.executor, apps)))
        agents = {_PLANNER: _settings(self.planner)}
        for name, _caller, settings in children:
            if name == _PLANNER or agents.get(name, settings) != settings:
                raise ValueError(f"{name!r} would name two different nodes. Rename the group")
            agents[name] = settings
        edges = [{"from": caller, "to": name, "mode": self.mode} for name, caller, _ in children]
        orchestration = self.model_dump(include={"orchestrator", "orchestrator_options"}, exclude_unset=True)
        return {"entry": _PLANNER, **orchestration, "agents": agents, "edges": edges}

    @model_validator(mode="after")
    def _has_frameworks(self) -> Self:
        for role in () if "orchestrator" in self.model_fields_set else ("planner", "lead", "executor"):
            if (node := getattr(self, role)) is not None and "framework" not in node.model_fields_set:
                raise Misplaced([role, "framework"] if role in self.model_fields_set else [role], "is required")
        return self


def draw_apps(scenario: Scenario, seed: Seed, ratio: float, offered: Container[str]) -> list[str]:
    """Draw, among the apps on offer, those that Gaia2's Agent2Agent mode replaces.

    The draw depends on the seed alone, so it is the same in every arm, and a higher ratio only adds to it.
    """
    eligible = [
        app.name
        for app in scenario.apps.values()
        if app.name in offered
        and app.kind not in ESSENTIAL_APPS
        and any(spec.for_agent for spec in app.kind.tools.values())
    ]
    count = math.floor(round(len(eligible) * ratio, 9))
    drawn = sorted(eligible, key=lambda name: seed.digest("a2a", name))[:count]
    return [name for name in eligible if name in drawn]


def app_experts(main: Node, expert: Node, apps: Sequence[str]) -> Topology:
    """Return Gaia2's Agent2Agent topology: each of these apps is replaced by a sub-agent of the same name."""
    agents: Mapping[str, Any] = {MAIN_NODE: _settings(main)} | {app: _settings(expert, [app]) for app in apps}
    edges = [{"from": MAIN_NODE, "to": app} for app in apps]
    return Topology.model_validate({"entry": MAIN_NODE, "agents": agents, "edges": edges})


def _settings(node: Node, apps: Sequence[str] = ()) -> dict[str, Any]:
    return node.model_dump(exclude_unset=True) | ({"apps": [*node.apps, *apps]} if apps else {})
