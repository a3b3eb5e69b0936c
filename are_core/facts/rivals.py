"""Values and names that stand where the right one should."""

import calendar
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
    r"(?:answer|total|code|number|average|result|it|that|time)(?: is|'s| comes to| would be|:)|actually|make it|now",
    r"(?:let's|let us) (?:say|do|meet|go with)|(?:changed|moved)(?: it)? to",
    suffix=_JUST_BEFORE,
)
_STATED = Phrases(
    r"is|are|be|'s|to|of|at|for|total\w*|owed?|spent|paid|makes|leaves|leaving|gives|now|[:=|]", suffix=_JUST_BEFORE
)
_IN_THE_PAST = Phrases(r"(?:was|were|originally|previously)(?: going to be| due| set for)?", suffix=_JUST_BEFORE)
_IN_OTHER_TERMS = Phrases(
    r"each|per|apiece|a (?:head|ride|person|month)|if|when|with|including|before|(?:un)?rounded|exactly|to", prefix="^ "
)
_A_BOUND = Phrases(
    r"\b(?:until|till|by|before|ends?(?: at)?)|\d(?: ?[ap]m)? ?(?:-|to|and)", suffix=" ?$", whole_words=False
)
_ANOTHER_OCCASION = Phrases(r"resched\w+|rebook\w*|back|alternativ\w+|new|perhaps|maybe|could|arriv\w+|leav\w+|doors")
_OR = r"(?:or|and/or)(?: maybe| perhaps| possibly| else)?(?: at| in)?(?: the)?"
_OR_ANOTHER = Phrases(rf"[,.]? \(?{_OR} (?P<other>\w+)", prefix=r"^(?: (?-i:\p{Lu})\w+)?", whole_words=False)
_ANOTHER_OR = Phrases(rf"(?P<other>\w+),? {_OR} $")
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
    length = len(reading.plain)
    in_sentence = covered(length, map(stance.sentence, facts) if facts else [(0, length)])
    in_clause = covered(length, map(stance.clause, facts))
    stated = {meaning for token in reading.tokens for meaning in token.states}
    unmet = {kind for kind, meanings in right.items() if meanings and meanings.isdisjoint(stated)}
    for token in reading.tokens if unmet else ():
        if _detail_kind(reading, token) in unmet:
            span = token.start, token.end
            if not in_sentence[token.start] or _A_BOUND.search(_before(reading, token)) or stance.denies(span):
                continue
            clause = reading.plain[slice(*stance.clause(span))]
            if in_clause[token.start] or not (stance.sets_aside(span) or _ANOTHER_OCCASION.search(clause)):
                yield span


def rival_values(reading: Reading, stance: Stance, facts: Sequence[Span], allowed: Sequence[Span]) -> Iterator[Span]:
    """Yield other values of the facts' kinds that are offered as a second guess, or as the answer in their place."""
    is_fact, is_allowed = (covered(len(reading.plain), spans) for spans in (facts, allowed))
    for kind in ("number", "time", "date"):
        values = [token for token in reading.tokens if token.kind == kind and not is_allowed[token.start]]
        right = {meaning for token in values if is_fact[token.start] for meaning in token.demands}
        is_singled_out = any(
            (token is values[0] or _STATED.search(_before(reading, token)) or _stands_alone(reading, stance, token))
            and not _IN_THE_PAST.search(_before(reading, token))
            for token in values
            if is_fact[token.start]
        )
        for token in values if right else ():
            span, before = (token.start, token.end), _before(reading, token)
            if right & token.states or reading.plain[token.start : token.end].lower() == "one":
                continue
            is_guess = _HEDGED.search(before) and not _IN_OTHER_TERMS.search(reading.plain[token.end : token.end + 20])
            takes_its_place = not is_singled_out and _AS_THE_ANSWER.search(before)
            if is_guess or takes_its_place or (_stands_alone(reading, stance, token) and not stance.sets_aside(span)):
                yield span


def rival_names(reading: Reading, facts: Sequence[Span], known: Sequence[Span]) -> Iterator[Span]:
    """Yield what `or` joins to a fact, if it has a capital or is one of the other things that the check knows."""
    plain = reading.plain
    is_fact, is_known = (covered(len(plain), spans) for spans in (facts, known))
    for start, end in facts:
        near = max(start - 60, 0)
        joined = (end, _OR_ANOTHER.search(plain[end : end + 80])), (near, _ANOTHER_OR.search(plain[near:start]))
        for offset, found in joined:
            if found:
                at, is_a_name = offset + found.start("other"), found["other"].istitle() and len(found["other"]) > 1
                if not is_fact[at] and (is_known[at] or is_a_name):
                    yield at, offset + found.end("other")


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


def _weekday_of(date: Token) -> Iterator[Meaning]:
    for meaning in date.states:
        match meaning:
            case ("date", int(year), int(month), int(day)) if day <= calendar.monthrange(year, month)[1]:
                yield "word", WEEKDAYS[calendar.weekday(year, month, day)]


def _detail_kind(reading: Reading, token: Token) -> str:
    if any(("word", day) in token.states for day in WEEKDAYS):
        return "weekday"
    # "The 28th" is a date, but "the second" and "the 2nd" are more often items of a list.
    is_day = reading.plain[token.start].isdigit() and any(("day", day) in token.states for day in range(5, 32))
    return "date" if is_day else token.kind


def _before(reading: Reading, token: Token) -> str:
    return reading.plain[max(token.start - 40, 0) : token.start]


def _stands_alone(reading: Reading, stance: Stance, token: Token) -> bool:
    """Tell whether the value is a whole sentence. An item of a list is not: lists hold the working."""
    start, end = stance.sentence((token.start, token.end))
    return not (reading.plain[start : token.start] + reading.plain[token.end : end]).strip(" \n.!?$€£")
