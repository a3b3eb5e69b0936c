"""Ready-made topologies."""

import math
from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from itertools import chain
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, JsonValue, model_validator

from agent2agent.topology import (
    Combination,
    Copies,
    EdgeContext,
    EdgeMode,
    LowerCase,
    Node,
    OrchestratorName,
    Rounds,
    Topology,
)
from are_core.apps import ESSENTIAL_APPS
from are_core.base.config_files import Misplaced, Settings
from are_core.base.graphs import nx
from are_core.base.seeds import Seed
from are_core.errors import unknown
from are_core.models.settings import ModelSettings
from are_core.scenario.scenario import Scenario
from are_core.trace.trace import MAIN_NODE, REVIEW_MODE

_PLANNER, _AGENT, _REVIEWER, _PANEL = "planner", "agent", "reviewer", "panel"
_DOMAINS = {
    "communication": ["Emails", "Messages", "Chats", "Contacts"],
    "organisation": ["Calendar", "Files"],
    "services": ["Shopping", "Cabs", "RentAFlat", "City"],
}
_SHAPES: dict[str, Callable[[int], "nx.Graph[int]"]] = {
    "planner_over_executors": lambda size: nx.star_graph(size - 1),
    "star": lambda size: nx.star_graph(size - 1),
    "chain": lambda size: nx.path_graph(size),
    "tree": lambda size: nx.full_rary_tree(2, size),
    "complete": lambda size: nx.complete_graph(size),
}
_OVER_GROUPS = ("planner", "executor", "groups", "mode", "reviewer")
_WITH_A_PANEL = ("agent", "panelist", "groups", "mode", "copies", "rounds", "combine", "reviewer")
_KEYS = dict.fromkeys(_SHAPES, _OVER_GROUPS) | {
    "hierarchy": ("lead", *_OVER_GROUPS),
    "peers": ("agent", "groups", "reviewer"),
    "reviewed": ("agent", "reviewer"),
    "vote": _WITH_A_PANEL,
    "debate": _WITH_A_PANEL,
}
"""The keys that each preset takes, besides those that all do."""
_ROUNDS_OF_A_DEBATE = 2

_Agents = dict[str, dict[str, Any]]
_Edges = list[dict[str, Any]]


def _require_preset(name: str) -> str:
    if name not in _KEYS:
        raise ValueError(unknown("preset", name, _KEYS))
    return name


class Preset(Settings):
    """A team that is described by its roles. docs/teams.md describes each preset.

    Attributes:
        groups: Apps by the name of their group.
        mode, context: Of every edge. The edges to a reviewer take the context only in `reviewed`, which has no others.
        reviewer: Reviews every node that has apps to write to.
        board: Whether all nodes share a board.
    """

    version: Literal[1] = 1
    preset: Annotated[str, LowerCase, AfterValidator(_require_preset)]
    orchestrator: OrchestratorName = None
    orchestrator_options: dict[str, JsonValue] = Field(default_factory=dict)
    planner: Node = Node()
    lead: Node | None = None
    executor: Node = Node()
    agent: Node = Node()
    panelist: Node | None = None
    reviewer: Node | None = None
    groups: dict[str, list[str]] = Field(default_factory=lambda: _DOMAINS, min_length=1)
    mode: EdgeMode = "sync"
    context: EdgeContext = None
    board: bool = False
    copies: Copies = 3
    rounds: Rounds | None = None
    combine: Combination = "vote"

    def expand(self, shape: "nx.Graph[Any] | None" = None) -> dict[str, Any]:
        """Return the settings of the topology that this stands for. Raises `ValueError`.

        Args:
            shape: Replaces the graph of a planner and its executors.
        """
        agents, edges = self._team(shape)
        entry = next(iter(agents))
        if self.reviewer or self.preset == "reviewed":
            writers = [
                name for name, node in agents.items() if name == entry or self.mode == "handoff" or _may_write(node)
            ]
            _add(agents, _REVIEWER, _settings(self.reviewer or _stand_in(self.agent)))
            context = self.context if self.preset == "reviewed" else None
            edges += [_edge(name, _REVIEWER, REVIEW_MODE, context) for name in writers]
        orchestration = self.model_dump(include={"orchestrator", "orchestrator_options"}, exclude_unset=True)
        board = {"board": list(agents)} if self.board else {}
        return {"entry": entry, **orchestration, "agents": agents, "edges": edges, **board}

    def _team(self, shape: "nx.Graph[Any] | None") -> tuple[_Agents, _Edges]:
        """Return the nodes, with the entry first, and the edges between them."""
        if self.preset == "reviewed":
            return {_AGENT: _settings(self.agent)}, []
        if self.preset in ("vote", "debate"):
            return self._with_a_panel()
        if self.preset == "peers":
            peers = {group: _settings(self.agent, apps) for group, apps in self.groups.items()}
            return peers, self._edges(nx.complete_graph(len(peers)), list(peers), "handoff")
        agents = {_PLANNER: _settings(self.planner)}
        if self.preset == "hierarchy":
            pairs = []
            for group, apps in self.groups.items():
                _add(agents, group, _settings(self.lead or self.planner))
                pairs += [(_PLANNER, group), *((group, app) for app in apps)]
                for app in apps:
                    _add(agents, app, _settings(self.executor, [app]))
            pairs += [(callee, caller) for caller, callee in pairs if self.mode == "handoff"]
            return agents, [_edge(*pair, self.mode, self.context) for pair in pairs]
        for group, apps in self.groups.items():
            _add(agents, group, _settings(self.executor, apps))
        return agents, self._edges(
            _SHAPES[self.preset](len(agents)) if shape is None else shape, list(agents), self.mode
        )

    def _with_a_panel(self) -> tuple[_Agents, _Edges]:
        """The panel takes every app's reads, so the agent cannot do without it."""
        rounds = (_ROUNDS_OF_A_DEBATE if self.preset == "debate" else 0) if self.rounds is None else self.rounds
        panelist = _settings(self.panelist or _stand_in(self.agent), [*chain(*self.groups.values())])
        panelist["panel"] = {"copies": self.copies, "rounds": rounds, "combine": self.combine} | (
            panelist.get("panel") or {}
        )
        return {_AGENT: _settings(self.agent), _PANEL: panelist}, [_edge(_AGENT, _PANEL, self.mode, self.context)]

    def _edges(self, shape: "nx.Graph[Any]", names: Sequence[str], mode: str) -> _Edges:
        """Give a graph's nodes these names. In an undirected one, no task goes back towards the first node."""
        if len(shape) != len(names):
            raise ValueError(f"the graph has {len(shape)} nodes, and needs {len(names)}: {', '.join(names)}")
        graph = nx.relabel_nodes(nx.DiGraph(shape), dict(zip(shape, names, strict=True)))
        depths = defaultdict(int, nx.single_source_shortest_path_length(graph, names[0]))
        keeps_all = shape.is_directed() or mode == "handoff"
        pairs = (pair for pair in graph.edges if keeps_all or depths[pair[0]] <= depths[pair[1]])
        return [_edge(caller, callee, mode, self.context) for caller, callee in pairs]

    @model_validator(mode="after")
    def _fits_its_preset(self) -> Self:
        keys = _KEYS[self.preset]
        if self.lead is not None and "lead" not in keys:
            raise Misplaced(["preset"], "only the preset hierarchy has leads")
        for key in dict.fromkeys(chain(*_KEYS.values())):
            if key in self.model_fields_set and key not in keys and getattr(self, key) is not None:
                raise Misplaced([key], f"the preset {self.preset} has no {key}. It takes {', '.join(keys)}")
        if self.mode == REVIEW_MODE:
            raise Misplaced(["mode"], "no work would reach the other nodes. To have writes reviewed, add a reviewer")
        if self.mode == "handoff" and "panelist" in keys:
            raise Misplaced(["mode"], "a panel only answers tasks. Use sync or async")
        for role in () if "orchestrator" in self.model_fields_set else keys:
            if isinstance(node := getattr(self, role), Node) and "framework" not in node.model_fields_set:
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


def _stand_in(node: Node) -> Node:
    """Return a node with another's framework and model, for a role that the file leaves out."""
    return Node(
        **node.model_dump(include={"framework", "options", *ModelSettings.model_fields, "model"}, exclude_unset=True)
    )


def _may_write(node: Mapping[str, Any]) -> bool:
    return bool(node.get("apps") or node.get("tools")) and not node.get("panel")


def _add(agents: _Agents, name: str, settings: dict[str, Any]) -> None:
    if name == _PLANNER or agents.setdefault(name, settings) != settings:
        raise ValueError(f"{name!r} would name two different nodes. Rename the group")


def _edge(caller: str, callee: str, mode: str, context: str | None) -> dict[str, Any]:
    return {"from": caller, "to": callee, "mode": mode} | ({"context": context} if context else {})
