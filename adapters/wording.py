"""Putting values into words, for the dialects that have only text."""

import json
from collections.abc import Mapping

from are_core.base.json_text import json_text
from are_core.episode.toolbox import Tool


def answer_text(answer: object) -> str:
    """Write any final answer as the text of a message."""
    if isinstance(answer, dict | list):
        try:
            return json.dumps(answer, ensure_ascii=False, default=str)
        except (TypeError, ValueError):
            return str(answer)
    return "" if answer is None else str(answer)


def task_text(arguments: object) -> str:
    """Return the task in the arguments of a tool that is another agent, or all of them if it is unclear which it is."""
    if not isinstance(arguments, Mapping):
        return answer_text(arguments)
    candidates = [
        arguments.get("task"),
        arguments.get("description"),
        *(arguments.values() if len(arguments) == 1 else ()),
    ]
    return next((each for each in candidates if isinstance(each, str)), None) or answer_text(dict(arguments))


def parameter_terms(tool: Tool, name: str) -> str:
    """Give a parameter's type and whether it can be left out, such as `integer, default 10`."""
    schema = tool.parameters["properties"][name]
    kind = f"array of {schema['items'].get('type', 'any')}" if "items" in schema else schema.get("type", "any")
    if name in tool.parameters["required"]:
        return f"{kind}, required"
    return f"{kind}, default {json_text(schema['default'])}" if "default" in schema else f"{kind}, optional"
