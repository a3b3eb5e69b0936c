"""What the members of a team are told about it."""

from collections.abc import Mapping, Sequence
from typing import Any

from agent2agent.roster import Part, Roster
from agent2agent.topology import Panel
from are_core.apps.signature import Signature
from are_core.apps.tool import NotificationLevel
from are_core.base.json_text import json_text
from are_core.base.prompt_files import load_prompt
from are_core.episode.briefing import list_notices, write_briefing
from are_core.episode.toolbox import Tool
from are_core.errors import shorten
from are_core.trace.trace import SharedContext, ToolCall


def _expert_agent(_self: Any, task: str) -> None:
    """Delegate.

    Args:
        task: What to do or find out, with every detail that is needed, and the form that the answer should take.
    """


def _hand_off(_self: Any, task: str) -> None:
    """Hand off.

    Args:
        task: A note on what has been done and what is left to do, with every detail that is needed.
    """


DELEGATION_SIGNATURE = Signature(_expert_agent)
HANDOFF_SIGNATURE = Signature(_hand_off)
_SHOWN_BESIDES: dict[SharedContext, str] = {
    "task": "",
    "request": "It is also shown the user's messages.",
    "history": "It is also shown the user's messages, and the calls and results of this conversation.",
}


def delegation_tool_name(node: str) -> str:
    return f"{node}__expert_agent"


def handoff_tool_name(node: str) -> str:
    return f"{node}__hand_off"


def delegation_tool(roster: Roster, caller: str, callee: str, level: NotificationLevel) -> Tool:
    """Describe an edge as the tool that its caller sees."""
    node = roster.topology.agents[callee]
    sentences = [
        node.description.strip(),
        f"Give a task to the agent {callee}, which {_can_use(roster.apps_behind(callee, caller))}.",
        _describe_panel(node.panel) if node.panel else "",
        _SHOWN_BESIDES[roster.topology.context_of(caller, callee)],
        describe_waiting(roster, callee, level),
        _prompt(f"memory_{node.memory}"),
        roster.topology.edge_kind(caller, callee).description,
    ]
    return Tool(delegation_tool_name(callee), " ".join(filter(None, sentences)), DELEGATION_SIGNATURE.schema)


def handoff_tool(roster: Roster, caller: str, callee: str) -> Tool:
    """Describe a handoff edge as the tool that its caller sees."""
    topology = roster.topology
    own = roster.apps_behind(callee, caller)
    further = [each for each in roster.apps_behind(callee, caller, topology.routes.work) if each not in own]
    sentences = [
        topology.agents[callee].description.strip(),
        f"Hand the conversation to the agent {callee}, which {_can_use(own)}.",
        f"It can hand it on for {', '.join(further)}." if further else "",
        _SHOWN_BESIDES[topology.context_of(caller, callee)] or "It is shown only your note.",
        topology.edge_kind(caller, callee).description,
    ]
    return Tool(handoff_tool_name(callee), " ".join(filter(None, sentences)), HANDOFF_SIGNATURE.schema)


def review_task(tool: Tool, arguments: Mapping[str, Any]) -> str:
    """Return what a reviewer is asked about one write."""
    return f"May I make this call?\n{tool.name}({json_text(arguments)})\nThe tool is described so: {tool.description}"


def _describe_panel(panel: Panel) -> str:
    debate = f", then debate for {panel.rounds} round{'s' * (panel.rounds > 1)}" if panel.rounds else ""
    outcome = "their commonest answer, so ask for one short result" if panel.combine == "vote" else "all their answers"
    return (
        f"It is a panel of {panel.copies} copies that can only read. They work separately{debate}. You get {outcome}."
    )


def describe_waiting(roster: Roster, node: str, level: NotificationLevel) -> str:
    """Tell a caller whether it can leave a timed action, or the wait for an event, to a node."""
    if roster.scenario.wait_tool not in roster.tools[node]:
        return "It cannot wait, so give it a task only when that is due."
    apps = [app for app in roster.scenario.apps if app in roster.notifying_apps[node]]
    heard = ", ".join(app for app in apps if list_notices(roster.scenario, level, [app]))
    return f"It can wait, and {f'is notified by {heard}' if heard else 'no app notifies it'}."


def what_sub_agents_know(roster: Roster) -> str:
    """Spare a caller from looking up, and passing on, what its sub-agents are told anyway."""
    return _prompt("sub_agents_know").format(name=" and the user's name" if introduce_user(roster) else "")


def introduce_user(roster: Roster) -> str:
    """Return a sentence with the user's name, since an agent without the contacts could not sign an email."""
    name = " ".join(roster.scenario.user.name.split())
    return f" The user's name is {json_text(name)}." if name else ""


def write_instructions(roster: Roster, node: str, level: NotificationLevel, part: Part) -> str:
    """Return an agent's system prompt. That of a peer starts with the briefing that a single agent gets."""
    topology, settings, user = roster.topology, roster.topology.agents[node], introduce_user(roster)
    if part == "reviewer":
        paragraphs = [_prompt("reviewer").format(name=node, user=user)]
    elif part == "peer":
        paragraphs = [write_briefing(roster.scenario, level, roster.heard_as_peer(node))]
        paragraphs += [_prompt("peer").format(name=node, user=user)] if len(topology.routes.peers) > 1 else []
    else:
        paragraphs = sub_agent_paragraphs(roster, node, level)
    if part != "reviewer":
        paragraphs += _about_edges(roster, node, part)
    if node in topology.board:
        others = ", ".join(each for each in topology.board if each != node)
        paragraphs.append(_prompt("board").format(others=others or "your own later tasks"))
    return "\n\n".join(filter(None, [*paragraphs, settings.instructions.strip()]))


def _about_edges(roster: Roster, node: str, part: Part) -> list[str]:
    kinds = [kind for kind in roster.topology.edge_kinds_from(node) if part == "peer" or kind.passes != "conversation"]
    delegating = [_prompt("delegating"), what_sub_agents_know(roster)]
    return [*(delegating if roster.topology.routes.tasks.succ[node] else ()), *(kind.guidance for kind in kinds)]


def sub_agent_paragraphs(roster: Roster, node: str, level: NotificationLevel) -> list[str]:
    """Return what any node that works on tasks is told. A paragraph may be empty."""
    settings, notices = roster.topology.agents[node], list_notices(roster.scenario, level, roster.notifying_apps[node])
    panel = settings.panel
    return [
        _prompt("sub_agent").format(name=node, user=introduce_user(roster)),
        _prompt("panel_copy").format(copies=panel.copies) if panel else _prompt(f"sub_agent_{settings.memory}"),
        _prompt("sub_agent_notified") + notices if notices else "",
    ]


def report_changes(opening: str, calls: Sequence[ToolCall]) -> str:
    """Answer for a sub-agent that did not, so that its caller does not have the same writes made twice."""
    changes = [
        f"\n- {call.called_as or call.tool}({shorten(json_text(call.arguments), 500)}) "
        f"returned {shorten(json_text(call.result), 200)}"
        for call in calls
        if call.write and call.error is None
    ]
    return (
        f"{opening} It had made these changes:{''.join(changes)}" if changes else f"{opening} It had changed nothing."
    )


def _can_use(apps: Sequence[str]) -> str:
    return f"can use {', '.join(apps)}" if apps else "has no apps"


def _prompt(name: str) -> str:
    return load_prompt(__package__, name)
