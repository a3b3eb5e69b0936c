"""The two gateways as AutoGen's own types: a tool and a model client."""

import sys
from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, cast

from autogen_core import CancellationToken, FunctionCall
from autogen_core.models import (
    AssistantMessage,
    ChatCompletionClient,
    CreateResult,
    FunctionExecutionResultMessage,
    LLMMessage,
    ModelInfo,
    RequestUsage,
    SystemMessage,
)
from autogen_core.tools import BaseTool, ToolSchema
from autogen_core.tools import Tool as AutoGenTool
from pydantic import BaseModel, ConfigDict

from adapters.autogen.internals import acting_member
from are_core.base.json_text import json_text
from are_core.episode.branches import without_blocking
from are_core.episode.gateway import Gateway
from are_core.episode.members import active_members
from are_core.episode.toolbox import Tool, Toolbox
from are_core.models.provider import Message, ModelRequest, estimate_usage
from are_core.models.reply import Reply, RequestedCall, parse_arguments


class GatewayClient(ChatCompletionClient):
    """The gateway as an AutoGen model client.

    Attributes:
        unanswered: The names of the tools that the last reply called and that have not run yet.
    """

    def __init__(self, gateway: Gateway, **create_args: Any) -> None:
        self.unanswered: list[str] = []
        self._gateway = gateway
        self._create_args = create_args
        self._usage = RequestUsage(0, 0)

    def for_model(self, name: str | None, **create_args: Any) -> "GatewayClient":
        """Return a client of the model that the run maps this name to."""
        return GatewayClient(self._gateway, model=name, **create_args)

    async def create(
        self, messages: Sequence[LLMMessage], *, tools: Sequence[AutoGenTool | ToolSchema] = (), **options: Any
    ) -> CreateResult:
        request = self.as_request(messages, tools)
        if members := active_members():
            members.turn_to(acting_member())
        fields = self._create_args | _request_options(bool(tools), **options)
        reply = await without_blocking(partial(self._gateway.complete, request.messages, request.tools, **fields))
        if options.get("tool_choice") == "none":
            reply = Reply(reply.text, usage=reply.usage)  # AutoGen would crash on a call that it had forbidden.
        self.unanswered = [call.name for call in reply.calls]
        usage = RequestUsage(reply.usage.input_tokens, reply.usage.output_tokens)
        self._usage = RequestUsage(
            self._usage.prompt_tokens + usage.prompt_tokens, self._usage.completion_tokens + usage.completion_tokens
        )
        if not reply.calls:
            return CreateResult(finish_reason="stop", content=reply.text, usage=usage, cached=False)
        calls = [FunctionCall(call.id, json_text(call.arguments), call.name) for call in reply.calls]
        return CreateResult(
            finish_reason="function_calls", content=calls, thought=reply.text or None, usage=usage, cached=False
        )

    def as_request(self, messages: Sequence[LLMMessage], tools: Sequence[AutoGenTool | ToolSchema]) -> ModelRequest:
        """Write the messages and the tools in OpenAI's format."""
        schemas = [{"type": "function", "function": tool if isinstance(tool, dict) else tool.schema} for tool in tools]
        return ModelRequest([converted for message in messages for converted in to_openai(message)], schemas)

    async def create_stream(
        self, messages: Sequence[LLMMessage], **options: Any
    ) -> AsyncGenerator[str | CreateResult, None]:
        yield await self.create(messages, **options)

    async def close(self) -> None:
        """There is no connection to close."""

    def actual_usage(self) -> RequestUsage:
        return self._usage

    def total_usage(self) -> RequestUsage:
        return self._usage

    def count_tokens(self, messages: Sequence[LLMMessage], *, tools: Sequence[AutoGenTool | ToolSchema] = ()) -> int:
        return estimate_usage(self.as_request(messages, tools), {}).input_tokens

    def remaining_tokens(
        self, messages: Sequence[LLMMessage], *, tools: Sequence[AutoGenTool | ToolSchema] = ()
    ) -> int:
        """Claim room, since only the provider knows; an overflow ends the episode in every arm alike."""
        return sys.maxsize

    @property
    def capabilities(self) -> Any:
        return self.model_info

    @property
    def model_info(self) -> ModelInfo:
        return ModelInfo(
            vision=False, function_calling=True, json_output=True, family="unknown", structured_output=True
        )


def _request_options(
    has_tools: bool,
    tool_choice: AutoGenTool | str = "auto",
    json_output: bool | type[BaseModel] | None = None,
    extra_create_args: Mapping[str, Any] | None = None,
    **_unused: Any,
) -> dict[str, Any]:
    options = dict(extra_create_args or {})
    if has_tools and tool_choice != "auto":
        is_word = isinstance(tool_choice, str)
        options["tool_choice"] = (
            tool_choice if is_word else {"type": "function", "function": {"name": cast(AutoGenTool, tool_choice).name}}
        )
    if isinstance(json_output, type):
        schema = {"name": json_output.__name__, "schema": json_output.model_json_schema()}
        options["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif json_output:
        options["response_format"] = {"type": "json_object"}
    return options


def to_openai(message: LLMMessage) -> Iterator[Message]:
    if isinstance(message, FunctionExecutionResultMessage):
        yield from ({"role": "tool", "tool_call_id": each.call_id, "content": each.content} for each in message.content)
    elif isinstance(message, SystemMessage):
        yield {"role": "system", "content": message.content}
    elif not isinstance(message, AssistantMessage):
        # Teammates speak in the user's role, and not every provider takes a name beside it.
        speaker = "" if message.source == "user" else f"{message.source} said:\n"
        parts = [message.content] if isinstance(message.content, str) else message.content
        yield {"role": "user", "content": speaker + "\n".join(part for part in parts if isinstance(part, str))}
    elif isinstance(message.content, str):
        yield Reply(message.content).as_message()
    else:
        calls = tuple(RequestedCall(call.id, call.name, parse_arguments(call.arguments)) for call in message.content)
        yield Reply(message.thought or "", calls).as_message()


class _Arguments(BaseModel):
    model_config = ConfigDict(extra="allow")


class WorldTool(BaseTool[_Arguments, Any]):
    """A tool of the episode."""

    def __init__(self, tool: Tool, toolbox: Toolbox) -> None:
        super().__init__(_Arguments, str, tool.name, tool.description)
        self._source = tool
        self._toolbox = toolbox

    @property
    def schema(self) -> ToolSchema:
        return cast(ToolSchema, self._source.schema["function"])

    async def run(self, args: _Arguments, cancellation_token: CancellationToken) -> str:
        return await self.run_json(args.model_dump(), cancellation_token)

    async def run_json(
        self, args: Mapping[str, Any], cancellation_token: CancellationToken, call_id: str | None = None
    ) -> str:
        return (await without_blocking(partial(self._toolbox.call, self.name, args))).text_with_news
