"""Telling when one of AutoGen's own limits has ended a run."""

from itertools import takewhile
from typing import Any

from autogen_agentchat.base import TaskResult
from autogen_agentchat.messages import BaseChatMessage, HandoffMessage, ToolCallExecutionEvent

from adapters.autogen.internals import tool_round_limits

_TEAM_LIMITS = {
    "Maximum number of turns": "the team's max_turns",
    "Maximum number of messages": "max_messages of its MaxMessageTermination",
    "Max rounds reached": "the team's max_turns",
}


def limit_reached(runner: Any, result: TaskResult) -> str | None:
    """Return a sentence that names the setting, if a limit and not the model ended an agent's or a team's run."""
    sentences = [
        f"AutoGen ended the turn at its own limit: raise {setting}."
        for words, setting in _TEAM_LIMITS.items()
        if words in (result.stop_reason or "")
    ]
    if result.messages and not isinstance(last := result.messages[-1], HandoffMessage):
        events = takewhile(lambda each: not isinstance(each, BaseChatMessage), reversed(result.messages[:-1]))
        rounds = sum(isinstance(each, ToolCallExecutionEvent) and each.source == last.source for each in events)
        if rounds == tool_round_limits(runner).get(last.source):
            counted = "one round" if rounds == 1 else f"{rounds} rounds"
            sentences.append(
                f"AutoGen ended the turn of {last.source} after {counted} of tools: raise its max_tool_iterations."
            )
    return " ".join(sentences) or None
