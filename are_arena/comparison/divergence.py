"""The first place at which two JSON values differ."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from rapidfuzz.distance import Prefix

from are_core.base.json_text import json_text
from are_core.errors import shorten, spell_place

Place = tuple[str | int, ...]

_CONTEXT_CHARACTERS = 40
_SHOWN_CHARACTERS = 160
_ABSENT = object()


def first_difference(label: str, first: Any, second: Any) -> tuple[str, str, str] | None:
    """Return the place, after the label, and each value around the first character that differs; None if equal."""
    for place, *values in _differences(first, second, ()):
        texts = ["nothing" if value is _ABSENT else json_text(value) for value in values]
        start = max(Prefix.similarity(*texts) - _CONTEXT_CHARACTERS, 0)
        one, other = (("..." if start else "") + shorten(text[start:], _SHOWN_CHARACTERS) for text in texts)
        return f"{label}: {spell_place(place)}", one, other
    return None


def _differences(old: Any, new: Any, place: Place) -> Iterator[tuple[Place, Any, Any]]:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key, _ABSENT), new.get(key, _ABSENT), (*place, key))
    elif isinstance(old, list) and isinstance(new, list):
        for index, pair in enumerate(zip_longest(old, new, fillvalue=_ABSENT)):
            yield from _differences(*pair, (*place, index))
    else:
        yield place, old, new
