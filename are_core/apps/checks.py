"""How an agent's argument is held against the oracle's. Tools name these checks where they are defined."""

import posixpath
import re
import string
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from are_core.base.dates import parse_date
from are_core.errors import ToolError

HardCheck = Callable[[Any, Any, str], bool]
"""Takes the expected value, the agent's value and the user's full name."""

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_SIGN_OR_DECIMAL_POINT = re.compile(r"((?<!\w)[-+](?=[$€£]?\.?\d)|(?<![^\W\d])\.(?=\d))")


@dataclass(frozen=True)
class FreeText:
    """The arguments whose wording may vary, and the soft checks that they go through, in order."""

    arguments: tuple[str, ...]
    checkers: tuple[str, ...] = ("content",)


def normalise(text: str, *, keep_numbers: bool = False) -> str:
    """Drop letter case, accents, ASCII punctuation and outer white space.

    With `keep_numbers`, signs and decimal points stay, so that `1.5` differs from `15`.
    """
    plain = "".join(char for char in unicodedata.normalize("NFD", text.lower()) if unicodedata.category(char) != "Mn")
    pieces = _SIGN_OR_DECIMAL_POINT.split(plain) if keep_numbers else [plain]
    return "".join(
        piece if index % 2 else piece.translate(_NO_PUNCTUATION) for index, piece in enumerate(pieces)
    ).strip()


def _compared_as(canonical: Callable[[Any], object]) -> HardCheck:
    """Many models fill an optional argument with a blank where they mean to leave it out, so all blanks are equal."""
    return lambda expected, actual, _user_name: (
        (_is_blank(expected) and _is_blank(actual)) or canonical(expected) == canonical(actual)
    )


def _is_blank(value: Any) -> bool:
    return not value.strip() if isinstance(value, str) else value in (None, [], {})


def _plain_path(path: str) -> str:
    return posixpath.normpath(path).lstrip("/")


def _second(text: str | None) -> object:
    try:
        return None if text is None else parse_date(text)
    except ToolError:
        return text


equal = _compared_as(lambda value: value)
same_trimmed = _compared_as(lambda text: (text or "").strip())
same_set = _compared_as(lambda items: set(items or ()))
same_time = _compared_as(_second)
same_digits = _compared_as(lambda phone: None if phone is None else re.sub(r"\D", "", phone))
same_path = _compared_as(lambda path: None if path is None else _plain_path(path))
same_paths = _compared_as(lambda paths: {_plain_path(path) for path in paths or ()})


def same_attendees(expected: list[str] | None, actual: list[str] | None, user_name: str) -> bool:
    """Compare names without the user's and blank ones. If the oracle invites nobody else, any list passes."""
    nobody = {normalise(user_name), ""}
    invited = {normalise(name) for name in expected or ()} - nobody
    return not invited or invited == {normalise(name) for name in actual or ()} - nobody
