"""The two stock agents of smolagents, `ToolCallingAgent` and `CodeAgent`."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import smolagents
from pydantic import Field, field_validator
from smolagents.models import (
    ChatMessageStreamDelta,
    ChatMessageToolCall,
    ChatMessageToolCallFunction,
    ChatMessageToolCallStreamDelta,
)
from smolagents.monitoring import AgentLogger, LogLevel, TokenUsage
from smolagents.utils import AgentToolCallError

from adapters.options import FrameworkOptions
from adapters.wording import answer_text, parameter_terms
from are_core.base.json_text import json_text
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Tool, Toolbox
from are_core.errors import EpisodeOver
from are_core.models.reply import UNPARSED_ARGUMENTS, parse_arguments
from are_core.scripted.dialects import FINAL_ANSWER


class _SmolAgent:
    """Runs the agent once for each message, without resetting its memory."""

    _agent: smolagents.MultiStepAgent

    def respond(self, message: str) -> str:
        return answer_text(self._agent.run(message, reset=False))


class SmolToolCallingAgent(_SmolAgent):
    class Options(FrameworkOptions):
        planning_interval: int | None = Field(default=None, ge=1)

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str, **given: Any) -> None:
        settings = _settings(model, instructions, self.Options(**given).planning_interval)
        wrapped = [WorldTool(tool, partial(call_from_reply, tools)) for tool in tools]
        # One thread keeps a reply's calls in order.
        self._agent = _ToolCallingAgent(tools, tools=wrapped, max_tool_threads=1, **settings)


class SmolCodeAgent(_SmolAgent):
    class Options(SmolToolCallingAgent.Options):
        additional_authorized_imports: list[str] = Field(default_factory=list)

        @field_validator("additional_authorized_imports")
        @classmethod
        def _installed(cls, modules: list[str]) -> list[str]:
            for module in modules:
                package = module.partition(".")[0]
                if module != "*" and not (package.isidentifier() and find_spec(package)):
                    raise ValueError(f"{module!r} is not an installed module")
            return modules

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str, **given: Any) -> None:
        options = self.Options(**given)
        imports = ["json", *options.additional_authorized_imports]
        # The default timeout does not stop the code, yet tells the model that it failed. The wall limit covers it.
        executor = smolagents.LocalPythonExecutor(imports, max_print_outputs_length=sys.maxsize, timeout_seconds=None)
        self._agent = smolagents.CodeAgent(
            tools=[WorldTool(tool, partial(call_from_code, tools, executor), spell_out_terms=True) for tool in tools],
            executor=executor,
            additional_authorized_imports=imports,
            **_settings(model, instructions, options.planning_interval),
        )


def call_from_reply(toolbox: Toolbox, name: str, arguments: Any) -> str:
    """Run a call that a `ToolCallingAgent` has read, whatever its arguments are."""
    raw = arguments if isinstance(arguments, str) else json_text(arguments)
    return toolbox.call(str(name), parse_arguments(raw)).text_with_news


def call_from_code(
    toolbox: Toolbox, executor: smolagents.LocalPythonExecutor, name: str, arguments: dict[str, Any]
) -> Any:
    """Run a call that generated code makes."""
    if toolbox.is_closed:
        raise EpisodeOver
    result = toolbox.call(name, arguments)
    # Code often discards a result, and no other arm can overlook an error or the news.
    if result.failed:
        executor.state["_print_outputs"] += f"{name}: {result.text}\n"
    if result.news:
        executor.state["_print_outputs"] += f"{result.news}\n"
    return result.value


class WorldTool(smolagents.Tool):
    """A tool of the episode.

    Args:
        spell_out_terms: Whether to repeat defaults and item types in words, since `CodeAgent` shows no schema.
    """

    skip_forward_signature_validation = True
    output_type = "any"

    def __init__(
        self, tool: Tool, call: Callable[[str, dict[str, Any]], Any], *, spell_out_terms: bool = False
    ) -> None:
        self.source = tool
        self.name = tool.name
        self.description = tool.description
        self.inputs = {}
        for name, schema in tool.parameters["properties"].items():
            terms = f" ({parameter_terms(tool, name)})" if spell_out_terms else ""
            self.inputs[name] = {"type": "any", **schema, "description": schema["description"] + terms}
        self._call = call
        self.is_initialized = True

    def __call__(self, /, *positional: Any, sanitize_inputs_outputs: bool = False, **named: Any) -> Any:
        # smolagents lets code pass all arguments as one dict.
        if len(positional) == 1 and not named and isinstance(positional[0], dict):
            return self._call(self.name, positional[0])
        if len(positional) > len(self.inputs) or named.keys() & list(self.inputs)[: len(positional)]:
            raise TypeError(f"{self.name} takes each of these arguments once: {', '.join(self.inputs) or 'none'}")
        return self._call(self.name, dict(zip(self.inputs, positional, strict=False)) | named)


class GatewayModel(smolagents.Model):
    """The gateway as a smolagents model."""

    def __init__(self, gateway: Gateway) -> None:
        super().__init__(flatten_messages_as_text=True, model_id="are-arena-gateway")
        self._gateway = gateway
        self._calls_in_text = 0

    def generate(
        self,
        messages: list[smolagents.ChatMessage],
        stop_sequences: list[str] | None = None,
        response_format: dict[str, str] | None = None,
        tools_to_call_from: list[smolagents.Tool] | None = None,
        **options: Any,
    ) -> smolagents.ChatMessage:
        offered = tools_to_call_from or []
        foreign = [tool for tool in offered if not isinstance(tool, WorldTool)]
        request = self._prepare_completion_kwargs(list(messages), stop_sequences, response_format, foreign, **options)
        history = [{"role": each["role"].value, "content": each["content"]} for each in request.pop("messages")]
        # smolagents would mark every optional argument as nullable, inviting a null that the tool refuses.
        schemas = [
            tool.source.described_as(tool.description).schema for tool in offered if isinstance(tool, WorldTool)
        ] + request.pop("tools", [])
        reply = self._gateway.complete(history, schemas, **request)
        calls = [
            ChatMessageToolCall(ChatMessageToolCallFunction(call.arguments, call.name), call.id, "function")
            for call in reply.calls
        ]
        return smolagents.ChatMessage(
            smolagents.MessageRole.ASSISTANT,
            content=reply.text or (None if calls else ""),
            tool_calls=calls or None,
            token_usage=TokenUsage(reply.usage.input_tokens, reply.usage.output_tokens),
        )

    def generate_stream(self, messages: list[smolagents.ChatMessage], **options: Any) -> Iterator[Any]:
        """Stream the whole reply as one piece."""
        reply = self.generate(messages, **options)
        calls = [
            ChatMessageToolCallStreamDelta(
                at,
                call.id,
                call.type,
                ChatMessageToolCallFunction(json_text(call.function.arguments), call.function.name),
            )
            for at, call in enumerate(reply.tool_calls or ())
        ]
        yield ChatMessageStreamDelta(str(reply.content or ""), calls or None, reply.token_usage)

    def parse_tool_calls(self, message: smolagents.ChatMessage) -> smolagents.ChatMessage:
        """Read a call that the model wrote as text, and replace its random id so that traces repeat."""
        parsed = super().parse_tool_calls(message)
        for call in parsed.tool_calls or ():
            self._calls_in_text += 1
            call.id = f"text_call_{self._calls_in_text}"
        return parsed


class _ToolCallingAgent(smolagents.ToolCallingAgent):
    """Leaves validation to the episode.

    The stock method refuses bad calls in its own words, and then drops the results of the reply's other calls from
    the history although they took effect.
    """

    def __init__(self, toolbox: Toolbox, **settings: Any) -> None:
        super().__init__(**settings)
        self._toolbox = toolbox

    def execute_tool_call(self, tool_name: str, arguments: Any) -> Any:
        if tool_name != FINAL_ANSWER:
            return call_from_reply(self._toolbox, tool_name, arguments)
        if isinstance(arguments, dict) and UNPARSED_ARGUMENTS in arguments:
            raise AgentToolCallError("The arguments are not a valid JSON object.", self.logger)
        return super().execute_tool_call(tool_name, arguments)


class _SilentLogger(AgentLogger):
    """Even at its lowest level, the stock logger builds panels for every step."""

    def log(self, *_content: Any, **_style: Any) -> None: ...


def _settings(model: Gateway, instructions: str, planning_interval: int | None) -> dict[str, Any]:
    return {
        "model": GatewayModel(model),
        "instructions": instructions,
        "max_steps": sys.maxsize,
        "planning_interval": planning_interval,
        "logger": _SilentLogger(LogLevel.OFF),
    }
