"""Drawing a topology as a Mermaid flowchart."""

import re

from agent2agent.topology import Topology


def draw(topology: Topology) -> str:
    """Return the chart's source."""
    # Numbered, since a node may be named like a Mermaid keyword.
    ids = {name: f"n{number}" for number, name in enumerate(topology.agents)}
    lines = ["flowchart TD", f'    user(["user"]) <--> {ids[topology.entry]}']
    for name, node in topology.agents.items():
        label = _label(topology, name)
        lines.append(f'    {ids[name]}[["{label}"]]' if node.panel else f'    {ids[name]}["{label}"]')
    for edge in topology.edges:
        kind = topology.edge_kind(edge.caller, edge.callee)
        words = ", ".join(filter(None, [kind.label, edge.context and f"sees the {edge.context}"]))
        lines.append(f"    {ids[edge.caller]} {_arrow(kind.arrow, words)} {ids[edge.callee]}")
    if topology.board:
        lines += ['    board[("board")]', *(f"    {ids[name]} -.- board" for name in topology.board)]
    return "\n".join(lines)


def _label(topology: Topology, name: str) -> str:
    node, panel = topology.agents[name], topology.agents[name].panel
    holdings = ", ".join([*node.apps, *node.tools, *(["all unlisted apps"] if name == topology.entry else [])])
    details = [topology.orchestrator or node.framework_label, node.model, "kept memory" * (node.memory == "kept")]
    lines = [", ".join(filter(None, details))]
    if panel:
        lines.append(f"{panel.copies} copies, {f'{panel.rounds}-round debate, ' * bool(panel.rounds)}")
        lines[-1] += "vote" if panel.combine == "vote" else "combined by the caller"
    lines.append(f"reads {holdings}" if holdings and (panel or topology.routes.only_reviews(name)) else holdings)
    return "<br>".join([f"<b>{name}</b>", *map(_escaped, filter(None, lines))])


def _arrow(arrow: str, words: str) -> str:
    """Write words inside an arrow, which Mermaid splits in two around them: `-.->` becomes `-. async .->`."""
    return f"{arrow[:2]} {words} {arrow[-3:]}" if words else arrow


def _escaped(text: str) -> str:
    return re.sub(r"[^\w ,./-]", lambda special: f"#{ord(special.group())};", text)
