"""The kinds of edge. Each is one module here, and one entry in `EDGE_KINDS`."""

from agent2agent.edges.asynchronous import AsyncEdge
from agent2agent.edges.kind import EdgeKind
from agent2agent.edges.synchronous import SyncEdge

EDGE_KINDS: dict[str, EdgeKind] = {"sync": SyncEdge(), "async": AsyncEdge()}
"""By the `mode` that a topology gives an edge."""
