"""An MCP server's tools in the shape of an app."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from are_core.apps.signature import Signature
from are_core.apps.tool import ToolSpec
from are_core.real_apps.declarations import McpServer
from are_core.real_apps.mcp_schemas import plain_name, room_after
from are_core.real_apps.real_app import RealApp

_ANY_PARAMETER = inspect.Parameter("any", inspect.Parameter.KEYWORD_ONLY, default=None)


class McpApp(RealApp):
    """The base of the class that is made for each server."""


class ServerSignature(Signature):
    """The parameters of a tool that only its server can validate.

    Args:
        filled: The arguments that are there, as None, even if a call leaves them out.
    """

    def __init__(self, description: str = "", schema: dict[str, Any] | None = None, filled: Iterable[str] = ()) -> None:
        self.description = description
        self.schema = schema or {"type": "object", "properties": {}, "required": []}
        self.parameters = dict.fromkeys(filled, _ANY_PARAMETER)

    def check_names(self, arguments: Mapping[str, Any]) -> None:
        """Accept any."""

    def bind(self, arguments: Mapping[str, Any], *, strict: bool) -> dict[str, Any]:
        return dict.fromkeys(self.parameters) | dict(arguments)

    def convert(self, name: str, value: Any, *, strict: bool = False) -> Any:
        return value


@dataclass(frozen=True)
class ServerTool(ToolSpec):
    """A tool whose signature is given, and does not follow from its method."""

    given: ServerSignature = field(default_factory=ServerSignature)

    @cached_property
    def signature(self) -> Signature:
        return self.given


class _AnyTools(dict[str, ToolSpec]):
    """Without the server nobody knows which tools it has, and a saved trace may name any."""

    def __missing__(self, _function: str) -> ToolSpec:
        return _stand_in((), writes=True)


def mcp_class(name: str, tools: dict[str, ToolSpec]) -> type[McpApp]:
    """Return the class of one server. The verifier tells apps apart by the names of their classes."""
    kind: type[McpApp] = type(f"Mcp{name}", (McpApp,), {})
    kind.tools = tools
    return kind


def unconnected_class(name: str, server: McpServer, expected: Mapping[str, Iterable[str]]) -> type[McpApp]:
    """Return a class whose tools do nothing, for the oracle's own run and for scoring.

    Args:
        expected: The tools that the scenario's events name, with the arguments that they give.
    """
    reads = read_only_tools(name, server)
    tools = {function: _stand_in(arguments, writes=function not in reads) for function, arguments in expected.items()}
    return mcp_class(name, _AnyTools(tools))


def read_only_tools(name: str, server: McpServer) -> set[str]:
    return {plain_name(each, room_after(name)) for each in server.read_only}


def _stand_in(arguments: Iterable[str], *, writes: bool) -> ToolSpec:
    checks = dict.fromkeys(arguments, _equal_if_given)
    return ServerTool(_do_nothing, writes, for_agent=True, checks=checks, given=ServerSignature(filled=checks))


def _do_nothing(_app: McpApp, /, **_arguments: Any) -> None: ...


def _equal_if_given(expected: Any, actual: Any, _user_name: str) -> bool:
    return expected is None or bool(expected == actual)
