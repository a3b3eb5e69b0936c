"""The gateway for tools: every call by an agent is validated, run, logged and rendered here."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import orjson

from are_core.base.json_text import encodable, is_too_deep, json_text
from are_core.episode.context import AgentContext
from are_core.errors import EpisodeOver, InfraError, JudgeError, ToolError, shorten, suggest
from are_core.models.reply import UNPARSED_ARGUMENTS, UNREADABLE_CALL, why_unparsed
from are_core.trace.trace import ToolCall

MAX_ARGUMENT_BYTES = 2**20

Result = TypeVar("Result")


class WriteRefused(ToolError):
    """A reviewer did not approve a write, so it was not made."""


@dataclass(frozen=True)
class Tool:
    """A tool as an agent sees it.

    Attributes:
        parameters: The JSON schema of its arguments.
    """

    name: str
    description: str
    parameters: dict[str, Any]

    @cached_property
    def schema(self) -> dict[str, Any]:
        """The tool in OpenAI's format."""
        function = {"name": self.name, "description": self.description, "parameters": self.parameters}
        return {"type": "function", "function": function}

    def described_as(self, description: str) -> "Tool":
        """Return the tool with another description, such as a user's agent has given it."""
        return self if description == self.description else Tool(self.name, description, self.parameters)


@dataclass(frozen=True)
class ToolResult:
    """What a call gave.

    Attributes:
        text: JSON, or a sentence that starts with `Error:`.
        is_refusal: Whether it failed because a reviewer did not approve it.
        news: Notifications and messages from the user, for an agent that called without the gateway's model.
    """

    text: str
    failed: bool = False
    news: str = ""
    is_refusal: bool = False

    @property
    def value(self) -> Any:
        """The result as fresh lists and dicts for generated code, or the text of the error."""
        return self.text if self.failed else orjson.loads(self.text)

    @property
    def text_with_news(self) -> str:
        """All that the model should read."""
        return f"{self.text}\n\n{self.news}" if self.news else self.text


@dataclass(frozen=True)
class BoundTool:
    """A tool and what runs it. `run` completes the call's record and returns what the agent is shown.

    Attributes:
        canonical_name: What the trace calls it, if noise has renamed it.
    """

    tool: Tool
    run: Callable[[AgentContext, ToolCall], Any]
    canonical_name: str | None = None


class Toolbox:
    """The tools that one agent has. Iterating gives each `Tool`."""

    def __init__(self, context: AgentContext, tools: Iterable[BoundTool]) -> None:
        self._context = context
        self._tools = {each.tool.name: each for each in tools}

    def __iter__(self) -> Iterator[Tool]:
        return (each.tool for each in self._tools.values())

    @property
    def is_closed(self) -> bool:
        """Whether the episode has ended, after which calls do nothing."""
        return self._context.is_closed

    @property
    def is_out_of_calls(self) -> bool:
        """Whether a sub-agent has used up the model calls for its present task, so that the next one raises."""
        return self._context.is_capped

    def result_of(self, outcome: Result | Awaitable[Result]) -> Result:
        """Return a value as it is, or await it on the event loop that also runs the agent's `async def respond`."""
        return self._context.event_loop.result_of(outcome)

    def restart_step_clock(self) -> None:
        """Leave the real time until now out of the next unmetered step, such as a program's start-up."""
        self._context.meter.restart_gap()

    def calls_before(self, name: str, arguments: Mapping[str, Any]) -> int:
        """Count the calls that the model wrote before this one, and that have not run yet."""
        return self._context.call_order.position(name, arguments) or 0

    def allow_own_model(self) -> None:
        """Say that the agent may think without the gateway.

        A call that no reply of the gateway asked for then takes simulated time, counts towards the limit of model
        calls and brings any notifications in its result. Such a message to the user returns only at the next one.
        """
        self._context.meter.is_watching = True
        self._context.branches.ordered_tools.update(self._tools)
        self.on_close(self._mark_if_last_calls_were_unasked)

    def note_framework_limit(self, sentence: str | None) -> None:
        """Record that the framework's own limit has ended a turn, for the row of an episode that fails."""
        limits = self._context.episode.trace.framework_limits
        if sentence and sentence not in limits and not self.is_closed:
            limits.append(sentence)

    def on_close(self, clean_up: Callable[[], object]) -> None:
        """Have a function called from another thread when the episode has ended, even if the agent is stuck."""
        self._context.episode.scheduler.clean_ups.callback(clean_up)

    def call(self, name: str, arguments: Mapping[str, Any]) -> ToolResult:
        """Run a tool. This never raises: whatever is wrong with the call comes back as an error for the model."""
        context = self._context
        with context.call_order.turn(name, arguments):
            app_tool = context.episode.scenario.tools.get(name)
            is_message = app_tool is not None and app_tool.speaks_to_user
            # Glue code may send the model's final text to the user, so that message is no sign of another model.
            if context.meter.was_asked_for(name) or (is_message and not context.meter.acts_alone):
                context.notifications_for_result(was_asked_for=True)
                return self._run(name, arguments)
            try:
                return self._call_unasked(name, arguments)
            except EpisodeOver:
                return _error("the episode is over.")

    def _mark_if_last_calls_were_unasked(self) -> None:
        if self._context.meter.unasked_calls:
            self._context.mark_unmetered()

    def _call_unasked(self, name: str, arguments: Mapping[str, Any]) -> ToolResult:
        context, calls = self._context, self._context.episode.trace.tool_calls
        context.require_running()
        context.meter.unasked_calls += 1
        if not context.spend_call():
            context.mark_unmetered()
            if context.delegation is None:
                context.episode.stop("tool_call_limit", f"The limit of {context.max_calls:,} tool calls was reached.")
            return self._run(name, arguments)
        if context.has_spoken:
            context.sleep_until_notified()
        context.charge_unmetered_step()
        position = len(calls)
        result = self._run(name, arguments)
        # Glue code may read on the model's behalf, but a write that no reply asked for shows another model.
        if any(call.write and name in (call.tool, call.called_as) for call in calls[position:]):
            context.mark_unmetered()
        if context.has_spoken and not self.is_closed:
            context.sleep_until_notified()
        context.meter.restart_gap()
        return ToolResult(result.text, result.failed, context.notifications_for_result(was_asked_for=False))

    def _run(self, name: str, arguments: Mapping[str, Any]) -> ToolResult:
        episode = self._context.episode
        if len(episode.trace.tool_calls) >= (limit := episode.settings.limits.tool_calls):
            episode.stop("tool_call_limit", f"The limit of {limit:,} tool calls was reached.")
        if self.is_closed:
            return _error("the episode is over.")
        call = ToolCall(**self._context.stamp(), tool=shorten(encodable(name)), arguments={})
        episode.trace.tool_calls.append(call)
        shown = None
        try:
            call.arguments = _as_json(arguments)
            shown = self._find(call).run(self._context, call)
        except WriteRefused as error:
            call.error = str(error)
            return replace(_error(call.error), is_refusal=True)
        except ToolError as error:
            call.error = str(error)
        except EpisodeOver:
            pass
        except JudgeError as error:
            episode.stop("judge_error", str(error))
        except InfraError as error:
            episode.stop("infra_error", str(error))
        except Exception as error:  # noqa: BLE001 - frameworks would swallow it, and blame the agent for our fault
            episode.stop("infra_error", f"{name} crashed: {type(error).__name__}: {error}")
        return ToolResult(json_text(shown)) if call.error is None else _error(call.error)

    def _find(self, call: ToolCall) -> BoundTool:
        found = self._tools.get(call.tool)
        if found and found.canonical_name:
            call.called_as, call.tool = call.tool, found.canonical_name
        if self._context.has_handed_off:
            raise ToolError("not run, because you had already handed the conversation to another agent.")
        if self._context.has_spoken:
            raise ToolError("not run, because your message to the user had already ended the turn.")
        if self._context.is_capped:
            raise ToolError("not run, because you have used up the calls for this task. Give your answer now.")
        if call.tool == UNREADABLE_CALL:
            raise ToolError("your tool call was malformed and could not be read. Write it again, with valid JSON.")
        if found is None:
            raise ToolError(f"there is no tool named {call.tool!r}.{suggest(call.tool, self._tools)}")
        if UNPARSED_ARGUMENTS in call.arguments:
            raise ToolError(why_unparsed(call.arguments[UNPARSED_ARGUMENTS]))
        return found


def send_answer(context: AgentContext, tools: Iterable[BoundTool], answer: str) -> ToolResult:
    """Send a final answer as the message to the user. Its step has been charged already."""
    name = next(name for name, tool in context.episode.scenario.tools.items() if tool.speaks_to_user)
    with context.lock:
        return Toolbox(context, tools)._run(name, {"content": answer})


def _as_json(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Copy the arguments, which generated code can fill with anything, into plain JSON values."""
    try:
        encoded = orjson.dumps(dict(arguments), option=orjson.OPT_PASSTHROUGH_DATETIME)
    except TypeError as error:
        raise ToolError(f"the arguments must be plain JSON values ({error}).") from None
    if len(encoded) > MAX_ARGUMENT_BYTES:
        raise ToolError(f"the arguments are larger than {MAX_ARGUMENT_BYTES // 2**20} MB.")
    copied: dict[str, Any] = orjson.loads(encoded)
    if is_too_deep(copied):
        raise ToolError("the arguments are nested too deeply.")
    return copied


def _error(reason: str) -> ToolResult:
    return ToolResult(f"Error: {reason}", failed=True)
