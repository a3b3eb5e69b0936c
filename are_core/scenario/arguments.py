"""Event arguments: decoding the strings that files hold, and placeholders."""

import math
import re
from collections.abc import Mapping
from typing import Any

import orjson
from pydantic_core import to_jsonable_python

from are_core.errors import shorten

_TRUE_WORDS = ("true", "1", "t", "y", "yes")
_ACCEPTED_TYPES = "str, int, float, bool, list or dict, alone or in Optional[...]"


def decode_argument(value: Any, value_type: str | None) -> Any:
    """Turn a stored argument into its value. Raises `ValueError` with what would be accepted."""
    if value is not None and not isinstance(value, str):
        return value
    words = re.findall(r"\w+", (value_type or "").lower().replace("typing.", ""))
    is_optional = not words or words[0] == "optional" or "none" in words or "nonetype" in words
    base_type = next((word for word in words if word not in ("optional", "union", "none")), None)
    if not value and is_optional:
        return None
    text = value or ""
    if base_type == "str" or placeholder_in(text) is not None:
        return text
    if base_type == "bool":
        return text.lower() in _TRUE_WORDS
    if base_type in ("int", "float"):
        return _number(text, allow_whole=base_type == "int", allow_fraction="float" in words)
    if base_type in ("list", "dict"):
        try:
            return orjson.loads(text)
        except orjson.JSONDecodeError:
            raise ValueError(f"{shorten(text)!r} is not a {base_type} in JSON (double quotes)") from None
    raise ValueError(f"value_type is {value_type!r}, and should be {_ACCEPTED_TYPES}")


def encode_argument(value: Any) -> dict[str, str | None]:
    """Return the `value` and `value_type` under which a file stores an argument."""
    plain = to_jsonable_python(value)
    if plain is None:
        return {"value": None, "value_type": None}
    text = orjson.dumps(plain).decode() if isinstance(plain, list | dict) else str(plain)
    return {"value": text, "value_type": type(plain).__name__}


def placeholder_in(value: object) -> str | None:
    """Return what stands between the braces if the whole value is `{{...}}`."""
    if isinstance(value, str) and value.startswith("{{") and value.endswith("}}"):
        return value[2:-2].strip()
    return None


def fill_placeholders(arguments: Mapping[str, Any], results: Mapping[str, Any]) -> dict[str, Any]:
    """Replace `{{name}}` and `{{name.key}}` by results. A placeholder that leads nowhere stays as it is."""
    return {name: _filled(value, results) for name, value in arguments.items()}


def _filled(value: Any, results: Mapping[str, Any]) -> Any:
    target = placeholder_in(value)
    if target is None:
        return value
    found: Any = results
    for key in [target] if target in results else target.split("."):
        if not isinstance(found, Mapping) or key not in found:
            return value
        found = found[key]
    return found


def _number(text: str, *, allow_whole: bool, allow_fraction: bool) -> float:
    try:
        is_whole = allow_whole and not (allow_fraction and re.search(r"[.eE]", text))
        number = int(text) if is_whole else float(text)
        if math.isfinite(number):
            return number
    except (ValueError, OverflowError):
        pass
    raise ValueError(f"{shorten(text)!r} is not a {'number' if allow_fraction else 'whole number'}")
