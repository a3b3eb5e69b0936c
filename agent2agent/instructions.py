"""What the members of a team are told about it."""

from collections.abc import Sequence
from typing import Any

from agent2agent.roster import Roster
from are_core.apps.signature import Signature
from are_core.apps.tool import NotificationLevel
from are_core.base.json_text import json_text
from are_core.base.prompt_files import load_prompt
from are_core.episode.briefing import list_notices, write_briefing
from are_core.episode.toolbox import Tool
from are_core.errors import shorten
from are_core.trace.trace import ToolCall


def _expert_agent(_self: Any, task: str) -> None:
    """Delegate.

    Args:
        task: What to do or find out, with every detail that is needed, and the form that the answer should take.
    """


DELEGATION_SIGNATURE = Signature(_expert_agent)


def delegation_tool_name(node: str) -> str:
    return f"{node}__expert_agent"


def delegation_tool(roster: Roster, caller: str, callee: str, level: NotificationLevel) -> Tool:
    """Describe an edge as the tool that its caller sees."""
    node = roster.topology.agents[callee]
    apps = ", ".join(roster.apps_behind(callee, caller))
    sentences = [
        node.description.strip(),
        f"Give a task to the agent {callee}, which {f'can use {apps}' if apps else 'has no apps'}.",
        describe_waiting(roster, callee, level),
        _prompt(f"memory_{node.memory}"),
        roster.topology.edge_kind(caller, callee).description,
    ]
    return Tool(delegation_tool_name(callee), " ".join(filter(None, sentences)), DELEGATION_SIGNATURE.schema)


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


def write_instructions(roster: Roster, node: str, level: NotificationLevel, *, serves_user: bool) -> str:
    """Return a node's system prompt. The entry's starts with the briefing that a single agent gets."""
    settings, apps = roster.topology.agents[node], roster.notifying_apps[node]
    kinds = roster.topology.edge_kinds_from(node)
    if serves_user:
        paragraphs = [write_briefing(roster.scenario, level, apps)]
    else:
        paragraphs = sub_agent_paragraphs(roster, node, level)
    if kinds:
        paragraphs += [_prompt("delegating"), what_sub_agents_know(roster), *(kind.guidance for kind in kinds)]
    return "\n\n".join(filter(None, [*paragraphs, settings.instructions.strip()]))


def sub_agent_paragraphs(roster: Roster, node: str, level: NotificationLevel) -> list[str]:
    """Return what any node that works on tasks is told. A paragraph may be empty."""
    notices = list_notices(roster.scenario, level, roster.notifying_apps[node])
    return [
        _prompt("sub_agent").format(name=node, user=introduce_user(roster)),
        _prompt(f"sub_agent_{roster.topology.agents[node].memory}"),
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


def _prompt(name: str) -> str:
    return load_prompt(__package__, name)
