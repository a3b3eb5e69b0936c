"""Teams as networkx graphs: load one, start from a preset, draw it. Pass a graph to `evaluate` as its `agent`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import networkx as nx

from agent2agent import loading, mermaid
from are_core.base.config_files import Origin

__all__ = ["hierarchy", "load_topology", "planner_over_executors", "to_mermaid"]


def load_topology(path: str | os.PathLike[str]) -> "nx.DiGraph[str]":
    """Read a YAML, JSON or GraphML topology. The graph's attributes are the file's settings. Raises `InputError`."""
    graph = loading.load_topology(Path(path)).topology.to_graph()
    graph.name = Path(path).stem
    return graph


def planner_over_executors(
    planner: Mapping[str, Any],
    executor: Mapping[str, Any],
    *,
    groups: Mapping[str, Sequence[str]] | None = None,
    mode: str = "sync",
    orchestrator: str | None = None,
) -> "nx.DiGraph[str]":
    """Return a planner over one executor for each group of apps. `planner` and `executor` are node settings."""
    return _preset(
        "planner_over_executors",
        planner=planner,
        executor=executor,
        groups=groups,
        mode=mode,
        orchestrator=orchestrator,
    )


def hierarchy(
    planner: Mapping[str, Any],
    executor: Mapping[str, Any],
    *,
    lead: Mapping[str, Any] | None = None,
    groups: Mapping[str, Sequence[str]] | None = None,
    mode: str = "sync",
    orchestrator: str | None = None,
) -> "nx.DiGraph[str]":
    """Return a planner over a lead for each group, over an executor for each app. `lead` defaults to `planner`."""
    return _preset(
        "hierarchy", planner=planner, lead=lead, executor=executor, groups=groups, mode=mode, orchestrator=orchestrator
    )


def to_mermaid(graph: "nx.DiGraph[str]") -> str:
    """Draw a team as the source of a Mermaid flowchart. Raises `InputError`."""
    return mermaid.draw(loading.load_topology(graph).topology)


def _preset(name: str, **settings: Any) -> "nx.DiGraph[str]":
    given = {"preset": name} | {key: value for key, value in settings.items() if value is not None}
    graph = loading.from_settings(given, Origin(name)).topology.to_graph()
    graph.name = name
    return graph
