"""Teams as networkx graphs: load one, start from a preset, draw it. Pass a graph to `evaluate` as its `agent`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import networkx as nx

from agent2agent import loading, mermaid
from are_core.base.config_files import Origin

__all__ = ["hierarchy", "load_topology", "planner_over_executors", "preset", "to_mermaid"]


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
    return preset(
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
    return preset(
        "hierarchy", planner=planner, lead=lead, executor=executor, groups=groups, mode=mode, orchestrator=orchestrator
    )


def to_mermaid(graph: "nx.DiGraph[str]") -> str:
    """Draw a team as the source of a Mermaid flowchart. Raises `InputError`."""
    return mermaid.draw(loading.load_topology(graph).topology)


def preset(shape: "str | nx.Graph[Any]", /, **settings: Any) -> "nx.DiGraph[str]":
    """Return a preset by its name, with the settings that its file would have. Raises `InputError`.

    In place of a name, any networkx graph can be given. Its first node becomes the `planner`, and each of the others
    the `executor` of one group of apps.
    """
    own_graph = shape if isinstance(shape, nx.Graph) else None
    name = str(shape if own_graph is None else own_graph.name or "graph")
    given = {key: value for key, value in settings.items() if value is not None}
    given["preset"] = shape if own_graph is None else "star"
    graph = loading.from_settings(given, Origin(name), own_graph).topology.to_graph()
    graph.name = name
    return graph
