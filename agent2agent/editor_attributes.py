"""Telling a team's settings from what networkx and graph editors add to a graph by themselves."""

from collections.abc import Collection

from agent2agent.topology import Edge, Node, Topology
from are_core.base.lazy import fuzz

_SETTINGS = {info.alias or name for kind in (Topology, Node, Edge) for name, info in kind.model_fields.items()}
_LEAST_LIKENESS_OF_A_MISSPELLING = 75
# A stored file may have a column such as "content", which must stay a warning.
_ONLY_AS_SPELT = {"context", "panel", "board"}
_KNOWN = {
    *("name", "id", "label", "node_default", "edge_default", "weight", "pos", "x", "y", "z", "size", "color"),
    *("r", "g", "b", "edge_label", "edge_id", "timeset"),  # Gephi
    *("shape_type", "url", "description", "nodegraphics", "edgegraphics"),  # yEd
    *("suid", "shared_name", "selected", "interaction", "shared_interaction"),  # Cytoscape
}


def is_editors(attribute: str, settings: Collection[str]) -> bool:
    """Tell whether an attribute is one that editors are known to add, and is none of the settings of its holder."""
    return _folded(attribute) in _KNOWN and _folded(attribute) not in settings


def resembles_a_setting(attribute: str) -> bool:
    """Tell whether an attribute is a setting of any part of a team, rightly spelt or nearly."""
    likenesses = (fuzz.ratio(_folded(attribute), name) for name in _SETTINGS - _ONLY_AS_SPELT)
    return _folded(attribute) in _ONLY_AS_SPELT or max(likenesses) >= _LEAST_LIKENESS_OF_A_MISSPELLING


def _folded(attribute: str) -> str:
    return str(attribute).strip().lower().replace("-", "_").replace(" ", "_")
