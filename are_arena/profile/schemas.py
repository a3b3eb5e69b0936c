"""What becomes of the tools' schemas on their way through a framework."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from are_arena.profile.result import Schemas
from are_core.trace.trace import Trace

Schema = Mapping[str, Any]

_MOVED, _NULLABLE = "moved", "nullable"
_IMPLIED = {"additionalProperties": True}


def schemas_of(traces: Iterable[Trace], reference: Trace) -> Schemas:
    """Compare each tool that any request offered with the episode's own."""
    offered, own = _functions(traces), _functions([reference])
    seen = [name for name in own if name in offered]
    changes = Counter(change for name in seen for change in _changes(own[name], offered[name]))
    moved, nullable = changes.pop(_MOVED, 0), changes.pop(_NULLABLE, 0)
    return Schemas(tools=len(seen), lost=dict(changes.most_common()), moved_descriptions=moved, made_nullable=nullable)


def _functions(traces: Iterable[Trace]) -> dict[str, Schema]:
    return {tool["function"]["name"]: tool["function"] for trace in traces for each in trace.toolsets for tool in each}


def _changes(own: Schema, offered: Schema) -> Iterator[str]:
    """Yield the keyword of each thing that an argument has lost, and its other changes."""
    parameters = offered.get("parameters") or {}
    for name, expected in own["parameters"]["properties"].items():
        given = parameters.get("properties", {}).get(name, {})
        options = [each for each in given.get("anyOf", ()) if each.get("type") != "null"]
        found = {**given, **options[0]} if len(options) == 1 else {**given, "anyOf": options}
        if given.get("nullable") or len(options) < len(given.get("anyOf", ())):
            yield _NULLABLE
        if (name in own["parameters"]["required"]) != (name in parameters.get("required", ())):
            yield "required"
        for keyword, value in expected.items():
            if keyword == "description":
                if value not in found.get(keyword, ""):
                    yield _MOVED if value in offered.get("description", "") else keyword
            elif found.get(keyword, _IMPLIED.get(keyword)) != value:
                yield keyword
