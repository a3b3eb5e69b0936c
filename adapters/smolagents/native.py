"""smolagents as its tutorial has it: `@tool` functions and `OpenAIModel`."""

import copy
from collections.abc import Collection

import smolagents

from adapters.external.protocols.protocol import MODEL_NAME
from adapters.openai_transport import CLIENT_SETTINGS, http_client
from adapters.typed_functions import Function, converted, typed_functions
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox


def native_tools(toolbox: Toolbox, only: Collection[str] | None = None) -> list[smolagents.Tool]:
    """Return what `@tool` makes of each tool's function, or of those that `only` names."""
    return [_bound_tool(each) for each in typed_functions(toolbox, only)]


def native_model(gateway: Gateway) -> smolagents.OpenAIModel:
    """Return smolagents' own OpenAI client, with the gateway as its server."""
    return smolagents.OpenAIModel(
        MODEL_NAME,
        api_base=CLIENT_SETTINGS["base_url"],
        api_key=CLIENT_SETTINGS["api_key"],
        client_kwargs=CLIENT_SETTINGS | {"http_client": http_client(gateway)},
        retry=False,
    )


def _bound_tool(function: Function) -> smolagents.Tool:
    tool = copy.copy(converted(function, smolagents.tool))
    vars(tool)["forward"] = function
    return tool
