"""Who is in a team, what each one has, and who may delegate to whom."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    field_serializer,
    field_validator,
    model_validator,
)

from agent2agent.edges import EDGE_KINDS
from agent2agent.edges.kind import EdgeKind
from are_core.base.agent_names import agent_label, is_named
from are_core.base.config_files import Misplaced, Settings
from are_core.base.graphs import nx
from are_core.errors import shorten, unknown
from are_core.models.settings import ModelSettings

MAX_NODES = 200
NO_ORCHESTRATOR = "none"
"""Stands for our own delegation where an orchestrator is named."""
_DEPTH_WITH_CYCLES = 4


def _require_identifier(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", name):
        raise ValueError(
            "a node's name becomes part of a tool's name. "
            "Use up to 40 letters, digits and underscores, starting with a letter"
        )
    return name


def _require_edge_kind(mode: str) -> str:
    if mode not in EDGE_KINDS:
        raise ValueError(f"should be {' or '.join(map(repr, EDGE_KINDS))}, got {shorten(mode)!r}")
    return mode


def _split_names(names: Any) -> Any:
    """GraphML has no lists, and people write a single name without brackets."""
    return re.findall(r"[^\s,\[\]\"']+", names) if isinstance(names, str) else names


LowerCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
EdgeMode = Annotated[str, LowerCase, AfterValidator(_require_edge_kind)]
OrchestratorName = Annotated[
    str | None, LowerCase, AfterValidator(lambda name: None if name == NO_ORCHESTRATOR else name)
]
_Names = Annotated[list[str], BeforeValidator(_split_names)]


class Node(ModelSettings):
    """One agent. docs/teams.md describes each setting."""

    # Only a topology that names an orchestrator may leave it out.
    framework: str | Callable[..., Any] = "react"
    options: dict[str, JsonValue] = Field(default_factory=dict)
    model: str | None = Field(default=None, min_length=1)
    apps: _Names = Field(default_factory=list)
    tools: _Names = Field(default_factory=list)
    instructions: str = ""
    description: str = ""
    memory: Annotated[Literal["fresh", "kept"], LowerCase] = "fresh"
    max_calls: int | None = Field(default=None, ge=1)
    notifications: _Names | None = None

    @property
    def framework_label(self) -> str:
        """What its agent is called in files and results."""
        return agent_label(self.framework)

    @field_validator("framework", mode="before")
    @classmethod
    def _name_in_any_letter_case(cls, agent: Any) -> Any:
        if not isinstance(agent, str) and not callable(agent):
            raise ValueError("should be an adapter's name, FILE.py:FACTORY, module:factory, cmd:COMMAND or a2a:URL")
        if isinstance(agent, str):
            return agent.strip().lower() if is_named(agent) else agent.strip()
        return agent

    @field_serializer("framework", when_used="json")
    def _as_label(self, _agent: object) -> str:
        return self.framework_label


class Edge(Settings):
    """Permission to delegate."""

    caller: str = Field(alias="from")
    callee: str = Field(alias="to")
    mode: EdgeMode = "sync"


class Topology(Settings):
    """A team, in the form of a topology file."""

    version: Literal[1] = 1
    entry: str
    orchestrator: OrchestratorName = None
    orchestrator_options: dict[str, JsonValue] = Field(default_factory=dict)
    max_depth: int | None = Field(default=None, ge=1, le=MAX_NODES)
    agents: dict[Annotated[str, AfterValidator(_require_identifier)], Node] = Field(min_length=1, max_length=MAX_NODES)
    edges: Annotated[list[Edge], BeforeValidator(lambda edges: [] if edges is None else edges)] = Field(
        default_factory=list
    )

    @cached_property
    def graph(self) -> "nx.DiGraph[str]":
        """The nodes and edges, with each edge's `mode`. Do not change it; `to_graph` gives a copy."""
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(self.agents)
        graph.add_edges_from((edge.caller, edge.callee, {"mode": edge.mode}) for edge in self.edges)
        return graph

    @cached_property
    def depth_limit(self) -> int:
        """How long a chain of delegations may be. By default this binds only where the edges form a cycle."""
        if self.max_depth is not None:
            return self.max_depth
        if nx.is_directed_acyclic_graph(self.graph):
            return len(self.agents)
        return max(_DEPTH_WITH_CYCLES, *self._distances().values())

    def edge_kind(self, caller: str, callee: str) -> EdgeKind:
        return EDGE_KINDS[self.graph.edges[caller, callee]["mode"]]

    def edge_kinds_from(self, caller: str) -> list[EdgeKind]:
        """List the kinds that a node's outgoing edges have, each once."""
        modes = {edge["mode"] for edge in self.graph.succ[caller].values()}
        return [kind for mode, kind in EDGE_KINDS.items() if mode in modes]

    def run_by(self, orchestrator: str | None) -> "Topology":
        """Return the same team under another orchestrator, without the options of the present one."""
        options = self.orchestrator_options if orchestrator == self.orchestrator else {}
        return self.model_copy(update={"orchestrator": orchestrator, "orchestrator_options": options})

    def to_graph(self) -> "nx.DiGraph[str]":
        """Return the topology as a graph whose attributes are the file's settings."""
        graph = self.graph.copy()
        graph.graph.update(self.model_dump(include={"entry", "max_depth"}, exclude_none=True))
        if "orchestrator" in self.model_fields_set:
            graph.graph["orchestrator"] = self.orchestrator or NO_ORCHESTRATOR
        if self.orchestrator_options:
            graph.graph["orchestrator_options"] = self.orchestrator_options
        for name, node in self.agents.items():
            graph.nodes[name].update(node.model_dump(exclude_unset=True))
        return graph

    def to_settings(self) -> dict[str, Any]:
        """Return the topology as a file would hold it."""
        return {"version": self.version} | self.model_dump(mode="json", by_alias=True, exclude_unset=True)

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        for name, node in self.agents.items():
            if "framework" not in node.model_fields_set and "orchestrator" not in self.model_fields_set:
                raise Misplaced(["agents", name, "framework"], "is required")
        if self.orchestrator_options and self.orchestrator is None:
            raise Misplaced(["orchestrator_options"], "has no effect without an orchestrator. Name one")
        self._check_names()
        distances = self._distances()
        for name in self.agents:
            if name not in distances:
                raise Misplaced(["agents", name], f"no edges lead here from the entry, {self.entry!r}. Add one")
            if distances[name] > self.depth_limit:
                raise Misplaced(["agents", name], f"is {distances[name]} edges from the entry. Raise max_depth to that")
        return self

    def _check_names(self) -> None:
        by_lower_case: dict[str, str] = {}
        for name in self.agents:
            if by_lower_case.setdefault(name.lower(), name) != name:
                raise Misplaced(["agents", name], f"differs only in letter case from {by_lower_case[name.lower()]!r}")
        if self.entry not in self.agents:
            raise Misplaced(["entry"], unknown("node", self.entry, self.agents))
        pairs = set()
        for position, edge in enumerate(self.edges):
            for key, name in (("from", edge.caller), ("to", edge.callee)):
                if name not in self.agents:
                    raise Misplaced(["edges", position, key], unknown("node", name, self.agents))
            if (edge.caller, edge.callee) in pairs:
                raise Misplaced(["edges", position], f"the edge from {edge.caller} to {edge.callee} is given twice")
            pairs.add((edge.caller, edge.callee))

    def _distances(self) -> dict[str, int]:
        return dict(nx.single_source_shortest_path_length(self.graph, self.entry))
