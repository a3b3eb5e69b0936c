"""A fact check as a scenario states it."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from typing import Annotated, Any, Literal, TypeAlias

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


class PersonName(Settings):
    """A wording for someone: the whole name, the surname, or the first name unless another surname follows it."""

    person: str

    def __init__(self, person: str | None = None, **unknown: Any) -> None:
        super().__init__(**unknown, **({} if person is None else {"person": person}))

    @field_validator("person")
    @classmethod
    def _is_a_name(cls, name: str) -> str:
        _has_words(name)
        return name


SpeechAct: TypeAlias = Literal[
    "obstacle", "request", "acceptance", "refusal", "cancellation", "congratulation", "completion"
]
Wording: TypeAlias = str | int | float | Decimal | datetime.date | datetime.time | Regex | PersonName
Fact: TypeAlias = Wording | Sequence[Wording]
"""One wording, or several of which any will do."""


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [] if given is None else [given]


def _is_person(given: Any) -> bool:
    return isinstance(given, PersonName) or (isinstance(given, dict) and "person" in given)


def _as_wording_or_person(given: Any) -> Any:
    return PersonName.model_validate(given) if _is_person(given) else _as_wording(given)


def _as_wording(given: Any) -> Any:
    if _is_person(given):
        raise ValueError("cannot hold {person: ...}. Use must_affirm or must_not_affirm, or list the names as text")
    if isinstance(given, dict | Regex):
        return Regex.model_validate(given)
    if isinstance(given, bool) or not isinstance(given, str | int | float | Decimal | datetime.date | datetime.time):
        raise ValueError(f"should be text, a number or {{regex: ...}}, got {shorten(repr(given), 60)}")
    # Twelve digits hide the rounding errors of a computed sum.
    return f"{Decimal(f'{given:.12g}'):f}" if isinstance(given, float) else str(given)


def _has_words(wording: str | Regex | PersonName) -> str | Regex | PersonName:
    if isinstance(wording, str) and len(wording) > _MAX_WORDING_LENGTH:
        raise ValueError(f"should have at most {_MAX_WORDING_LENGTH:,} characters. Split it into shorter facts")
    if isinstance(wording, str) and not wording_tokens(wording):
        raise ValueError(f"{shorten(wording)!r} has no letter or digit to look for. Use {{regex: ...}} for symbols")
    return wording


_Wording = Annotated[str | Regex, BeforeValidator(_as_wording), AfterValidator(_has_words)]
_Wordings = Annotated[tuple[_Wording, ...], BeforeValidator(_as_list), Field(max_length=_MAX_FACTS)]
_Claim = Annotated[str | Regex | PersonName, BeforeValidator(_as_wording_or_person), AfterValidator(_has_words)]
_Claims = Annotated[tuple[_Claim, ...], BeforeValidator(_as_list), Field(max_length=_MAX_FACTS)]


def _is_a_detail(wording: str | Regex | PersonName) -> str | Regex | PersonName:
    kinds = {token.kind for token in wording_tokens(wording)} if isinstance(wording, str) else set()
    if not isinstance(wording, PersonName) and not (kinds & {"date", "time"}):
        raise ValueError("should be a date, a time or {person: ...}. Put other wrong values in must_not_affirm")
    return wording


class FactCheck(Settings):
    """What the free text of one expected action must and must not say. With no facts, any text will do.

    Attributes:
        argument: A free-text argument, or one key of it as in `updates.phone`. None is all of them together.
        must_say: The facts, each with its alternative wordings.
        no_other_values: Whether to reject numbers, times or dates that are neither facts nor in the user's request.
            Only the kinds that `must_say` has are held to this.
        must_affirm: Facts that count only where the text does not deny them.
        must_not_affirm: Wordings that may appear only where the text denies them or sets them aside.
        must_not_contradict: Dates, times and people that the text may leave out, but not get wrong.
        may_say: True things that are no rivals, and whose negation denies nothing, such as `no water`.
        no_rival_values: Whether to reject another number, time or date that is offered as the answer.
        conveys: What the text must do for its reader.
        addressed_to: The full name of the only person whom a greeting may name.
        judge_meaning: Whether a judge model, if the run has one, also compares the meaning with the oracle's text.
    """

    argument: str | None = None
    must_say: Annotated[
        tuple[Annotated[_Wordings, Field(min_length=1)], ...], BeforeValidator(_as_list), Field(max_length=_MAX_FACTS)
    ] = ()
    must_not_say: _Wordings = ()
    no_other_values: bool = False
    must_affirm: Annotated[
        tuple[Annotated[_Claims, Field(min_length=1)], ...], BeforeValidator(_as_list), Field(max_length=_MAX_FACTS)
    ] = ()
    must_not_affirm: _Claims = ()
    must_not_contradict: Annotated[
        tuple[Annotated[_Claim, AfterValidator(_is_a_detail)], ...],
        BeforeValidator(_as_list),
        Field(max_length=_MAX_FACTS),
    ] = ()
    may_say: _Claims = ()
    no_rival_values: bool = False
    conveys: SpeechAct | None = None
    addressed_to: Annotated[str, AfterValidator(_has_words)] | None = None
    judge_meaning: bool = False

    @property
    def reads_sentences(self) -> bool:
        """Whether it has a rule about meaning, beyond looking for wordings."""
        rules = (self.must_affirm, self.must_not_affirm, self.must_not_contradict, self.no_rival_values)
        return any((*rules, self.conveys, self.addressed_to))
