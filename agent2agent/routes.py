"""Where work can go in a team. Tasks, the conversation and writes each follow their own kinds of edge."""

from functools import cached_property

from agent2agent.edges import EDGE_KINDS
from agent2agent.edges.kind import Passed
from are_core.base.graphs import nx


class Routes:
    """A topology's edges, by what passes along them. Each graph has all the nodes.

    Attributes:
        work: The edges along which a node can get something done: those of `tasks` and `handoffs`.
    """

    def __init__(self, graph: "nx.DiGraph[str]", entry: str) -> None:
        self._entry = entry
        self.tasks = _passing(graph, "task")
        self.handoffs = _passing(graph, "conversation")
        self.reviews = _passing(graph, "write")
        self.work = _passing(graph, "task", "conversation")

    @cached_property
    def peers(self) -> set[str]:
        """The nodes that can come to hold the conversation with the user, the entry among them."""
        return {self._entry, *nx.descendants(self.handoffs, self._entry)}

    @cached_property
    def depths(self) -> dict[str, int]:
        """How often a task must be passed on to reach each node that work can reach. A peer needs none."""
        return {node: depth for depth, layer in enumerate(nx.bfs_layers(self.tasks, self.peers)) for node in layer}

    def only_reviews(self, node: str) -> bool:
        return node not in self.depths and bool(self.reviews.pred[node])

    def paths(self, node: str, *, serves_user: bool) -> dict[str, list[str]]:
        """Return the shortest way to each node in reach. Only whoever serves the user can hand off."""
        starts = nx.single_source_shortest_path(self.handoffs, node) if serves_user else {node: [node]}
        paths: dict[str, list[str]] = {}
        for peer, start in starts.items():
            for target, onward in nx.single_source_shortest_path(self.tasks, peer).items():
                if target not in paths or len(start) + len(onward) - 1 < len(paths[target]):
                    paths[target] = [*start, *onward[1:]]
        return paths


def _passing(graph: "nx.DiGraph[str]", *passed: Passed) -> "nx.DiGraph[str]":
    part: nx.DiGraph[str] = nx.DiGraph()
    part.add_nodes_from(graph)
    part.add_edges_from(edge for edge in graph.edges if EDGE_KINDS[graph.edges[edge]["mode"]].passes in passed)
    return part
