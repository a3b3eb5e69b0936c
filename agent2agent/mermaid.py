"""Drawing a topology as a Mermaid flowchart."""

import re

from agent2agent.topology import Topology


def draw(topology: Topology) -> str:
    """Return the chart's source."""
    # Numbered, since a node may be named like a Mermaid keyword.
    ids = {name: f"n{number}" for number, name in enumerate(topology.agents)}
    lines = ["flowchart TD", f'    user(["user"]) <--> {ids[topology.entry]}']
    for name, node in topology.agents.items():
        holdings = [*node.apps, *node.tools, *(["all unlisted apps"] if name == topology.entry else [])]
        details = [
            topology.orchestrator or node.framework_label,
            node.model,
            "kept memory" if node.memory == "kept" else None,
        ]
        label = [f"<b>{name}</b>", _escaped(", ".join(filter(None, details))), _escaped(", ".join(holdings))]
        lines.append(f'    {ids[name]}["{"<br>".join(filter(None, label))}"]')
    for edge in topology.edges:
        lines.append(f"    {ids[edge.caller]} {topology.edge_kind(edge.caller, edge.callee).arrow} {ids[edge.callee]}")
    return "\n".join(lines)


def _escaped(text: str) -> str:
    return re.sub(r"[^\w ,./-]", lambda special: f"#{ord(special.group())};", text)
