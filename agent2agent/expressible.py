"""Whether an orchestrator can build a topology as it is written."""

from collections.abc import Collection

from agent2agent.topology import Node, Topology
from are_core.base.agent_names import is_named
from are_core.base.config_files import Misplaced, Place
from are_core.base.graphs import nx
from are_core.episode.team_plan import Coordination


def require_expressible(topology: Topology, coordination: Coordination, reserved_names: Collection[str] = ()) -> None:
    """Raise `Misplaced`, with the reason, for anything that the topology's orchestrator would have to ignore."""
    problem = _problem_of_graph(topology, coordination)
    for name, node in topology.agents.items():
        if name in reserved_names:
            problem = problem or (["agents", name], "its framework keeps this name for itself. Rename the node")
        if found := _problem_of_node(node, coordination, is_entry=name == topology.entry):
            problem = problem or (["agents", name, found[0]], found[1])
    if problem:
        raise Misplaced(problem[0], f"{topology.orchestrator} cannot express this: {problem[1]}")


def _problem_of_graph(topology: Topology, coordination: Coordination) -> tuple[Place, str] | None:
    graph = topology.graph
    if len(graph) < 2:
        return ["agents"], "a team needs at least two agents"
    if topology.board:
        return ["board"], "it has no board. Leave out the board or the orchestrator"
    for position, edge in enumerate(topology.edges):
        if topology.edge_kind(edge.caller, edge.callee).passes != "task":
            reason = f"it passes work on in its own way, and has no {edge.mode} edges"
            return ["edges", position, "mode"], f"{reason}. Leave out the mode or the orchestrator"
        if edge.context and (edge.context, coordination) != ("task", "delegation"):
            return ["edges", position, "context"], "its framework decides what each agent sees. Leave context out"
        if edge.mode != "sync":
            return ["edges", position, "mode"], f"it has no {edge.mode} edges. Leave mode out"
        if edge.caller == edge.callee:
            return ["edges", position], "an agent cannot pass work to itself"
    if coordination in ("delegation", "supervision"):
        if not nx.is_directed_acyclic_graph(graph):
            cycle = ", ".join(edge[0] for edge in nx.find_cycle(graph))
            return ["edges"], f"it nests each agent inside its caller, and the edges form a cycle through {cycle}"
        if nx.dag_longest_path_length(graph) <= topology.depth_limit:
            return None
    if coordination in ("group_chat", "led_chat"):
        for name in graph:
            if name != topology.entry and not graph.has_edge(topology.entry, name):
                return ["agents", name], f"a group chat has no levels, and {topology.entry} has no edge to this node"
    if topology.max_depth is not None:
        return ["max_depth"], "it does not limit how often work is passed on. Leave max_depth out"
    return None


def _problem_of_node(node: Node, coordination: Coordination, *, is_entry: bool) -> tuple[str, str] | None:
    if not is_named(node.framework):
        return "framework", "it builds every node from its framework's own agent, and cannot hold one of yours"
    if node.panel:
        return "panel", "it has one agent for each node. Leave out the panel or the orchestrator"
    if node.options:
        return "options", f"these are options of {node.framework_label}, which it replaces with its own agent"
    if coordination == "delegation":
        if node.memory == "kept" and not is_entry:
            return "memory", "its sub-agents start each task anew"
        return None
    if node.memory == "fresh" and "memory" in node.model_fields_set:
        return "memory", "its agents share one conversation, so none starts anew. Leave memory out"
    if node.notifications is not None:
        return "notifications", "its agents share one conversation, so all hear the same. Leave notifications out"
    if node.max_calls is not None and not is_entry:
        return "max_calls", "its agents take turns and have no tasks to limit. Use --max-team-calls"
    return None
