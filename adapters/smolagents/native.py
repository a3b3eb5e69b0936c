"""smolagents as its tutorial has it: `ToolCallingAgent`, `@tool` functions and `OpenAIModel`."""

import copy
from collections.abc import Collection
from functools import cache
from typing import Any

import smolagents
from pydantic import PositiveInt
from smolagents.models import get_tool_json_schema

from adapters.external.protocols.protocol import MODEL_NAME
from adapters.openai_transport import CLIENT_SETTINGS, http_client, skip_type_walk
from adapters.options import FrameworkOptions
from adapters.smolagents.gateways import with_sorted_ids
from adapters.smolagents.levelled import SmolAgent
from adapters.smolagents.limits import limit_reached
from adapters.smolagents.stock import StockAgent
from adapters.typed_functions import Function, converted, typed_functions
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox


class NativeSmolAgent(SmolAgent):
    class Options(FrameworkOptions):
        max_steps: PositiveInt | None = None
        planning_interval: PositiveInt | None = None

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str, **given: Any) -> None:
        model.add_briefing(instructions)
        self._toolbox = tools
        options = self.Options(**given).model_dump(exclude_none=True)
        self._agent = StockAgent(native_tools(tools), native_model(model), **options)

    def respond(self, message: str) -> str:
        answer = super().respond(message)
        self._toolbox.note_framework_limit(limit_reached(self._agent))
        return answer


def native_tools(toolbox: Toolbox, only: Collection[str] | None = None) -> list[smolagents.Tool]:
    """Return what `@tool` makes of each tool's function, or of those that `only` names."""
    return [_bound_tool(each) for each in typed_functions(toolbox, only)]


class _OpenAIModel(smolagents.OpenAIModel):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._schema_of = cache(get_tool_json_schema)

    def generate(self, *arguments: Any, **options: Any) -> smolagents.ChatMessage:
        if offered := options.get("tools_to_call_from"):
            # The client would convert every tool again. `tools` replaces its result; one tool sets `tool_choice`.
            options |= {"tools_to_call_from": offered[:1], "tools": [self._schema_of(each) for each in offered]}
        message = super().generate(*arguments, **options)
        message.tool_calls = message.tool_calls and with_sorted_ids(message.tool_calls)
        return message


def native_model(gateway: Gateway) -> smolagents.OpenAIModel:
    """Return smolagents' own OpenAI client, with the gateway as its server."""
    model = _OpenAIModel(
        MODEL_NAME,
        api_base=CLIENT_SETTINGS["base_url"],
        api_key=CLIENT_SETTINGS["api_key"],
        client_kwargs=CLIENT_SETTINGS | {"http_client": http_client(gateway)},
        retry=False,
    )
    skip_type_walk(model.client.chat.completions)
    return model


def _bound_tool(function: Function) -> smolagents.Tool:
    tool = copy.copy(converted(function, smolagents.tool))
    vars(tool)["forward"] = function
    return tool
