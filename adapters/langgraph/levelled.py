"""`langchain.agents.create_agent`, levelled: it sends what `react` would send."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import orjson
from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, SummarizationMiddleware, TodoListMiddleware, ToolCallRequest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.pregel import Pregel
from langgraph.runtime import get_runtime
from pydantic import Field

from adapters.history import HistoryConverter
from adapters.langgraph.gateways import as_ai_message, to_openai, tool_schema
from adapters.options import FrameworkOptions
from are_core.base.json_text import dump_json
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox

# One call at a time keeps a reply's calls in order, and the graph's own step limit must never bind.
_CONFIG: RunnableConfig = {"max_concurrency": 1, "recursion_limit": sys.maxsize}


class GraphAgent:
    """Invokes a graph once for each message, handing back the earlier ones."""

    def __init__(self, graph: Pregel[Any, Any, Any, Any], config: RunnableConfig, context: object = None) -> None:
        self._graph = graph
        self._config = config
        self._context = context
        self._history: list[Any] = []

    def respond(self, message: str) -> str:
        # Streamed, so that the history survives a run that a limit cuts short.
        for state in self._graph.stream(
            {"messages": [*self._history, HumanMessage(message)]},
            self._config,
            context=self._context,
            stream_mode="values",
        ):
            self._history = state["messages"]
        return str(self._history[-1].text)


class LangGraphAgent(GraphAgent):
    class Options(FrameworkOptions):
        todo_list: bool = False
        summarize_after_tokens: int | None = Field(default=None, ge=1)

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str, **given: Any) -> None:
        graph = _graph(dump_json([tool.schema for tool in tools]), instructions, **dict(self.Options(**given)))
        as_history = HistoryConverter[BaseMessage](lambda message: [to_openai(message)])
        super().__init__(graph, _CONFIG, _Context(tools, {tool.name for tool in tools}, model, as_history))


@dataclass(frozen=True)
class _Context:
    """All that belongs to one agent in one episode. The graph's parts find it in LangGraph's runtime."""

    toolbox: Toolbox
    tool_names: set[str]
    gateway: Gateway
    as_history: HistoryConverter[BaseMessage]


@lru_cache(maxsize=32)
def _graph(
    schemas_json: bytes, instructions: str, *, todo_list: bool, summarize_after_tokens: int | None
) -> Pregel[Any, Any, Any, Any]:
    """Compile a graph. It holds nothing but these arguments, so episodes share it."""
    model = _Model()
    middleware: list[AgentMiddleware[Any, Any, Any]] = [_CallsToToolbox()]
    if todo_list:
        middleware.append(TodoListMiddleware())
    if summarize_after_tokens:
        middleware.append(SummarizationMiddleware(model, trigger=("tokens", summarize_after_tokens)))
    return create_agent(model, orjson.loads(schemas_json), system_prompt=instructions, middleware=middleware)


class _Model(BaseChatModel):
    """The gateway of whichever agent is running the graph."""

    @property
    def _llm_type(self) -> str:
        return "are-arena-gateway"

    def bind_tools(self, tools: Sequence[Any], **_options: Any) -> Runnable[Any, AIMessage]:
        return _ModelWithTools([tool_schema(each) for each in tools])

    def _generate(self, messages: list[BaseMessage], *_arguments: Any, **_options: Any) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=_ModelWithTools([]).invoke(messages))])


class _ModelWithTools(Runnable[Any, AIMessage]):
    """A chat model would set up callbacks for every call, which nobody listens to."""

    def __init__(self, schemas: list[dict[str, Any]]) -> None:
        self._schemas = schemas

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_options: Any) -> AIMessage:
        context = get_runtime(_Context).context
        return as_ai_message(context.gateway.complete(context.as_history(input), self._schemas))


class _CallsToToolbox(AgentMiddleware):
    """Lets the episode answer every call, even to a tool that does not exist, except those to a middleware's tools."""

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Any:
        if request.tool is not None:
            return handler(request)
        call, context = request.tool_call, get_runtime(_Context).context
        text = context.toolbox.call(call["name"], call["args"]).text
        if call["name"] not in context.tool_names:
            return ToolMessage(text, tool_call_id=call["id"], status="error")
        return ToolMessage(text, tool_call_id=call["id"], name=call["name"])
