"""Which part of a call's free text each fact check reads, and what is left for the judge."""

from collections.abc import Mapping, Sequence
from typing import Any

from are_core.facts.fact_check import FactCheck


def text_read_by(check: FactCheck, free_text: Mapping[str, Any]) -> str:
    """Return the text that a check is about, given a call's free-text arguments."""
    if check.argument is None:
        return _text(free_text)
    name, _dot, key = check.argument.partition(".")
    value = free_text.get(name)
    return _text(value if not key else value.get(key) if isinstance(value, Mapping) else None)


def left_unchecked(checks: Sequence[FactCheck], free_text: Mapping[str, Any]) -> dict[str, Any]:
    """Return the arguments, and keys of arguments, that no check reads."""
    read = {check.argument for check in checks}
    return {
        name: {key: item for key, item in value.items() if f"{name}.{key}" not in read}
        if isinstance(value, Mapping)
        else value
        for name, value in free_text.items()
        if None not in read and name not in read
    }


def _text(value: Any) -> str:
    if isinstance(value, Mapping | list):
        parts = map(_text, value.values() if isinstance(value, Mapping) else value)
        return "\n.\n".join(part for part in parts if part.strip())
    return "" if value is None else str(value)
