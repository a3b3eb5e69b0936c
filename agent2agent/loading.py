"""Reading a topology from YAML, JSON, GraphML or a graph object."""

import io
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import orjson

from agent2agent.editor_attributes import is_editors, resembles_a_setting
from agent2agent.presets import Preset
from agent2agent.topology import Node, Topology
from are_core.apps import GAIA2_APPS
from are_core.apps.app import App
from are_core.apps.user_interface import AgentUserInterface
from are_core.base.agent_names import anchored, is_named
from are_core.base.config_files import MAX_CONFIG_BYTES, Origin, Place, read_config
from are_core.base.graphs import nx
from are_core.base.user_files import decode_text, read_document
from are_core.errors import shorten, suggest, unknown
from are_core.real_apps.mcp_app import McpApp

TOPOLOGY_SUFFIXES = (".yaml", ".yml", ".json", ".graphml")


@dataclass(frozen=True)
class LoadedTopology:
    """A sound graph, and where it came from. What it names is checked once the run's scenarios are known."""

    topology: Topology
    origin: Origin
    warnings: tuple[str, ...] = ()

    def anchored_at(self, folder: Path) -> "LoadedTopology":
        """Return the team with the paths of users' agents taken from a folder."""
        agents = {
            name: node.model_copy(update={"framework": anchored(node.framework, folder)})
            if isinstance(node.framework, str)
            else node
            for name, node in self.topology.agents.items()
        }
        return replace(self, topology=self.topology.model_copy(update={"agents": agents}))

    def check_names(self, frameworks: Collection[str], scenario_apps: Mapping[str, type[App[Any]]]) -> None:
        """Raise `InputError` for a framework, app or tool that is neither Gaia2's nor any scenario's."""
        kinds = {**GAIA2_APPS, **scenario_apps}
        apps = {name: kind for name, kind in kinds.items() if any(spec.for_agent for spec in kind.tools.values())}
        # Only a running server knows its tools.
        servers = {name: kind for name, kind in kinds.items() if issubclass(kind, McpApp)}
        apps |= servers
        tools = {
            f"{app}__{name}": kind for app, kind in apps.items() for name, spec in kind.tools.items() if spec.for_agent
        }
        for name, node in self.topology.agents.items():
            if is_named(node.framework) and node.framework_label not in map(str.lower, frameworks):
                raise self.origin.error(
                    ["agents", name, "framework"], unknown("framework", node.framework_label, frameworks)
                )
            for key, known in (("apps", apps), ("tools", tools), ("notifications", apps)):
                for position, listed in enumerate(getattr(node, key) or ()):
                    place: Place = ["agents", name, key, position]
                    kind = next((kind for each, kind in known.items() if each.lower() == listed.lower()), None)
                    if kind is None and key == "tools":
                        if listed.lower().rpartition("__")[0] in map(str.lower, servers):
                            continue
                        message = f"unknown tool {listed!r}.{suggest(listed, tools)} A tool is named App__function."
                        raise self.origin.error(place, message)
                    if kind is None:
                        raise self.origin.error(place, unknown("app", listed, apps))
                    if key == "tools" and _only_reads(self.topology, name) and _writes(kind, listed):
                        raise self.origin.error(place, f"{listed} writes, and {name} can only read. Leave it out")
                    if kind is AgentUserInterface and name not in self.topology.routes.peers:
                        raise self.origin.error(place, f"only the entry, {self.topology.entry!r}, speaks to the user")


def _only_reads(topology: Topology, node: str) -> bool:
    return topology.agents[node].panel is not None or topology.routes.only_reviews(node)


def _writes(app: type[App[Any]], tool: str) -> bool:
    return any(spec.writes and tool.lower().endswith(f"__{name.lower()}") for name, spec in app.tools.items())


def load_topology(source: "Path | nx.DiGraph[str]") -> LoadedTopology:
    """Read a topology and check its structure. Raises `InputError`."""
    if not isinstance(source, Path):
        origin = Origin(f"the graph {source.name!r}" if source.name else "the graph")
        return from_settings(_graph_settings(source, origin), origin)
    if source.suffix.lower() == ".graphml":
        origin = Origin(str(source))
        graph = _read_graphml(source, origin)
        dropped = _drop_other_attributes(graph)
        loaded = from_settings(_graph_settings(graph, origin), origin)
        if dropped:
            warning = (
                f"{source}: these attributes are no settings, and are ignored: {shorten(', '.join(dropped), 300)}."
            )
            loaded = replace(loaded, warnings=(*loaded.warnings, warning))
    else:
        loaded = from_settings(*read_config(source))
    return loaded.anchored_at(source.parent)


def from_settings(settings: Any, origin: Origin, shape: "nx.Graph[Any] | None" = None) -> LoadedTopology:
    """Check the content of a topology file, which may name a preset. `shape` replaces a preset's graph."""
    if isinstance(settings, Mapping) and "preset" in (str(key).lower() for key in settings):
        try:
            settings = origin.validate(Preset, settings).expand(shape)
        except ValueError as error:
            raise origin.error(["preset"], str(error)) from None
    topology = origin.validate(Topology, settings)
    return LoadedTopology(topology, origin, tuple(f"{origin.name}: {each}" for each in _dead_ends(topology)))


def _dead_ends(topology: Topology) -> list[str]:
    routes = topology.routes
    stuck = [
        name
        for name in topology.agents
        if name in routes.peers and not nx.has_path(routes.handoffs, name, topology.entry)
    ]
    warning = f"no handoffs lead from {shorten(', '.join(stuck), 300)} back to {topology.entry}, even in a later turn."
    return [warning] if stuck else []


def _graph_settings(graph: "nx.Graph[str]", origin: Origin) -> dict[str, Any]:
    if not graph.is_directed():
        raise origin.error((), "the graph must be directed, so that each edge says who delegates to whom")

    def own(attributes: Mapping[str, Any], defaults: str = "", settings: Collection[str] = ()) -> dict[str, Any]:
        merged = {**graph.graph.get(defaults, {}), **attributes}
        return {key: value for key, value in merged.items() if not is_editors(key, settings)}

    if "entry" not in graph.graph:
        raise origin.error(["entry"], "is required. Name the node that serves the user in the graph's attribute entry")
    return own(graph.graph) | {
        "agents": {
            name: own(attributes, "node_default", Node.model_fields) for name, attributes in graph.nodes(data=True)
        },
        "edges": [
            own(each, "edge_default") | {"from": caller, "to": callee}
            for caller, callee, each in graph.edges(data=True)
        ],
    }


def _drop_other_attributes(graph: "nx.Graph[str]") -> list[str]:
    """Drop empty cells, and columns such as a layout's or a statistic's. Return the columns that we do not know."""
    defaults = [graph.graph.get(name, {}) for name in ("node_default", "edge_default")]
    unknown_columns = set()
    for attributes in (graph.graph, *defaults, *graph.nodes.values(), *graph.edges.values()):
        for key, value in list(attributes.items()):
            is_unknown = not (is_editors(key, ()) or resembles_a_setting(key))
            if is_unknown:
                unknown_columns.add(key)
            if is_unknown or value == "":
                del attributes[key]
    return sorted(unknown_columns)


def _read_graphml(path: Path, origin: Origin) -> "nx.Graph[str]":
    text = decode_text(read_document(path, MAX_CONFIG_BYTES), origin.name).strip()
    if "<!ENTITY" in text:
        raise origin.error((), "declares XML entities, which are not accepted")
    try:
        # networkx would silently merge two nodes of one name.
        names = Counter(node.get("id") for node in ElementTree.fromstring(text).iterfind(".//{*}node"))
        graph: nx.Graph[str] = nx.read_graphml(io.BytesIO(text.encode()))
    except (ElementTree.ParseError, nx.NetworkXError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise origin.error((), f"invalid GraphML: {error}") from None
    _parse_json_text(graph.graph, "orchestrator_options", origin, [])
    for name, attributes in graph.nodes(data=True):
        if names[name] > 1:
            raise origin.error(["agents", name], "is given twice")
        for key in ("parameters", "options", "panel"):
            _parse_json_text(attributes, key, origin, ["agents", name])
    return graph


def _parse_json_text(attributes: dict[str, Any], key: str, origin: Origin, place: Place) -> None:
    if isinstance(attributes.get(key), str) and attributes[key]:
        try:
            attributes[key] = orjson.loads(attributes[key])
        except orjson.JSONDecodeError:
            raise origin.error([*place, key], "should be a JSON object") from None
