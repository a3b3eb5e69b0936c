"""Writing JSON from text that models and generated code produced."""

from typing import Any

import orjson

_MAX_DEPTH = 32


def dump_json(value: object) -> bytes:
    """Serialise compactly as UTF-8. Half a surrogate pair, which UTF-8 cannot hold, becomes `?`."""
    try:
        return orjson.dumps(value)
    except TypeError:
        return orjson.dumps(encodable(value))


def json_text(value: object) -> str:
    """Like `dump_json`, as a string."""
    return dump_json(value).decode()


def encodable(value: Any) -> Any:
    """Return a copy of a JSON value in which all text can be encoded as UTF-8."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    if isinstance(value, dict):
        return {encodable(key): encodable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [encodable(item) for item in value]
    return value


def is_too_deep(value: Any, depth: int = 0) -> bool:
    """Tell whether a JSON value nests deeper than any tool could want, and than a trace can hold."""
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return depth == _MAX_DEPTH or any(is_too_deep(child, depth + 1) for child in children)
