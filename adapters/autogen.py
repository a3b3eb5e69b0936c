"""AutoGen's stock agent, `AssistantAgent`."""

import asyncio
import sys
from collections.abc import AsyncGenerator, Iterator, Mapping, Sequence
from typing import Any, cast

from autogen_agentchat.agents import AssistantAgent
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
from autogen_core.tools import TextResultContent, Tool, ToolResult, ToolSchema, Workbench

from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox
from are_core.json_text import json_text
from are_core.models.provider import Message, ModelRequest, estimate_usage
from are_core.models.reply import Reply, RequestedCall, parse_arguments


class AutoGenAgent:
    """Runs the assistant once for each message; it keeps its own context."""

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str) -> None:
        client = GatewayClient(model)
        self._assistant = AssistantAgent(
            "assistant",
            client,
            workbench=_WorldWorkbench(tools, client),
            system_message=instructions,
            # The default, 1, would make the first tool result the final answer.
            max_tool_iterations=sys.maxsize,
        )

    def respond(self, message: str) -> str:
        return asyncio.run(self._assistant.run(task=message)).messages[-1].to_text()


class GatewayClient(ChatCompletionClient):
    """The gateway as an AutoGen model client. It blocks its event loop, which no other agent shares.

    Attributes:
        unanswered: The names of the tools that the last reply called and that have not run yet.
    """

    def __init__(self, gateway: Gateway) -> None:
        self.unanswered: list[str] = []
        self._gateway = gateway
        self._usage = RequestUsage(0, 0)

    async def create(
        self, messages: Sequence[LLMMessage], *, tools: Sequence[Tool | ToolSchema] = (), **_options: Any
    ) -> CreateResult:
        request = _request(messages, tools)
        reply = self._gateway.complete(request.messages, request.tools)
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

    def count_tokens(self, messages: Sequence[LLMMessage], *, tools: Sequence[Tool | ToolSchema] = ()) -> int:
        return estimate_usage(_request(messages, tools), {}).input_tokens

    def remaining_tokens(self, messages: Sequence[LLMMessage], *, tools: Sequence[Tool | ToolSchema] = ()) -> int:
        """Claim room, since only the provider knows; an overflow ends the episode in every arm alike."""
        return sys.maxsize

    @property
    def capabilities(self) -> Any:
        return self.model_info

    @property
    def model_info(self) -> ModelInfo:
        return ModelInfo(
            vision=False, function_calling=True, json_output=False, family="unknown", structured_output=False
        )


class _WorldWorkbench(Workbench):
    """The episode's tools. Calls run inline, without yielding to the event loop, which keeps them in order."""

    def __init__(self, toolbox: Toolbox, client: GatewayClient) -> None:
        self._toolbox = toolbox
        self._client = client
        self._schemas = {tool.name: cast(ToolSchema, tool.schema["function"]) for tool in toolbox}

    async def list_tools(self) -> list[ToolSchema]:
        # While a reply is being run, its invented names are listed too, so that the episode answers them as it does
        # in every other arm. They are gone again before the next request.
        invented = [ToolSchema(name=name) for name in self._client.unanswered if name not in self._schemas]
        return [*self._schemas.values(), *invented]

    async def call_tool(
        self,
        name: str,
        arguments: Mapping[str, Any] | None = None,
        cancellation_token: CancellationToken | None = None,
        call_id: str | None = None,
    ) -> ToolResult:
        self._client.unanswered.remove(name)
        result = self._toolbox.call(name, arguments or {})
        return ToolResult(name=name, result=[TextResultContent(content=result.text)], is_error=result.failed)

    async def start(self) -> None:
        """The episode owns the tools' lifetime and state, so this and the methods below have nothing to do."""

    async def stop(self) -> None: ...

    async def reset(self) -> None: ...

    async def save_state(self) -> Mapping[str, Any]:
        return {}

    async def load_state(self, state: Mapping[str, Any]) -> None: ...


def _request(messages: Sequence[LLMMessage], tools: Sequence[Tool | ToolSchema]) -> ModelRequest:
    schemas = [{"type": "function", "function": tool if isinstance(tool, dict) else tool.schema} for tool in tools]
    return ModelRequest([converted for message in messages for converted in _to_openai(message)], schemas)


def _to_openai(message: LLMMessage) -> Iterator[Message]:
    if isinstance(message, FunctionExecutionResultMessage):
        yield from ({"role": "tool", "tool_call_id": each.call_id, "content": each.content} for each in message.content)
    elif not isinstance(message, AssistantMessage):
        yield {"role": "system" if isinstance(message, SystemMessage) else "user", "content": message.content}
    elif isinstance(message.content, str):
        yield Reply(message.content).as_message()
    else:
        calls = tuple(RequestedCall(call.id, call.name, parse_arguments(call.arguments)) for call in message.content)
        yield Reply(message.thought or "", calls).as_message()
