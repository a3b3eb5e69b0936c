"""LangGraph as its tutorial has it: `@tool` functions and `ChatOpenAI`."""

from collections.abc import Collection

from langchain_core.tools import BaseTool, tool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_openai import ChatOpenAI

from adapters.external.protocols.protocol import MODEL_NAME
from adapters.openai_transport import CLIENT_SETTINGS, async_http_client, http_client
from adapters.typed_functions import Function, converted, typed_functions
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox


def native_tools(toolbox: Toolbox, only: Collection[str] | None = None) -> list[BaseTool]:
    """Return what `@tool` makes of each tool's function, or of those that `only` names."""
    return [converted(each, _as_tool).model_copy(update={"func": each}) for each in typed_functions(toolbox, only)]


def native_model(gateway: Gateway) -> ChatOpenAI:
    """Return LangChain's own OpenAI client, with the gateway as its server."""
    return ChatOpenAI(
        model=MODEL_NAME,
        http_client=http_client(gateway),
        http_async_client=async_http_client(gateway),
        use_responses_api=False,
        openai_proxy=None,
        **CLIENT_SETTINGS,
    )


def _as_tool(function: Function) -> BaseTool:
    made = tool(function)
    convert_to_openai_tool(made)  # The tool remembers its schema, and so do its copies.
    return made
