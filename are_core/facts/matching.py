"""Holding text against a fact check."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse

import regex

from are_core.errors import shorten
from are_core.facts.description import fact_in_words
from are_core.facts.fact_check import FactCheck, PersonName, Regex
from are_core.facts.reading import Reading, Span
from are_core.facts.rivals import rival_names, rival_values, wrong_details, wrong_greetings, wrong_surnames
from are_core.facts.speech_acts import SIGNS
from are_core.facts.stance import Stance, covered
from are_core.facts.tokens import plain_text, tokens_of, wording_tokens

_MAX_TEXT_LENGTH = 100_000
_WORDS_IN_AN_ECHO = 5
_SENTENCE = regex.compile(r"[^.!?:\n]++[.!?:]?")

_Fact = Sequence[str | Regex | PersonName]


def fact_objection(check: FactCheck, text: str, request: str = "", oracle_text: str = "") -> str | None:
    """Say what is wrong with a text, to follow its name in a sentence; None if it passes. Raises `JudgeError`.

    The oracle's text decides nothing. It supplies words for a missing fact that is given as a pattern.
    """
    if len(text) > _MAX_TEXT_LENGTH or len(plain := plain_text(text)) > _MAX_TEXT_LENGTH:
        return f"is longer than {_MAX_TEXT_LENGTH:,} characters"
    reading = Reading(plain)
    if objection := next(_wording_objections(check, reading, request, oracle_text), None):
        return objection
    if check.conveys == "obstacle" and (own_words := _without_echo(plain, plain_text(request))) != plain:
        reading = Reading(own_words)
    return next(_meaning_objections(check, reading, oracle_text), None) if check.reads_sentences else None


def _wording_objections(check: FactCheck, reading: Reading, request: str, oracle_text: str) -> Iterator[str]:
    places = [_places(reading, fact) for fact in check.must_say]
    affirmed = [span for fact in check.must_affirm for span in _places(reading, fact)]
    mentions = _Mentions(reading, [*affirmed, *(span for spans in places for span in spans)])
    yield from mentions.lacking(check.must_say, places, oracle_text)
    for span in filter(mentions.is_other, _places(reading, check.must_not_say)):
        yield f"says {reading.quote(span)}, which it must not"
    if check.no_other_values:
        wordings = [each for fact in (*check.must_say, *check.must_affirm) for each in fact if isinstance(each, str)]
        kinds = {token.kind for wording in wordings for token in wording_tokens(wording)} - {"word"}
        asked = {meaning for token in tokens_of(plain_text(request)) for meaning in token.states}
        for token in reading.tokens:
            span = token.start, token.end
            if token.kind in kinds and mentions.is_other(span) and not token.demands & asked:
                yield f"also gives the {token.kind} {reading.quote(span)}"


def _meaning_objections(check: FactCheck, reading: Reading, oracle_text: str) -> Iterator[str]:
    places = [_places(reading, fact) for fact in check.must_affirm]
    facts = [span for fact in (*check.must_affirm, *check.must_say) for span in _places(reading, fact)]
    allowed = _places(reading, check.may_say)
    signs = SIGNS[check.conveys] if check.conveys else None
    shown = list(signs.shown_by.spans(reading.plain)) if signs and signs.shown_by else []
    stance, mentions = Stance(reading, [*facts, *allowed, *shown]), _Mentions(reading, [*facts, *allowed])

    affirmed = [[span for span in spans if not stance.denies(span)] for spans in places]
    for spans, kept in zip(places, affirmed, strict=True):
        if spans and not kept:
            yield f"denies {reading.quote(spans[0])}: {reading.quote(stance.clause(spans[0]))}"
    yield from mentions.lacking(check.must_affirm, affirmed, oracle_text)

    opposites = [*filter(mentions.is_other, _places(reading, check.must_not_affirm))]
    for span in (
        *filterfalse(stance.sets_aside, opposites),
        *filterfalse(stance.qualifies, signs.opposed_by.spans(reading.plain) if signs else ()),
    ):
        yield f"says {reading.quote(span)}, which is not so"
    if signs and signs.shown_by and all(map(stance.denies, shown)):
        yield f"does not {signs.verb}"

    dates = [each for fact in check.must_affirm for each in fact if _is_date(each)]
    details = [each for each in (*check.must_not_contradict, *dates) if isinstance(each, str)]
    people = [each.person for each in check.must_not_contradict if isinstance(each, PersonName)]
    for span in (*wrong_details(reading, stance, details, facts), *wrong_surnames(reading, stance, people)):
        yield f"gives {reading.quote(span)}, which is wrong"
    if check.no_rival_values:
        names = rival_names(reading, facts, [*allowed, *opposites])
        for span in (*rival_values(reading, stance, facts, allowed), *names):
            yield f"also offers {reading.quote(span)} as the answer"
    for span in wrong_greetings(reading, check.addressed_to) if check.addressed_to else ():
        yield f"greets {reading.quote(span)}, but is for {check.addressed_to}"


class _Mentions:
    """Tells the places where a text says what it should from all others."""

    def __init__(self, reading: Reading, required: Iterable[Span]) -> None:
        self._reading = reading
        self._is_required = covered(len(reading.plain), required)

    def is_other(self, span: Span) -> bool:
        # "One" is too often no count to be held against a text.
        start, end = span
        return not all(self._is_required[start:end]) and self._reading.plain[start:end].lower() != "one"

    def lacking(self, facts: Sequence[_Fact], places: Sequence[Sequence[Span]], oracle_text: str) -> Iterator[str]:
        """Object to each fact that has no place, or only places among guesses."""
        guesses = {
            (token.start, token.end): run
            for run in (self._reading.lists_of_guesses() if facts else ())
            if any(self.is_other((token.start, token.end)) for token in run)
            for token in run
        }
        for fact, spans in zip(facts, places, strict=True):
            if not spans:
                yield f"does not say {fact_in_words(fact, oracle_text, _quoted)}"
            elif all(span in guesses for span in spans):
                run, wanted = guesses[spans[0]], fact_in_words(fact, oracle_text, _quoted)
                yield f"gives {wanted} only among guesses: {self._reading.quote((run[0].start, run[-1].end))}"


def _places(reading: Reading, wordings: _Fact) -> list[Span]:
    return [span for wording in wordings for span in reading.find(wording)]


def _is_date(wording: str | Regex | PersonName) -> bool:
    return isinstance(wording, str) and [token.kind for token in wording_tokens(wording)] == ["date"]


def _without_echo(plain: str, request: str) -> str:
    """Drop the sentences that are copied from the request. The items of a list are not sentences, and stay."""

    def words(sentence: str) -> tuple[str, ...]:
        return tuple(regex.findall(r"\w+", sentence.casefold()))

    asked = {words(each) for each in _SENTENCE.findall(request) if each[-1] in ".!?:"}
    echoes = {each for each in asked if len(each) >= _WORDS_IN_AN_ECHO}
    return _SENTENCE.sub(lambda found: " " if words(found[0]) in echoes else found[0], plain)


def _quoted(wording: str) -> str:
    return repr(shorten(wording, 60))
