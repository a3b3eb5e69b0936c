"""networkx, imported at its first use. That takes a fifth of a second, and a run without teams seldom needs it."""

import sys
from typing import TYPE_CHECKING, Any, TypeGuard

from are_core.base.lazy import lazy_module

__all__ = ["is_graph", "nx"]

if TYPE_CHECKING:
    import networkx as nx
else:
    nx = lazy_module("networkx")


def is_graph(value: object) -> TypeGuard["nx.Graph[Any]"]:
    """Nobody can have made a graph without importing networkx."""
    return "networkx" in sys.modules and isinstance(value, nx.Graph)
