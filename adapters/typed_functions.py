"""The episode's tools as a user would write them: Python functions with type hints and a docstring.

A framework derives its own schema and validation from such a function. It returns lists and dicts, and raises on an
error, so the framework also decides what the model reads of either.
"""

import inspect
import operator
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache, reduce, wraps
from typing import Any, Literal, TypeVar

import orjson

from are_core.base.json_text import dump_json
from are_core.episode.toolbox import Tool, Toolbox
from are_core.errors import EpisodeOver, ToolError

Function = Callable[..., Any]
Converted = TypeVar("Converted")

_PLAIN_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list, "object": dict}


def typed_functions(toolbox: Toolbox, only: Collection[str] | None = None) -> list[Function]:
    """Return a function for each tool, or for those that `only` names, in the toolbox's order."""
    return [_bound(tool, toolbox) for tool in toolbox if only is None or tool.name in only]


def converted(function: Function, convert: Callable[[Function], Converted]) -> Converted:
    """Return what a framework makes of a function's name, signature and docstring. It cannot be called.

    Converting a hundred tools costs more than playing an episode, so the result is shared between episodes. Copy it,
    and give the copy the function.
    """
    shared: Converted = _convert_once(vars(function)["declaration"], convert)
    return shared


@lru_cache(maxsize=4096)
def _convert_once(declaration: Function, convert: Callable[[Function], Any]) -> Any:
    return convert(declaration)


def _bound(tool: Tool, toolbox: Toolbox) -> Function:
    declaration = _declare(tool.name, tool.description, dump_json(tool.parameters))
    signature = inspect.signature(declaration)

    @wraps(declaration)
    def run(*positional: Any, **named: Any) -> Any:
        if toolbox.is_closed:
            raise EpisodeOver
        given = signature.bind(*positional, **named).arguments
        # Frameworks fill in None for what the model left out.
        arguments = {
            name: value
            for name, value in given.items()
            if value is not None or signature.parameters[name].default is not None
        }
        result = toolbox.call(tool.name, arguments)
        if result.failed:
            raise ToolError(result.text_with_news.removeprefix("Error: "))
        return result.text_with_news if result.news else result.value

    vars(run)["declaration"] = declaration
    return run


@lru_cache(maxsize=4096)
def _declare(name: str, description: str, schema_json: bytes) -> Function:
    def declaration(*_positional: Any, **_named: Any) -> Any:
        raise TypeError(f"{name} is not bound to an episode")

    schema = orjson.loads(schema_json)
    properties, required = schema["properties"], schema["required"]
    in_order = sorted(properties, key=lambda each: each not in required)
    parameters = [_parameter(each, properties[each], each in required) for each in in_order]
    notes = "".join(f"\n    {each}: {' '.join(properties[each]['description'].split()) or each}" for each in in_order)
    declaration.__name__ = declaration.__qualname__ = name
    declaration.__doc__ = (description or name) + (f"\n\nArgs:{notes}" if notes else "")
    declaration.__annotations__ = {each.name: each.annotation for each in parameters} | {"return": Any}
    vars(declaration)["__signature__"] = inspect.Signature(parameters, return_annotation=Any)
    return declaration


def _parameter(name: str, schema: Mapping[str, Any], is_required: bool) -> inspect.Parameter:
    default = inspect.Parameter.empty if is_required else schema.get("default")
    hint = _hint(schema) | None if default is None else _hint(schema)
    return inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=default, annotation=hint)


def _hint(schema: Mapping[str, Any]) -> Any:
    """A plain hint cannot state bounds, or an object's fields. The tool still enforces them."""
    if schema.get("enum") and all(isinstance(each, str | int) for each in schema["enum"]):
        return Literal[tuple(schema["enum"])]
    if schema.get("anyOf"):
        return reduce(operator.or_, map(_hint, schema["anyOf"]))
    if schema.get("type") == "array" and schema.get("items"):
        return list[_hint(schema["items"])]  # type: ignore[misc]
    if isinstance(values := schema.get("additionalProperties"), Mapping) and values:
        return dict[str, _hint(values)]  # type: ignore[misc]
    return _PLAIN_TYPES.get(schema.get("type", ""), Any)
