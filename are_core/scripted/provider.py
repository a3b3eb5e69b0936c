"""Models that need no provider: they play a list of steps in whatever dialect the request is in."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from are_core.models.provider import Completion, ModelRequest, ModelSpec, ScriptEnded, estimate_usage
from are_core.scenario.arguments import fill_placeholders
from are_core.scripted.dialects import write_reply
from are_core.scripted.script import Entry, Step
from are_core.trace.trace import ToolCall

DEFAULT_LATENCY_SECONDS = 1.0


class ScriptedProvider:
    """Answers each request with the next step. The steps are drawn one at a time, so they can follow the episode.

    Args:
        tool_names: The names to call tools by, if noise has renamed them.
    """

    def __init__(self, spec: ModelSpec, steps: Iterator[Step], tool_names: Mapping[str, str] | None = None) -> None:
        self.spec = spec
        self._steps = steps
        self._tool_names = tool_names or {}
        self._replies = 0

    def complete(self, request: ModelRequest) -> Completion:
        """Play the next step. Raises `ScriptEnded` when there is none."""
        return self.play(self.next_step(), request)

    def next_step(self) -> Step:
        """Draw the next step, in which tools have their own names. Raises `ScriptEnded` when there is none."""
        step = next(self._steps, None)
        if step is None:
            raise ScriptEnded
        return step

    def play(self, step: Step, request: ModelRequest) -> Completion:
        """Write a step as the answer to a request."""
        self._replies += 1
        message = write_reply([self._renamed(entry) for entry in step], request, self._replies)
        latency = max((entry.latency for entry in step if entry.latency is not None), default=DEFAULT_LATENCY_SECONDS)
        finish_reason = "tool_calls" if message.get("tool_calls") else "stop"
        return Completion(message, estimate_usage(request, message), latency, finish_reason)

    def _renamed(self, entry: Entry) -> Entry:
        new_name = self._tool_names.get(entry.tool or "")
        return entry.model_copy(update={"tool": new_name}) if new_name else entry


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


def calls_made_for(step: Step, logged: Sequence[ToolCall]) -> Iterator[ToolCall | None]:
    """Yield, for each entry of a step, the call that it led to among those logged since; None if it led to none."""
    unclaimed = list(logged)
    for entry in step:
        call = next((each for each in unclaimed if entry.tool in (each.tool, each.called_as or each.tool)), None)
        if call is not None:
            unclaimed.remove(call)
        yield call
