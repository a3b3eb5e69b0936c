"""A tool's description, JSON schema and argument validation, all derived from its method."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Any, get_type_hints

import docstring_parser
from pydantic import TypeAdapter, ValidationError

from are_core.errors import ToolError, describe_invalid, unknown


class Signature:
    """The parameters of one tool. A `**` parameter means that unknown arguments are ignored."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self._method = method
        _self, *parameters = inspect.signature(method).parameters.values()
        self.parameters = {each.name: each for each in parameters if each.kind is not each.VAR_KEYWORD}
        self._ignores_unknown = len(self.parameters) < len(parameters)
        self._types = get_type_hints(method, include_extras=True)

    @cached_property
    def description(self) -> str:
        """The docstring without its `Args` section, on one line."""
        return " ".join((self._docstring.description or "").split())

    @cached_property
    def schema(self) -> dict[str, Any]:
        """The JSON schema of the arguments, in the plain subset that every provider takes."""
        notes = {each.arg_name: " ".join((each.description or "").split()) for each in self._docstring.params}
        properties = {}
        for name, parameter in self.parameters.items():
            properties[name] = _without_union(_adapter(self._types[name]).json_schema())
            properties[name]["description"] = notes.get(name, "")
            if parameter.default not in (parameter.empty, None):
                properties[name]["default"] = parameter.default
        required = [name for name, parameter in self.parameters.items() if parameter.default is parameter.empty]
        return {"type": "object", "properties": properties, "required": required}

    @property
    def spelled(self) -> str:
        """The parameters as in Python, without constraints and module names."""
        hints = get_type_hints(self._method)
        parameters = [each.replace(annotation=hints[name]) for name, each in self.parameters.items()]
        return re.sub(r"\btyping\.", "", str(inspect.Signature(parameters)))

    def check_names(self, arguments: Mapping[str, Any]) -> None:
        """Raise a `ToolError` if an argument is unknown or a required one is missing."""
        for name in arguments:
            if name not in self.parameters and not self._ignores_unknown:
                raise ToolError(unknown("argument", name, self.parameters))
        for name, parameter in self.parameters.items():
            if name not in arguments and parameter.default is parameter.empty:
                raise ToolError(f"the argument {name!r} is required.")

    def bind(self, arguments: Mapping[str, Any], *, strict: bool) -> dict[str, Any]:
        """Validate the arguments and fill in defaults. Without `strict`, values are converted where that is safe."""
        self.check_names(arguments)
        return {
            name: self.convert(name, arguments.get(name, parameter.default), strict=strict)
            for name, parameter in self.parameters.items()
        }

    def convert(self, name: str, value: Any, *, strict: bool = False) -> Any:
        """Return one argument in its parameter's type, or raise a `ToolError`."""
        try:
            return _adapter(self._types[name]).validate_python(value, strict=strict)
        except ValidationError as error:
            raise ToolError(f"invalid argument {describe_invalid(error, [name])}.") from None

    @cached_property
    def _docstring(self) -> docstring_parser.Docstring:
        return docstring_parser.parse(inspect.getdoc(self._method) or "", docstring_parser.DocstringStyle.GOOGLE)


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation)


def _without_union(schema: dict[str, Any]) -> dict[str, Any]:
    """Reduce `X | None` to X, since leaving an argument out says the same and some providers refuse `anyOf`."""
    options = [option for option in schema.get("anyOf", [schema]) if option.get("type") != "null"]
    return dict(options[0]) if len(options) == 1 else {"anyOf": options}
