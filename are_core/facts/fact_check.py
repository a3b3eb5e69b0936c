"""A fact check as a scenario states it."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Any, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from are_core.base.config_files import Settings
from are_core.base.patterns import compile_pattern
from are_core.errors import shorten
from are_core.facts.tokens import wording_tokens

_MAX_FACTS = 1000
_MAX_WORDING_LENGTH = 1000


class Regex(Settings):
    """A wording given as a regular expression. It ignores case, and sees text without accents or Markdown emphasis."""

    regex: str

    def __init__(self, regex: str | None = None, **unknown: Any) -> None:
        super().__init__(**unknown, **({} if regex is None else {"regex": regex}))

    @field_validator("regex")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        compile_pattern(pattern)
        return pattern


Wording: TypeAlias = str | int | float | Decimal | datetime.date | datetime.time | Regex
Fact: TypeAlias = Wording | Sequence[Wording]
"""One wording, or several of which any will do."""


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [] if given is None else [given]


def _as_wording(given: Any) -> Any:
    if isinstance(given, dict | Regex):
        return Regex.model_validate(given)
    if isinstance(given, bool) or not isinstance(given, str | int | float | Decimal | datetime.date | datetime.time):
        raise ValueError(f"should be text, a number or {{regex: ...}}, got {shorten(repr(given), 60)}")
    # Twelve digits hide the rounding errors of a computed sum.
    return f"{Decimal(f'{given:.12g}'):f}" if isinstance(given, float) else str(given)


def _has_words(wording: str | Regex) -> str | Regex:
    if isinstance(wording, str) and len(wording) > _MAX_WORDING_LENGTH:
        raise ValueError(f"should have at most {_MAX_WORDING_LENGTH:,} characters. Split it into shorter facts")
    if isinstance(wording, str) and not wording_tokens(wording):
        raise ValueError(f"{shorten(wording)!r} has no letter or digit to look for. Use {{regex: ...}} for symbols")
    return wording


_Wording = Annotated[str | Regex, BeforeValidator(_as_wording), AfterValidator(_has_words)]
_Wordings = Annotated[tuple[_Wording, ...], BeforeValidator(_as_list), Field(max_length=_MAX_FACTS)]


class FactCheck(Settings):
    """What the free text of one expected action must and must not say. With no facts, any text will do.

    Attributes:
        argument: A free-text argument, or one key of it as in `updates.phone`. None is all of them together.
        must_say: The facts, each with its alternative wordings.
        no_other_values: Whether to reject numbers, times or dates that are neither facts nor in the user's request.
            Only the kinds that `must_say` has are held to this.
    """

    argument: str | None = None
    must_say: Annotated[
        tuple[Annotated[_Wordings, Field(min_length=1)], ...], BeforeValidator(_as_list), Field(max_length=_MAX_FACTS)
    ] = ()
    must_not_say: _Wordings = ()
    no_other_values: bool = False
