"""`langchain.agents.create_agent`, levelled: it sends what `react` would send."""

import sys
from collections.abc import Callable
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, SummarizationMiddleware, TodoListMiddleware, ToolCallRequest
from langchain_core.messages import HumanMessage, ToolMessage
from langchain_core.runnables import RunnableConfig
from langgraph.pregel import Pregel
from pydantic import Field

from adapters.langgraph.gateways import GatewayChatModel, WorldTool
from adapters.options import FrameworkOptions
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox

# One call at a time keeps a reply's calls in order, and the graph's own step limit must never bind.
_CONFIG: RunnableConfig = {"max_concurrency": 1, "recursion_limit": sys.maxsize}


class GraphAgent:
    """Invokes a graph once for each message, handing back the earlier ones."""

    def __init__(self, graph: Pregel[Any, Any, Any, Any], config: RunnableConfig) -> None:
        self._graph = graph
        self._config = config
        self._history: list[Any] = []

    def respond(self, message: str) -> str:
        # Streamed, so that the history survives a run that a limit cuts short.
        for state in self._graph.stream(
            {"messages": [*self._history, HumanMessage(message)]}, self._config, stream_mode="values"
        ):
            self._history = state["messages"]
        return str(self._history[-1].text)


class LangGraphAgent(GraphAgent):
    class Options(FrameworkOptions):
        todo_list: bool = False
        summarize_after_tokens: int | None = Field(default=None, ge=1)

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str, **given: Any) -> None:
        options, chat_model = self.Options(**given), GatewayChatModel(gateway=model)
        middleware: list[AgentMiddleware[Any, Any, Any]] = [_UnknownToolsToToolbox(tools)]
        if options.todo_list:
            middleware.append(TodoListMiddleware())
        if options.summarize_after_tokens:
            middleware.append(SummarizationMiddleware(chat_model, trigger=("tokens", options.summarize_after_tokens)))
        graph = create_agent(
            chat_model,
            [WorldTool.wrap(tool, tools) for tool in tools],
            system_prompt=instructions,
            middleware=middleware,
        )
        super().__init__(graph, _CONFIG)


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
