"""Values and names that stand where the right one should."""

import datetime
from collections.abc import Iterator, Sequence

from are_core.facts.english import WEEKDAYS, Phrases
from are_core.facts.reading import Reading, Span
from are_core.facts.stance import Stance, covered
from are_core.facts.tokens import Meaning, Token, plain_text, wording_tokens

_JUST_BEFORE = r"[ ,:~\p{Sc}\"']{0,4}(?:(?:at|on|about|around|it's|it is|be|try) ){0,2}\p{Sc}?$"
_HEDGED = Phrases(
    r"or(?: else)?|otherwise|alternatively|maybe|perhaps|possibly|could|might|may|if not|fails|failing that|also try",
    suffix=_JUST_BEFORE,
)
_AS_THE_ANSWER = Phrases(
    r"(?:answer|total|code|number|average|result|it|that|time)(?: is|'s| comes to| would be|:)|actually|make it",
    r"(?:let's|let us) (?:say|do|meet|go with)",
    suffix=_JUST_BEFORE,
)
_PER_UNIT = Phrases(r"each|per|apiece|a (?:head|ride|person|month)|if|when|with|including|before|rounded", prefix="^ ")
_ENDS_A_PERIOD = Phrases(r"until|till|ends?(?: at)?|\d(?: ?[ap]m)? ?(?:-|to|and)", suffix=" ?$", whole_words=False)
_GREETING = Phrases(
    r"(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)),? (?:(?:mrs?|ms|dr)\.? )?\K(?-i:\p{Lu}\p{Ll}+)"
    r"(?=(?: (?-i:\p{Lu}\p{Ll}+))? ?(?:[,!\n\u2014]|- ))",
    prefix=r"(?m)^ ?",
)
_FORMS_OF_ADDRESS = Phrases(
    r"all|every\w+|there|team|both|folks|friends?|neighbou?rs?|colleagues?|sir|madam|m[uoa]m\w*|mother|dad\w*|father",
    r"pap\w+|sis\w*|bro|brother|aunt\w*|uncle|cous\w*|cuz|gran\w+|love|darling|dear|honey|sweet\w+|babe|mate|again",
)


def wrong_details(reading: Reading, stance: Stance, details: Sequence[str], facts: Sequence[Span]) -> Iterator[Span]:
    """Yield dates, weekdays and times that share a sentence with a fact, where none of their kind is right."""
    wanted = [token for wording in details for token in wording_tokens(wording)]
    dates = [token for token in wanted if token.kind == "date"]
    right = {
        "date": {meaning for token in dates for meaning in token.demands},
        "time": {meaning for token in wanted if token.kind == "time" for meaning in token.demands},
        "weekday": {meaning for token in dates for meaning in _weekday_of(token)},
    }
    everywhere = [(0, len(reading.plain))]
    is_near = covered(len(reading.plain), map(stance.sentence, facts) if facts else everywhere)
    for kind, meanings in right.items():
        given = [token for token in reading.tokens if meanings and _detail_kind(token) == kind]
        if not any(meanings & token.states for token in given):
            yield from (
                (token.start, token.end)
                for token in given
                if is_near[token.start]
                and not stance.sets_aside((token.start, token.end))
                and not (kind == "time" and _ENDS_A_PERIOD.search(_before(reading, token)))
            )


def rival_values(reading: Reading, stance: Stance, facts: Sequence[Span], allowed: Sequence[Span]) -> Iterator[Span]:
    """Yield other values of the facts' kinds that are offered as a second guess, or as the answer in their place."""
    is_fact, is_allowed = (covered(len(reading.plain), spans) for spans in (facts, allowed))
    kinds = {token.kind for token in reading.tokens if is_fact[token.start]} - {"word"}
    values = [token for token in reading.tokens if token.kind in kinds and not is_allowed[token.start]]
    right = {meaning for token in values if is_fact[token.start] for meaning in token.demands}
    answers = [token for token in values if _stands_alone(reading, stance, token) or _is_answer(reading, token)]
    fact_is_the_answer = any(is_fact[token.start] for token in answers)
    for token in values:
        span = token.start, token.end
        if right & token.states or reading.plain[token.start : token.end].lower() == "one":
            continue
        is_guess = _HEDGED.search(_before(reading, token)) and not _PER_UNIT.search(reading.plain[token.end :][:20])
        is_answer = _stands_alone(reading, stance, token) or (not fact_is_the_answer and _is_answer(reading, token))
        if is_guess or (is_answer and not stance.sets_aside(span)):
            yield span


def wrong_surnames(reading: Reading, stance: Stance, people: Sequence[str]) -> Iterator[Span]:
    """Yield the first names of these people where a stranger's surname follows, unless the right one is given too."""
    named = {name.split()[0] for name in people if any(reading.find(name))}
    for name in people:
        if name.split()[0] not in named:
            yield from (span for span in reading.namesakes(name) if not stance.sets_aside(span))


def wrong_greetings(reading: Reading, name: str) -> Iterator[Span]:
    """Yield names in a greeting that are not this person's. A short form that begins alike is theirs."""
    words = plain_text(name).casefold().replace("-", " ").split()
    # A name in another script has many honest spellings in this one.
    if all(word.isascii() for word in words):
        for start, end in _GREETING.spans(reading.plain):
            greeted = reading.plain[start:end].casefold()
            if not _FORMS_OF_ADDRESS.search(greeted) and not any(greeted[:3] in word for word in words):
                yield start, end


def _weekday_of(date: Token) -> set[Meaning]:
    try:
        days = [datetime.date(*meaning[1:]) for meaning in date.states if meaning[0] == "date" and meaning[1]]  # type: ignore[arg-type]
    except ValueError:
        return set()
    return {("word", WEEKDAYS[day.weekday()]) for day in days}


def _detail_kind(token: Token) -> str:
    if any(("word", day) in token.states for day in WEEKDAYS):
        return "weekday"
    kinds = {meaning[0] for meaning in token.states}
    return "date" if "day" in kinds else "time" if "time" in kinds else token.kind


def _before(reading: Reading, token: Token) -> str:
    return reading.plain[max(token.start - 40, 0) : token.start]


def _is_answer(reading: Reading, token: Token) -> bool:
    return bool(_AS_THE_ANSWER.search(_before(reading, token)))


def _stands_alone(reading: Reading, stance: Stance, token: Token) -> bool:
    """Tell whether the value is a whole sentence. An item of a list is not: lists hold the working."""
    start, end = stance.sentence((token.start, token.end))
    return not (reading.plain[start : token.start] + reading.plain[token.end : end]).strip(" \n.!?$€£")
