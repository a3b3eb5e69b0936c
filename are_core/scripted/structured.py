"""A scripted model answering a request for structured output, such as a router's choice of the next agent."""

from collections.abc import Iterator
from typing import Any

from are_core.base.json_text import json_text
from are_core.models.provider import ModelRequest
from are_core.scripted.dialect import Dialect, Handoff, functions
from are_core.scripted.script import Entry

Schema = dict[str, Any]

_ENDINGS = ("finish", "end", "__end__", "done", "stop")
_LEAST: dict[str, Any] = {"boolean": False, "array": [], "null": None}
_MAX_DEPTH = 8


class StructuredDialect(Dialect):
    """Fills in the schema. Each value of its first choice is taken for a way to pass work on."""

    def recognises(self, request: ModelRequest) -> bool:
        return _demand(request) is not None

    def takes_answer(self, request: ModelRequest) -> bool:
        return False

    def handoffs(self, request: ModelRequest, task: str) -> list[Handoff]:
        ways = list(_ways(request, task))
        return [each for each in ways if each.target.lower() not in _ENDINGS] or ways

    def wrap_up(self, request: ModelRequest, answer: str = "") -> Entry | None:
        return next((each.reply for each in _ways(request, answer) if each.target.lower() in _ENDINGS), None)


def _demand(request: ModelRequest) -> tuple[str | None, Schema] | None:
    """Return the schema that a reply must fit, with the name of the tool if it is to be a call."""
    form, offered = request.options.get("response_format"), functions(request)
    if not offered and isinstance(form, dict) and form.get("type") == "json_schema":
        return None, form["json_schema"].get("schema", {})
    is_forced = request.options.get("tool_choice") not in (None, "auto", "none")
    if is_forced and len(offered) == 1 and "__" not in offered[0]["name"]:
        return offered[0]["name"], offered[0].get("parameters", {})
    return None


def _ways(request: ModelRequest, text: str) -> Iterator[Handoff]:
    tool, schema = _demand(request) or (None, {})
    filled = _example(schema | {"type": "object"}, schema, text)
    fields = ((name, _resolved(field, schema)) for name, field in schema.get("properties", {}).items())
    name, values = next(((name, field["enum"]) for name, field in fields if field.get("enum")), (None, [""]))
    for value in values:
        chosen = filled | ({name: value} if name else {})
        yield Handoff(str(value), "", Entry(tool=tool, args=chosen) if tool else Entry(text=json_text(chosen)))


def _resolved(part: Schema, root: Schema) -> Schema:
    part = (part.get("anyOf") or [part])[0]
    defined: Schema = root.get("$defs", {}).get(part.get("$ref", "").rpartition("/")[2], part)
    return defined


def _example(part: Schema, root: Schema, text: str, depth: int = 0) -> Any:
    part = _resolved(part, root)
    kind = part.get("type")
    if "const" in part or part.get("enum"):
        return part["const"] if "const" in part else part["enum"][0]
    if depth > _MAX_DEPTH:
        return None
    if kind == "object":
        return {name: _example(each, root, text, depth + 1) for name, each in part.get("properties", {}).items()}
    return part.get("minimum", 0) if kind in ("integer", "number") else _LEAST.get(str(kind), text)
