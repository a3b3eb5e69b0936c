"""AutoGen as its tutorial has it: `async` functions as tools, and `OpenAIChatCompletionClient`."""

from collections.abc import Collection
from typing import Any

from autogen_core import CancellationToken
from autogen_core.models import ModelInfo
from autogen_core.tools import BaseTool, FunctionTool, ToolSchema
from autogen_ext.models.openai import OpenAIChatCompletionClient
from pydantic import BaseModel

from adapters.external.protocols.protocol import MODEL_NAME
from adapters.openai_transport import CLIENT_SETTINGS, async_http_client
from adapters.typed_functions import Function, converted, typed_functions
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox

_MODEL_INFO = ModelInfo(
    vision=False,
    function_calling=True,
    json_output=True,
    family="unknown",
    structured_output=True,
    multiple_system_messages=True,
)


def native_tools(toolbox: Toolbox, only: Collection[str] | None = None) -> list[BaseTool[Any, Any]]:
    """Return what an `AssistantAgent` makes of each tool's function, or of those that `only` names."""
    return [_BoundTool(each) for each in typed_functions(toolbox, only)]


def native_model(gateway: Gateway) -> OpenAIChatCompletionClient:
    """Return AutoGen's own OpenAI client, with the gateway as its server."""
    settings: dict[str, Any] = CLIENT_SETTINGS | {"http_client": async_http_client(gateway)}
    return OpenAIChatCompletionClient(model=MODEL_NAME, model_info=_MODEL_INFO, **settings)


class _BoundTool(BaseTool[BaseModel, Any]):
    """A `FunctionTool`'s schema and validation, which are shared between episodes, on this episode's function.

    It runs inline, as an `async` function that awaits nothing does, which keeps a reply's calls in order.
    """

    def __init__(self, function: Function) -> None:
        shared, self._schema = converted(function, _as_tool)
        super().__init__(shared.args_type(), shared.return_type(), shared.name, shared.description)
        self._function = function

    @property
    def schema(self) -> ToolSchema:
        return self._schema

    async def run(self, args: BaseModel, cancellation_token: CancellationToken) -> Any:
        return self._function(**dict(args))


def _as_tool(function: Function) -> tuple[FunctionTool, ToolSchema]:
    tool = FunctionTool(function, description=function.__doc__ or "")
    return tool, tool.schema
