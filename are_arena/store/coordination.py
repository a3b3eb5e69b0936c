"""What an episode spent on its agents' dealings with each other, and on reading the same thing again."""

from collections import defaultdict
from operator import attrgetter
from typing import Any

from are_core.apps import ESSENTIAL_APPS
from are_core.trace.trace import ModelCall, ToolCall, Trace

_NOT_READING = tuple(f"{app.__name__}__" for app in ESSENTIAL_APPS)


def coordination_tokens(trace: Trace) -> int:
    """Count the tokens of a team's model calls that led to no call of an app and to no message to the user.

    Such a call gave a task, answered one, handed over, chose a speaker or planned. A single agent has none.
    """
    if trace.team is None:
        return 0
    latest: dict[tuple[str, int | None], int] = {}
    at_work = set()
    steps: list[ModelCall | ToolCall] = [*trace.model_calls, *_app_calls(trace)]
    for step in sorted(steps, key=attrgetter("sequence")):
        if isinstance(step, ModelCall):
            latest[step.node, step.delegation] = step.sequence
        else:
            at_work.add(latest.get((step.node, step.delegation)))
    usages = (call.usage for call in trace.model_calls if call.sequence not in at_work)
    return sum(usage.input_tokens + usage.output_tokens for usage in usages)


def repeated_reads(trace: Trace) -> int:
    """Count the reads that any agent had made before, with the same arguments and the same result."""
    seen: defaultdict[str, list[Any]] = defaultdict(list)
    count = 0
    for call in _app_calls(trace):
        if call.write or call.error is not None or call.tool.startswith(_NOT_READING):
            continue
        if (call.arguments, call.result) in seen[call.tool]:
            count += 1
        else:
            seen[call.tool].append((call.arguments, call.result))
    return count


def _app_calls(trace: Trace) -> list[ToolCall]:
    """Leave out the tools that only a team has, such as those that delegate."""
    if trace.team is None:
        return trace.tool_calls
    app_tools = {tool for node in trace.team.nodes.values() for tool in node.tools}
    return [call for call in trace.tool_calls if call.tool in app_tools or call.tool.startswith(_NOT_READING)]
