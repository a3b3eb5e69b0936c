"""Who is in a team, what each one has, and who may delegate to whom."""

import re
from collections.abc import Callable
from functools import cached_property
from operator import not_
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
from agent2agent.routes import Routes
from are_core.base.agent_names import agent_label, is_named
from are_core.base.config_files import Misplaced, Settings
from are_core.base.graphs import nx
from are_core.errors import shorten, unknown
from are_core.models.settings import ModelSettings
from are_core.trace.trace import SharedContext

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
EdgeContext = Annotated[SharedContext | None, LowerCase]
OrchestratorName = Annotated[
    str | None, LowerCase, AfterValidator(lambda name: None if name == NO_ORCHESTRATOR else name)
]
Copies = Annotated[int, Field(ge=2, le=25)]
Rounds = Annotated[int, Field(ge=0, le=10)]
Combination = Annotated[Literal["vote", "caller"], LowerCase]
_Names = Annotated[list[str], BeforeValidator(_split_names)]


class Panel(Settings):
    """Copies of a node that can only read. They answer each task separately, and may then debate for some rounds."""

    copies: Copies = 3
    rounds: Rounds = 0
    combine: Combination = "vote"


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
    panel: Panel | None = Field(default=None, exclude_if=not_)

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

    @field_validator("panel", mode="before")
    @classmethod
    def _number_of_copies(cls, panel: Any) -> Any:
        if isinstance(panel, bool) or not isinstance(panel, int | float | dict | Panel | None):
            raise ValueError("should be a number of copies, or a block with copies, rounds and combine")
        return {"copies": panel} if isinstance(panel, int | float) else panel

    @field_serializer("framework", when_used="json")
    def _as_label(self, _agent: object) -> str:
        return self.framework_label


class Edge(Settings):
    """A way from one node to another. Its mode says what goes along it."""

    caller: str = Field(alias="from")
    callee: str = Field(alias="to")
    mode: EdgeMode = "sync"
    context: EdgeContext = Field(default=None, exclude_if=not_)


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
    board: _Names = Field(default_factory=list, exclude_if=not_)

    @cached_property
    def graph(self) -> "nx.DiGraph[str]":
        """The nodes and edges, with each edge's settings. Do not change it; `to_graph` gives a copy."""
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(self.agents)
        for edge in self.edges:
            graph.add_edge(edge.caller, edge.callee, **edge.model_dump(include={"mode", "context"}))
        return graph

    @cached_property
    def routes(self) -> Routes:
        return Routes(self.graph, self.entry)

    @property
    def executors(self) -> list[str]:
        """The nodes that pass no work on, or where all do, all but the entry. A mere reviewer is none."""
        workers = [name for name in self.agents if not self.routes.only_reviews(name)]
        leaves = [name for name in workers if not self.routes.work.out_degree(name)]
        return leaves or [name for name in workers if name != self.entry]

    @cached_property
    def depth_limit(self) -> int:
        """How long a chain of delegations may be. By default this binds only where the edges form a cycle."""
        if self.max_depth is not None:
            return self.max_depth
        if nx.is_directed_acyclic_graph(self.routes.tasks):
            return len(self.agents)
        return max(_DEPTH_WITH_CYCLES, *self.routes.depths.values())

    def edge_kind(self, caller: str, callee: str) -> EdgeKind:
        return EDGE_KINDS[self.graph.edges[caller, callee]["mode"]]

    def context_of(self, caller: str, callee: str) -> SharedContext:
        given: SharedContext | None = self.graph.edges[caller, callee].get("context")
        return given or self.edge_kind(caller, callee).context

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
        graph.graph.update(self.model_dump(include={"entry", "max_depth", "board"}, exclude_none=True))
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
        self._check_reach()
        self._check_edges()
        self._check_nodes()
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
        for position, name in enumerate(self.board):
            if name not in self.agents:
                raise Misplaced(["board", position], unknown("node", name, self.agents))
            if name in self.board[:position]:
                raise Misplaced(["board", position], f"{name} is given twice")

    def _check_reach(self) -> None:
        depths, reached = self.routes.depths, {self.entry, *nx.descendants(self.graph, self.entry)}
        for name in self.agents:
            if name not in reached:
                raise Misplaced(["agents", name], f"no edges lead here from the entry, {self.entry!r}. Add one")
            if depths.get(name, 0) > self.depth_limit:
                raise Misplaced(["agents", name], f"is {depths[name]} edges from the entry. Raise max_depth to that")

    def _check_edges(self) -> None:
        for position, edge in enumerate(self.edges):
            caller, callee, passes = edge.caller, edge.callee, EDGE_KINDS[edge.mode].passes
            problem = None
            if self.agents[caller].panel and caller != self.entry:
                problem = f"{caller} is a panel, whose copies can only read, so no edge can start there"
            elif self.agents[callee].panel and passes != "task":
                problem = f"{callee} is a panel, which only answers tasks. Use mode sync or async"
            elif self.routes.only_reviews(caller):
                problem = f"{caller} only reviews, so no edge can start there. A review goes from writer to reviewer"
            elif passes == "conversation" and caller == callee:
                problem = "an agent cannot hand off to itself"
            elif passes == "conversation" and caller not in self.routes.peers:
                problem = f"{caller} cannot hand off, since no handoffs lead there from the entry, {self.entry!r}"
            if problem:
                raise Misplaced(["edges", position], problem)

    def _check_nodes(self) -> None:
        """Refuse the settings that a node's place in the team would leave without effect."""
        for name, node in self.agents.items():
            place, has_tasks = ["agents", name], self.routes.tasks.pred[name] or self.routes.reviews.pred[name]
            if node.panel and name == self.entry:
                raise Misplaced([*place, "panel"], "the entry must be able to write. Give it an edge to a panel")
            if node.panel and node.memory == "kept":
                raise Misplaced([*place, "memory"], "a panel's copies start each task anew. Leave memory out")
            if node.notifications and (node.panel or self.routes.only_reviews(name)):
                raise Misplaced([*place, "notifications"], "panels and reviewers get none. Leave notifications out")
            if name != self.entry and not has_tasks and node.memory == "fresh" and "memory" in node.model_fields_set:
                raise Misplaced([*place, "memory"], "a node remembers what was handed to it before. Leave memory out")
