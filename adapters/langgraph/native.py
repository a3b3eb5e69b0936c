"""LangGraph as its tutorial has it: `create_agent`, `@tool` functions and `ChatOpenAI`."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import (
    AgentMiddleware,
    ClearToolUsesEdit,
    ContextEditingMiddleware,
    SummarizationMiddleware,
    ToolErrorMiddleware,
)
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.tools import BaseTool, tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_openai import ChatOpenAI
from pydantic import PositiveInt

from adapters.external.protocols.protocol import MODEL_NAME
from adapters.langgraph.levelled import GraphAgent
from adapters.openai_transport import CLIENT_SETTINGS, async_http_client, http_client, skip_type_walk
from adapters.options import FrameworkOptions
from adapters.typed_functions import Function, converted, typed_functions
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox
from are_core.errors import ToolError


class NativeLangGraphAgent(GraphAgent):
    class Options(FrameworkOptions):
        recursion_limit: PositiveInt | None = None
        handle_tool_errors: bool = False
        summarize_after_tokens: PositiveInt | None = None
        clear_tool_results_after_tokens: PositiveInt | None = None

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str, **given: Any) -> None:
        options, chat_model = self.Options(**given), native_model(model, _ChatOpenAI)
        model.add_briefing(instructions)
        # One call at a time keeps a reply's calls in order.
        config: RunnableConfig = {"max_concurrency": 1}
        if options.recursion_limit:
            config["recursion_limit"] = options.recursion_limit
        middleware = list(_middleware(options, chat_model))
        super().__init__(create_agent(chat_model, native_tools(tools), middleware=middleware), config)


def native_tools(toolbox: Toolbox, only: Collection[str] | None = None) -> list[BaseTool]:
    """Return what `@tool` makes of each tool's function, or of those that `only` names."""
    return [converted(each, _as_tool)[0].model_copy(update={"func": each}) for each in typed_functions(toolbox, only)]


def native_model(gateway: Gateway, kind: type[ChatOpenAI] = ChatOpenAI) -> ChatOpenAI:
    """Return LangChain's own OpenAI client, with the gateway as its server."""
    model = kind(
        model=MODEL_NAME,
        http_client=http_client(gateway),
        http_async_client=async_http_client(gateway),
        use_responses_api=False,
        openai_proxy=None,
        **CLIENT_SETTINGS,
    )
    skip_type_walk(model.client)
    return model


class _ChatOpenAI(ChatOpenAI):
    """Takes only `native_tools`, whose schemas the stock class would work out again for every request."""

    def bind_tools(self, tools: Sequence[Any], **options: Any) -> Runnable[LanguageModelInput, AIMessage]:
        return super().bind_tools([converted(each.func, _as_tool)[1] for each in tools], **options)


def _as_tool(function: Function) -> tuple[BaseTool, dict[str, Any]]:
    made = tool(function)
    return made, convert_to_openai_tool(made)  # The tool remembers part of this work, and so do its copies.


def _middleware(options: NativeLangGraphAgent.Options, model: ChatOpenAI) -> Iterator[AgentMiddleware[Any, Any, Any]]:
    if options.handle_tool_errors:
        yield ToolErrorMiddleware(lambda error, _call: f"Error: {error}" if isinstance(error, ToolError) else None)
    if options.summarize_after_tokens:
        yield SummarizationMiddleware(model, trigger=("tokens", options.summarize_after_tokens))
    if options.clear_tool_results_after_tokens:
        yield ContextEditingMiddleware(edits=[ClearToolUsesEdit(trigger=options.clear_tool_results_after_tokens)])
