"""`mode: sync`: the caller waits for the answer."""

from agent2agent.edges.kind import EdgeKind


class SyncEdge(EdgeKind):
    description = "Returns its answer when it has finished."
