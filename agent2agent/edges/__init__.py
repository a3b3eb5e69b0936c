"""The kinds of edge. Each is one module here, and one entry in `EDGE_KINDS`."""

from agent2agent.edges.asynchronous import AsyncEdge
from agent2agent.edges.handoff import HandoffEdge
from agent2agent.edges.kind import EdgeKind
from agent2agent.edges.review import ReviewEdge
from agent2agent.edges.synchronous import SyncEdge
from are_core.trace.trace import REVIEW_MODE

EDGE_KINDS: dict[str, EdgeKind] = {
    "sync": SyncEdge(),
    "async": AsyncEdge(),
    "handoff": HandoffEdge(),
    REVIEW_MODE: ReviewEdge(),
}
"""By the `mode` that a topology gives an edge."""
