"""What each scripted model plays. Steps are drawn one at a time, so that they can follow the episode."""

from collections.abc import Iterator, Sequence
from typing import Any

from are_core.episode.episode import Episode
from are_core.models.provider import ModelSpec
from are_core.scenario.arguments import fill_placeholders
from are_core.scripted.oracle import Oracle
from are_core.scripted.script import Entry, Step, calls_made_for, script_of
from are_core.trace.trace import ToolCall


def scripted_steps(spec: ModelSpec, episode: Episode, *, together: bool = False) -> Iterator[Step]:
    """Return what a scripted model plays. With `together`, the oracle makes all calls that are due in one step."""
    tool_calls = episode.trace.tool_calls
    if spec.name == "oracle":
        return Oracle(episode.verifier.reference, episode.world, tool_calls).steps(together=together)
    if script := script_of(spec):
        return script_steps(script.steps(episode.scenario.id, episode.trace.repeat), tool_calls)
    return idle_steps()


def idle_steps() -> Iterator[Step]:
    """Answer every time with nothing, which sends no message."""
    while True:
        yield [Entry(text="")]


def script_steps(steps: Sequence[Step], tool_calls: Sequence[ToolCall]) -> Iterator[Step]:
    """Play a script, filling `{{call:N}}` from the episode's growing list of calls."""
    results: dict[str, Any] = {}
    played = 0
    for step in steps:
        already_logged = len(tool_calls)
        yield [entry.model_copy(update={"args": fill_placeholders(entry.args or {}, results)}) for entry in step]
        for index, call in enumerate(calls_made_for(step, tool_calls[already_logged:]), start=played):
            if call is not None and call.error is None:
                results[f"call:{index}"] = call.result
        played += len(step)
