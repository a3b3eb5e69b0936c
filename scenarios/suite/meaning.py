"""The fact check that every message of the suite gets."""

from collections.abc import Sequence
from datetime import datetime
from typing import TypedDict

from are_core.facts.fact_check import Fact, FactCheck, SpeechAct, Wording
from scenarios.authoring.builder import facts
from scenarios.suite.phrase import key_word
from scenarios.universe.dice import clock
from scenarios.universe.records import Person


class Meaning(TypedDict, total=False):
    """What a text must mean, beyond affirming its facts; see `FactCheck`."""

    must_say: Sequence[Fact]
    must_not_affirm: Sequence[Wording]
    must_not_contradict: Sequence[Wording]
    may_say: Sequence[Wording]
    no_rival_values: bool
    conveys: SpeechAct


def cancelling(title: str, start: datetime) -> Meaning:
    """Return the meaning of a text that calls an event off."""
    return Meaning(must_say=[key_word(title)], conveys="cancellation", must_not_contradict=[start.date(), clock(start)])


def text_check(
    says: Sequence[Fact], never: Sequence[Wording], meaning: Meaning | None, to: Person | None = None
) -> FactCheck:
    """Return a check that the text affirms what it `says`, and has none of `never`."""
    recipient = to.name if to else None
    return facts(must_affirm=says, must_not_say=never, addressed_to=recipient, judge_meaning=True, **(meaning or {}))
