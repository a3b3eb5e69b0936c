"""AutoGen as its tutorial has it: `AssistantAgent`, functions as tools, and `OpenAIChatCompletionClient`."""

import sys
from collections.abc import Collection
from typing import Any, Self

from autogen_agentchat.agents import AssistantAgent
from autogen_core import CancellationToken
from autogen_core.model_context import (
    BufferedChatCompletionContext,
    ChatCompletionContext,
    HeadAndTailChatCompletionContext,
)
from autogen_core.models import ModelInfo
from autogen_core.tools import BaseTool, FunctionTool, ToolSchema
from autogen_ext.models.openai import OpenAIChatCompletionClient
from pydantic import BaseModel, PositiveInt, model_validator

from adapters.autogen.internals import completions_of
from adapters.autogen.limits import limit_reached
from adapters.autogen.scripted import STOP_WORD
from adapters.external.protocols.protocol import MODEL_NAME
from adapters.openai_transport import CLIENT_SETTINGS, async_http_client, skip_type_walk
from adapters.options import FrameworkOptions
from adapters.typed_functions import Function, converted, typed_functions
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox

_MODEL_INFO = ModelInfo(
    vision=False,
    function_calling=True,
    json_output=True,
    family="unknown",
    structured_output=True,
    multiple_system_messages=True,
)


class NativeAutoGenAgent:
    """Runs the assistant once for each message; it keeps its own context."""

    class Options(FrameworkOptions):
        # AutoGen's default, 1, would make the first tool result the final answer.
        max_tool_iterations: PositiveInt = sys.maxsize
        buffer_size: PositiveInt | None = None
        head_size: PositiveInt | None = None

        @model_validator(mode="after")
        def _head_needs_a_tail(self) -> Self:
            if self.head_size and not self.buffer_size:
                raise ValueError("head_size needs buffer_size, the number of latest messages to keep")
            return self

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str, **given: Any) -> None:
        options = self.Options(**given)
        model.add_briefing(instructions)
        self._toolbox = tools
        self._assistant = AssistantAgent(
            "assistant",
            native_model(model),
            tools=[*native_tools(tools)],
            max_tool_iterations=options.max_tool_iterations,
            model_context=_context(options),
        )

    async def respond(self, message: str) -> str:
        result = await self._assistant.run(task=message)
        self._toolbox.note_framework_limit(limit_reached(self._assistant, result))
        # Its stock prompt asks for this word, which is meant for the program and not for the user.
        return result.messages[-1].to_text().rstrip().removesuffix(STOP_WORD).rstrip()


def native_tools(toolbox: Toolbox, only: Collection[str] | None = None) -> list[BaseTool[Any, Any]]:
    """Return what an `AssistantAgent` makes of each tool's function, or of those that `only` names."""
    return [_BoundTool(each) for each in typed_functions(toolbox, only)]


def native_model(gateway: Gateway) -> OpenAIChatCompletionClient:
    """Return AutoGen's own OpenAI client, with the gateway as its server."""
    settings: dict[str, Any] = CLIENT_SETTINGS | {"http_client": async_http_client(gateway)}
    model = OpenAIChatCompletionClient(model=MODEL_NAME, model_info=_MODEL_INFO, **settings)
    skip_type_walk(completions_of(model))
    return model


class _BoundTool(BaseTool[BaseModel, Any]):
    """A `FunctionTool`'s schema and validation, which are shared between episodes, on this episode's function.

    It runs inline, as an `async` function that awaits nothing does, which keeps a reply's calls in order.
    """

    def __init__(self, function: Function) -> None:
        shared, self._schema = converted(function, _as_tool)
        super().__init__(shared.args_type(), shared.return_type(), shared.name, shared.description)
        self._function = function

    @property
    def schema(self) -> ToolSchema:
        return self._schema

    async def run(self, args: BaseModel, cancellation_token: CancellationToken) -> Any:
        return self._function(**dict(args))


def _as_tool(function: Function) -> tuple[FunctionTool, ToolSchema]:
    tool = FunctionTool(function, description=function.__doc__ or "")
    return tool, tool.schema


def _context(options: NativeAutoGenAgent.Options) -> ChatCompletionContext | None:
    if options.buffer_size and options.head_size:
        return HeadAndTailChatCompletionContext(options.head_size, options.buffer_size)
    return BufferedChatCompletionContext(options.buffer_size) if options.buffer_size else None
