"""networkx, imported at its first use. That takes a fifth of a second, and a run without teams seldom needs it."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeGuard

__all__ = ["is_graph", "nx"]

if TYPE_CHECKING:
    import networkx as nx
else:
    # Not importlib's LazyLoader, which before Python 3.12 lets a second thread see a half-imported module.
    class _Networkx:
        def __getattr__(self, name: str) -> object:
            return getattr(import_module("networkx"), name)

    nx = _Networkx()


def is_graph(value: object) -> TypeGuard["nx.Graph[Any]"]:
    """Nobody can have made a graph without importing networkx."""
    return "networkx" in sys.modules and isinstance(value, nx.Graph)
