"""`AssistantAgent`, levelled: it sends what `react` would send."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, cast

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.messages import ToolCallExecutionEvent
from autogen_core import CancellationToken
from autogen_core.models import LLMMessage
from autogen_core.tools import TextResultContent, ToolResult, ToolSchema, Workbench

from adapters.autogen.gateways import GatewayClient, to_openai
from adapters.history import HistoryConverter
from adapters.options import FrameworkOptions
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox
from are_core.models.provider import ModelRequest, Schemas


class AutoGenAgent:
    """Runs the assistant once for each message; it keeps its own context."""

    class Options(FrameworkOptions):
        reflect_on_tool_use: bool = False

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str, **given: Any) -> None:
        self._reflects = self.Options(**given).reflect_on_tool_use
        client = _Client(model, tools)
        self._assistant = AssistantAgent(
            "assistant",
            client,
            workbench=_WorldWorkbench(tools, client),
            system_message=instructions,
            # The default, 1, would make the first tool result the final answer. But it reflects only at that limit.
            max_tool_iterations=1 if self._reflects else sys.maxsize,
            reflect_on_tool_use=self._reflects,
        )

    async def respond(self, message: str) -> str:
        result = await self._assistant.run(task=message)
        # A reflection is not the answer: as in a team of one, the assistant goes on until it calls no tool.
        while self._reflects and any(isinstance(each, ToolCallExecutionEvent) for each in result.messages):
            result = await self._assistant.run()
        return result.messages[-1].to_text()


class _Client(GatewayClient):
    """Converts nothing twice, since the assistant only adds messages, and offers all the tools or none."""

    def __init__(self, gateway: Gateway, toolbox: Toolbox) -> None:
        super().__init__(gateway)
        self._as_history = HistoryConverter(to_openai)
        self._schemas = Schemas(tool.schema for tool in toolbox)

    def as_request(self, messages: Sequence[LLMMessage], tools: Sequence[Any]) -> ModelRequest:
        return ModelRequest(self._as_history(messages), self._schemas if tools else [])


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
