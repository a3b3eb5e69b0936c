"""Bringing a server's tool names and schemas into the plain form that every framework and provider takes."""

import keyword
import re
from collections.abc import Iterable, Mapping
from typing import Any

from are_core.base.seeds import digest

_LONGEST_NAME = 64
_MAX_DEPTH = 8
_MAX_NODES = 2000
_TYPES = ("string", "integer", "number", "boolean", "array", "object")
_LIMITS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems")

Schema = dict[str, Any]


def plain_name(name: str, longest: int = _LONGEST_NAME) -> str:
    """Return a name that is a Python identifier, without the double underscore that follows an app's name."""
    plain = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_") or "unnamed"
    plain = f"n{plain}" if plain[0].isdigit() else f"{plain}_" if keyword.iskeyword(plain) else plain
    return plain if len(plain) <= longest else f"{plain[: longest - 7].rstrip('_')}_{digest(plain)[:6]}"


def room_after(app: str) -> int:
    """Return how long the name of one of an app's tools may be."""
    return _LONGEST_NAME - len(f"{app}__")


def plain_names(names: Iterable[str], longest: int = _LONGEST_NAME) -> dict[str, str]:
    """Return the server's names by distinct plain ones, in their order. One that is plain already stays."""
    given = list(dict.fromkeys(names))
    chosen: dict[str, str] = {}
    for name in sorted(given, key=lambda name: plain_name(name, longest) != name):
        plain = plain_name(name, longest)
        chosen[name] = plain_name(f"{plain}_{digest(name)[:6]}", longest) if plain in chosen.values() else plain
    return {chosen[name]: name for name in given}


def plain_parameters(schema: Mapping[str, Any]) -> tuple[Schema, dict[str, str]]:
    """Return a tool's schema, simplified, and the server's name for each parameter. The server still validates."""
    simplified = _Simplifier(schema).simplified(schema, 0)
    properties = dict(simplified.get("properties", {}))
    for option in simplified.get("anyOf", ()):
        properties = option.get("properties", {}) | properties
    names = plain_names(properties)
    return {
        "type": "object",
        "properties": {plain: {"description": "", **properties[name]} for plain, name in names.items()},
        "required": [plain for plain, name in names.items() if name in simplified.get("required", ())],
    }, names


class _Simplifier:
    """Inlines references, which may be cyclic, and drops what it does not understand."""

    def __init__(self, root: Mapping[str, Any]) -> None:
        self._root = root
        self._nodes_left = _MAX_NODES

    def simplified(self, given: Any, depth: int) -> Schema:
        self._nodes_left -= 1
        if not isinstance(given, Mapping) or depth > _MAX_DEPTH or self._nodes_left < 0:
            return {}
        kinds = given.get("type")
        options = [*_listed(given.get("anyOf")), *_listed(given.get("oneOf"))]
        options += [{**given, "type": kind, "anyOf": None, "oneOf": None} for kind in _listed(kinds)]
        options = [each for each in options if isinstance(each, Mapping) and each.get("type") != "null"]
        parts = [self._referenced(given.get("$ref")), *_listed(given.get("allOf")), *options[: len(options) == 1]]
        schema: Schema = {}
        for part in filter(None, parts):
            schema = _merged(schema, self.simplified(part, depth + 1))
        if len(options) > 1:
            schema["anyOf"] = [self.simplified(option, depth + 1) for option in options]
        return _merged(schema, self._own_keywords(given, depth))

    def _own_keywords(self, given: Mapping[str, Any], depth: int) -> Schema:
        schema = {key: given[key] for key in _LIMITS if type(given.get(key)) in (int, float)}
        schema |= {key: given[key] for key in ("description", "pattern") if isinstance(given.get(key), str)}
        if given.get("default") is not None:
            schema["default"] = given["default"]
        if choices := [each for each in (*_listed(given.get("enum")), given.get("const")) if each is not None]:
            schema["enum"] = choices
        if given.get("type") in _TYPES:
            schema["type"] = given["type"]
        if given.get("type") == "array":
            schema["items"] = self.simplified(given.get("items"), depth + 1)
        if isinstance(properties := given.get("properties"), Mapping):
            schema["properties"] = {name: self.simplified(each, depth + 1) for name, each in properties.items()}
        if isinstance(given.get("additionalProperties"), Mapping):
            schema["additionalProperties"] = self.simplified(given["additionalProperties"], depth + 1)
        if required := [name for name in _listed(given.get("required")) if isinstance(name, str)]:
            schema["required"] = required
        return schema

    def _referenced(self, reference: Any) -> Any:
        """Follow a reference inside the schema. One to another document is never fetched."""
        found: Any = self._root if isinstance(reference, str) and reference.startswith("#") else None
        for step in reference.split("/")[1:] if found else ():
            found = found.get(step.replace("~1", "/").replace("~0", "~")) if isinstance(found, Mapping) else None
        return found


def _listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else []


def _merged(first: Schema, second: Schema) -> Schema:
    merged = first | second
    if "properties" in merged:
        merged["properties"] = first.get("properties", {}) | second.get("properties", {})
    if "required" in merged:
        merged["required"] = list(dict.fromkeys([*first.get("required", ()), *second.get("required", ())]))
    return merged
