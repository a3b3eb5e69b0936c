"""What an edge's `context` shows the callee. It is read from the trace, so it is the same for every framework."""

from collections.abc import Collection, Iterator, Mapping

from are_core.base.dates import format_date
from are_core.base.json_text import json_text
from are_core.episode.context import AgentContext
from are_core.episode.notifications import render
from are_core.trace.trace import REVIEW_MODE, SharedContext, ToolCall

Background = Mapping[int, str]
"""Steps of the episode as an agent reads them, by their `sequence`."""


def gather(
    context: SharedContext, caller: AgentContext, call: ToolCall, peers: Collection[str], leaving_out: str | None = None
) -> Background:
    """Return what came before a call that passes work on.

    Args:
        peers: The nodes that share the conversation with the user.
        leaving_out: A peer whose own part of that conversation is not wanted, because it remembers it.
    """
    if context == "task":
        return {}
    unread = {each.sequence for each in caller.inbox.waiting}
    steps = {
        each.sequence: render([each])
        for each in caller.episode.trace.notifications
        if each.kind == "user" and each.node != leaving_out
    }
    if context == "history":
        steps |= _steps_of_conversation(caller, set(peers) - {leaving_out})
    return {each: steps[each] for each in sorted(steps) if each < call.sequence and each not in unread}


def show(background: Background, seen: set[int]) -> str:
    """Write the steps that an agent has not been shown before, and add them to `seen`. Empty if there are none."""
    unseen = [text for sequence, text in background.items() if sequence not in seen]
    seen.update(background)
    return "\n\n".join(["What happened before, oldest first:", *unseen]) if unseen else ""


def _steps_of_conversation(caller: AgentContext, peers: Collection[str]) -> Iterator[tuple[int, str]]:
    """Tasks and results are quoted as JSON, so that none can pose as the user."""
    trace, speakers, since = caller.episode.trace, peers, -1
    if caller.delegation is not None:
        task = trace.delegations[caller.delegation]
        speakers, since = {task.node}, task.call
        yield task.call, f"{task.caller} gave {task.node} this task: {json_text(task.task)}"
    for each in trace.notifications:
        if each.node in speakers and each.sequence > since:
            yield each.sequence, render([each])
    reviews = {each.call for each in trace.delegations if each.mode == REVIEW_MODE}
    for call in trace.tool_calls:
        if call.delegation == caller.delegation and call.node in speakers and call.sequence not in reviews:
            made = f"[{format_date(call.time)}] {call.node} called {call.called_as or call.tool}"
            outcome = f"failed: {json_text(call.error)}" if call.error else f"returned {json_text(call.result)}"
            yield call.sequence, f"{made}({json_text(call.arguments)}), which {outcome}"
