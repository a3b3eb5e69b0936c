"""LangGraph's stock agent, `langchain.agents.create_agent`."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, ToolCallRequest
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage, convert_to_openai_messages
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import SkipValidation

from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Tool, Toolbox
from are_core.models.provider import Message
from are_core.models.reply import Reply, RequestedCall

# One call at a time keeps a reply's calls in order, and the graph's own step limit must never bind.
_CONFIG: RunnableConfig = {"max_concurrency": 1, "recursion_limit": sys.maxsize}


class LangGraphAgent:
    """Invokes the graph once for each message, handing back the earlier ones."""

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str) -> None:
        self._graph = create_agent(
            GatewayChatModel(gateway=model),
            [WorldTool.wrap(tool, tools) for tool in tools],
            system_prompt=instructions,
            middleware=[_UnknownToolsToToolbox(tools)],
        )
        self._history: list[Any] = []

    def respond(self, message: str) -> str:
        # Streamed, so that the history survives a run that a limit cuts short.
        for state in self._graph.stream(
            {"messages": [*self._history, HumanMessage(message)]}, _CONFIG, stream_mode="values"
        ):
            self._history = state["messages"]
        return str(self._history[-1].text)


class WorldTool(BaseTool):
    """A tool of the episode. A subclass, because `StructuredTool` drops arguments with certain names."""

    source: SkipValidation[Tool]
    toolbox: Toolbox

    @classmethod
    def wrap(cls, tool: Tool, toolbox: Toolbox) -> "WorldTool":
        return cls(
            name=tool.name, description=tool.description, args_schema=tool.parameters, source=tool, toolbox=toolbox
        )

    def _run(self, /, **arguments: Any) -> str:
        return self.toolbox.call(self.name, arguments).text


class GatewayChatModel(BaseChatModel):
    """The gateway as a LangChain chat model."""

    gateway: Gateway

    @property
    def _llm_type(self) -> str:
        return "are-arena-gateway"

    def bind_tools(
        self, tools: Sequence[Any], *, tool_choice: str | None = None, **options: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        schemas = [
            each.source.schema if isinstance(each, WorldTool) else convert_to_openai_tool(each) for each in tools
        ]
        if tool_choice:
            options["tool_choice"] = "required" if tool_choice == "any" else tool_choice
        return self.bind(tools=schemas, **options)

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **options: Any
    ) -> ChatResult:
        if stop:
            options["stop"] = stop
        reply = self.gateway.complete([_to_openai(message) for message in messages], **options)
        calls = [{"id": call.id, "name": call.name, "args": call.arguments} for call in reply.calls]
        return ChatResult(generations=[ChatGeneration(message=AIMessage(reply.text, tool_calls=calls))])


class _UnknownToolsToToolbox(AgentMiddleware):
    """Lets the episode answer a call to a tool that does not exist, as it does in every other arm."""

    def __init__(self, toolbox: Toolbox) -> None:
        super().__init__()
        self._toolbox = toolbox

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Any:
        if request.tool is not None:
            return handler(request)
        call = request.tool_call
        return ToolMessage(self._toolbox.call(call["name"], call["args"]).text, tool_call_id=call["id"], status="error")


def _to_openai(message: BaseMessage) -> Message:
    if isinstance(message, AIMessage):
        calls = tuple(RequestedCall(call["id"] or "", call["name"], call["args"]) for call in message.tool_calls)
        return Reply(str(message.text), calls).as_message()
    if isinstance(message, ToolMessage):
        return {"role": "tool", "tool_call_id": message.tool_call_id, "content": str(message.text)}
    return convert_to_openai_messages(message)
