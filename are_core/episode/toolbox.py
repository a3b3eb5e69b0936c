"""The gateway for tools: every call by an agent is validated, run, logged and rendered here."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import orjson

from are_core.episode.seat import Seat
from are_core.errors import EpisodeOver, InfraError, JudgeError, ToolError, shorten, suggest
from are_core.json_text import encodable, json_text
from are_core.models.reply import UNPARSED_ARGUMENTS, is_too_deep
from are_core.trace import ToolCall

MAX_ARGUMENT_BYTES = 2**20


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


@dataclass(frozen=True)
class ToolResult:
    """What a call gave.

    Attributes:
        text: JSON, or a sentence that starts with `Error:`.
    """

    text: str
    failed: bool = False

    @property
    def value(self) -> Any:
        """The result as fresh lists and dicts for generated code, or the text of the error."""
        return self.text if self.failed else orjson.loads(self.text)


@dataclass(frozen=True)
class BoundTool:
    """A tool and what runs it. `run` completes the call's record and returns what the agent is shown."""

    tool: Tool
    run: Callable[[Seat, ToolCall], Any]


class Toolbox:
    """The tools that one agent has. Iterating gives each `Tool`."""

    def __init__(self, seat: Seat, tools: Iterable[BoundTool]) -> None:
        self._seat = seat
        self._tools = {each.tool.name: each for each in tools}

    def __iter__(self) -> Iterator[Tool]:
        return (each.tool for each in self._tools.values())

    @property
    def is_closed(self) -> bool:
        """Whether the episode has ended, after which calls do nothing."""
        return self._seat.episode.ending is not None

    def call(self, name: str, arguments: Mapping[str, Any]) -> ToolResult:
        """Run a tool. This never raises: whatever is wrong with the call comes back as an error for the model."""
        episode = self._seat.episode
        with self._seat.lock:
            if len(episode.trace.tool_calls) >= (limit := episode.settings.limits.tool_calls):
                episode.stop("tool_call_limit", f"The limit of {limit:,} tool calls was reached.")
            if self.is_closed:
                return _error("the episode is over.")
            call = ToolCall(**self._seat.stamp(), tool=shorten(encodable(name)), arguments={})
            episode.trace.tool_calls.append(call)
            shown = None
            try:
                call.arguments = _as_json(arguments)
                shown = self._find(call).run(self._seat, call)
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
        if self._seat.has_spoken:
            raise ToolError("not run, because your message to the user had already ended the turn.")
        if call.tool not in self._tools:
            raise ToolError(f"there is no tool named {call.tool!r}.{suggest(call.tool, self._tools)}")
        if UNPARSED_ARGUMENTS in call.arguments:
            raise ToolError("the arguments are not a valid JSON object. Call the tool again with valid JSON.")
        return self._tools[call.tool]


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
