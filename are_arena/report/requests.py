"""Which model request each tool call came from. The trace does not record it, as a framework stands between the two."""

from collections import defaultdict
from typing import Any

from are_core.base.json_text import json_text
from are_core.models.reply import parse_arguments
from are_core.trace.trace import ModelCall, ToolCall, Trace

_TIME_TOLERANCE_SECONDS = 0.001


def requests_behind(trace: Trace) -> dict[int, int]:
    """Map the `sequence` of each tool call to that of the model call whose reply asked for it.

    That is the agent's latest reply that holds this very call, since its parallel branches interleave. For calls
    written as text or code, it is simply its latest reply. A call by a model that we did not see has none.
    """
    replies: defaultdict[tuple[str, int | None], list[ModelCall]] = defaultdict(list)
    waiting: defaultdict[tuple[str, int | None, str], list[tuple[ModelCall, dict[str, Any]]]] = defaultdict(list)
    found = {}
    steps: list[ModelCall | ToolCall] = [*trace.model_calls, *trace.tool_calls]
    for step in sorted(steps, key=lambda each: each.sequence):
        agent = step.node, step.delegation
        if isinstance(step, ModelCall):
            replies[agent].append(step)
            for function in (each["function"] for each in trace.reply(step).get("tool_calls") or ()):
                waiting[(*agent, function["name"])].append((step, parse_arguments(function["arguments"])))
            continue
        name = step.called_as or step.tool
        asked = waiting[(*agent, name)]
        fitting = (each for each in reversed(asked) if each[1].items() <= step.arguments.items())
        if exact := next((each for each in fitting if _had_arrived(each[0], step)), None):
            asked.remove(exact)
            found[step.sequence] = exact[0].sequence
            continue
        latest = next((each for each in reversed(replies[agent]) if _had_arrived(each, step)), None)
        if latest and (not trace.unmetered or name in json_text(trace.reply(latest))):
            found[step.sequence] = latest.sequence
    return found


def _had_arrived(reply: ModelCall, call: ToolCall) -> bool:
    return reply.time + reply.sim_seconds <= call.time + _TIME_TOLERANCE_SECONDS
