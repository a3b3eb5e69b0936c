"""Everything that relies on LangGraph's private or undocumented parts. No other module may.

tests/adapters/test_internals.py fails, naming the part, when a new release of the framework moves one.
"""

from collections.abc import Iterator
from typing import Any

from langgraph.pregel import Pregel


def needs_event_loop(graph: Pregel[Any, Any, Any, Any]) -> bool:
    """Tell whether any part is only async. Neither way of running suits every graph."""
    if type(graph.checkpointer).__name__.startswith("Async"):
        return True
    return any(map(_is_only_async, _parts(graph)))


def _parts(graph: Pregel[Any, Any, Any, Any]) -> Iterator[Any]:
    for node in graph.nodes.values():
        yield node.bound
        yield from getattr(node.bound, "tools_by_name", {}).values()
        for subgraph in node.subgraphs:
            if isinstance(subgraph, Pregel):
                yield from _parts(subgraph)
    for branches in getattr(getattr(graph, "builder", None), "branches", {}).values():
        yield from (branch.path for branch in branches.values())


def _is_only_async(part: Any) -> bool:
    has_async = getattr(part, "afunc", None) or getattr(part, "coroutine", None)
    return bool(has_async) and getattr(part, "func", None) is None
