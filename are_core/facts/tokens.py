"""Cutting text into words, numbers, times and dates, each with what it may mean."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

import regex

from are_core.base.lazy import lazy_regex
from are_core.facts.english import (
    CURRENCY,
    MONTH,
    MONTHS,
    NUMBER_IN_WORDS,
    NUMBER_WORD,
    ORDINAL_IN_WORDS,
    SCALES,
    SHORT_FORMS,
    SMALL_NUMBER,
    UNIT,
    WEEKDAYS,
    spelled_value,
)

Kind = Literal["word", "number", "time", "date"]
Meaning = tuple[object, ...]


@dataclass(frozen=True)
class Token:
    """A stretch of plain text.

    Attributes:
        states: Everything that it may mean in an agent's text. `3:30` is two times of day.
        demands: As part of a fact, it is met by a token that states any of these.
    """

    kind: Kind
    start: int
    end: int
    states: frozenset[Meaning]
    demands: frozenset[Meaning]


_Reading = tuple[Kind, set[Meaning], set[Meaning]]
"""The kind, what is demanded, and what is stated."""
_Match = regex.Match[str]

# Marks that writers leave out: accents, Hebrew and Arabic vowel points, and invisible formatting.
_OPTIONAL_MARKS = lazy_regex(r"[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c2\u0640\u064b-\u065f\ufe0f\p{Cf}]")
_PLAIN_LETTERS = str.maketrans(
    {
        **dict(zip("øØłŁđĐðÐıħĦ", "oOlLdDdDihH", strict=True)),
        **{"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "þ": "th", "Þ": "Th", "&": " and "},
        **dict.fromkeys("\u2018\u2019\u02bc", "'"),
        **dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-"),
        **{"\u066b": ".", "\u066c": ",", "\u061f": "?", "\u00bd": ".5", "\u00b2": "\u00b72"},
        **dict.fromkeys("*`\\"),
    }
)
# Normalising sorts the marks on a letter in quadratic time. No script puts more than 30 on one.
_PILED_MARKS = lazy_regex(r"([\p{M}\p{Cf}\u0640\uff9e\uff9f*`\\]{30})[\p{M}\p{Cf}\u0640\uff9e\uff9f*`\\]+")
_SPACED_THOUSANDS = lazy_regex(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))")
_LIST_MARKER = lazy_regex(r"^[ \t#>]{0,12}(\d{1,3})[.)] (?= *\S)", regex.MULTILINE)

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u30fc"
_LETTER = rf"[[\p{{L}}\p{{M}}\d]--[{_UNSPACED}]]"
_END = rf"(?!{_LETTER})"
_DIGITS_END = rf"(?![.,:]\d|{_LETTER})"
_DAY = rf"(?P<day>(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?{_DIGITS_END}|{ORDINAL_IN_WORDS}{_END})"
_YEAR = rf"(?:,? (?P<year>(?:19|20)\d\d){_DIGITS_END})?"
_FULL_NAME = rf"(?:jan|april|may|june|august) (?!{'|'.join(WEEKDAYS)})(?-i:\p{{Lu}}\p{{Ll}})"
_MERIDIEM = rf" ?(?P<half>[ap])\.? ?m{_END}| (?:in the|this) (?P<half>morning|afternoon|evening)| (?P<half>tonight)"
_HOUR = r"(?P<hour>2[0-4]|[01]?\d)"
_MINUTE = r"(?P<minute>[0-5]\d)"
_ANY_HOUR = rf"(?:{_HOUR}|(?P<hour>{SMALL_NUMBER}))"
# Groups of digits are counted, or a long run of them would be read to its end from each group in turn.
_DIGITS = (
    r"(?P<whole>\d{1,3}(?:(?:,\d\d){0,12},\d{3}|'\d{3}){1,12})(?:\.(?P<fraction>\d+))?(?!\d)"
    r"|(?P<whole>\d{1,3}(?: \d{3}){1,12})(?:[.,](?P<fraction>\d\d?))?(?= ?\p{Sc}(?!\d))"
    r"|(?P<whole>\d{1,3}(?:\.\d{3}){1,12}),(?P<fraction>\d\d?)(?!\d)"
    r"|(?<!\d,)(?P<whole>\d+),(?P<fraction>\d\d?)(?!,?\d)"
    r"|(?P<whole>\d+)(?:\.(?P<fraction>\d+))?|(?<![\w.])\.(?P<fraction>\d+)"
)

_BEFORE_A_TIME = lazy_regex(r"(?r)\b(?:at|from|until|till|by|to|around|between|before|after|for) $", regex.I)
_STANDS_ALONE = lazy_regex(
    r" *(?:$|[^\w %]|(?:on|in|at|today|tomorrow|tonight|and|or|to|until|instead|with|for|then|sharp|is|as)\b)", regex.I
)
_OPENS_A_RANGE = r" ?(?:-|to|and|until|or) ?"
_TO_A_TIME = lazy_regex(rf"{_OPENS_A_RANGE}\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b", regex.I)
_PRONOUN_ONE = lazy_regex(
    r"(?r)\b(?:the|this|that|which|no|each|any|every|an?|another) (?:(?!is |was |has |just )\w+ )?$", regex.I
)


def plain_text(text: str) -> str:
    """Drop accents, Markdown emphasis and the numbering of lists, and write all digits as 0 to 9. Case is kept."""
    text = _SPACED_THOUSANDS.sub("", _PILED_MARKS.sub(r"\1", text))
    text = unicodedata.normalize("NFD", text).translate(_PLAIN_LETTERS)
    text = unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text)))
    text = regex.sub(r"[^\D0-9]", lambda digit: str(unicodedata.decimal(digit[0], 0)), text)
    if _LIST_MARKER.findall(text)[:2] == ["1", "2"]:
        text = _LIST_MARKER.sub("- ", text)
    return regex.sub(r"[^\S\n]+", " ", text)


def tokens_of(plain: str) -> Iterator[Token]:
    """Read the result of `plain_text` from left to right. Punctuation other than `?` is passed over."""
    forms = [(form.pattern, form.read) for form in _FORMS if not form.clue or form.clue.search(plain)]
    position = 0
    while start := _TOKEN_START.search(plain, position):
        position = start.end()
        for pattern, read in forms:
            if (found := pattern.match(plain, start.start())) and (reading := read(found)):
                kind, demands, states = reading
                yield Token(kind, found.start(), found.end(), frozenset(states), frozenset(demands))
                position = found.end()
                break


@lru_cache(maxsize=4096)
def wording_tokens(wording: str) -> tuple[Token, ...]:
    """Read the wording of a fact. The same ones come up again and again."""
    return tuple(tokens_of(plain_text(wording)))


def _word(found: _Match) -> _Reading:
    word = found[0].casefold()
    is_short_form = word in SHORT_FORMS and (found[0][0].isupper() or word not in ("sat", "sun", "wed", "mar", "apt"))
    return "word", {("word", word)}, {("word", word), ("word", SHORT_FORMS[word] if is_short_form else word)}


def _date(found: _Match) -> _Reading | None:
    parts = found.groupdict()
    year = int(parts["year"]) % 100 + (1900 if int(parts["year"]) // 100 == 19 else 2000) if parts["year"] else None
    if parts.get("name"):
        month = next(number for number, name in enumerate(MONTHS, 1) if name.startswith(parts["name"][:3].lower()))
        days = [(month, _whole(day)) for day in found.captures("day")]
    else:
        days = [(int(parts["month"]), int(parts["day"]))]
        days += [days[0][::-1]] if parts.get("either_order") else []
    demands: set[Meaning] = set()
    states: set[Meaning] = set()
    for month, day in days:
        if 1 <= month <= 12 and 1 <= day <= 31:
            demands |= {("day", day), *([("date", year, month, day), ("date", None, month, day)] if year else [])}
            demands |= set() if year else {("day of month", month, day)}
            states |= {("date", year, month, day), ("day of month", month, day), ("word", MONTHS[month - 1])}
            states |= {("ordinal", day), ("year", year)}
    return ("date", demands, states) if states else None


def _time(found: _Match) -> _Reading | None:
    parts = found.groupdict()
    hour, minute = _whole(parts["hour"]), _whole(parts.get("minute") or "0")
    if parts.get("offset"):
        offset = {"half": 30, "quarter": 15}.get(parts["offset"].lower()) or _whole(parts["offset"])
        minute = offset if parts["direction"].lower() == "past" else -offset
    if hour > 24:
        return None
    if parts.get("half"):
        hours = [hour % 12 + (0 if hour <= 12 and parts["half"].lower() in ("a", "morning") else 12)]
    else:
        hours = [hour] if parts["hour"].startswith("0") or hour >= 12 else [hour, hour + 12]
    # A fact is read by the 24-hour clock.
    return "time", _times(hours[:1], minute), _times(hours, minute)


def _named_time(found: _Match) -> _Reading:
    meanings = _times([0 if found[0].lower() == "midnight" else 12], 0)
    return "time", meanings, meanings


def _times(hours: list[int], minute: int) -> set[Meaning]:
    return {("time", (hour * 60 + minute) % 1440) for hour in hours}


def _ordinal(found: _Match) -> _Reading:
    value = _whole(found[0])
    is_day = _before(found, 4).lower() == "the " and _STANDS_ALONE.match(found.string, found.end())
    return "word", {("ordinal", value)}, {("ordinal", value), *([("day", value)] if is_day else [])}


def _number(found: _Match) -> _Reading:
    whole, fraction = "".join(filter(str.isdecimal, found["whole"] or "0")), found["fraction"] or ""
    value = Decimal(f"{'-' if found['minus'] else ''}{whole}.{fraction}0")
    if found["scale"]:
        value *= SCALES.get(found["scale"].lower(), 1000)
    is_clock_like = found[0][0].isdigit() and len(whole) <= 2 and len(fraction) in (0, 2) and not found["scale"]
    return _quantity(found, value, (int(whole), int(fraction or 0)) if is_clock_like else None)


def _spelled_number(found: _Match) -> _Reading | None:
    if found[0].lower() == "one" and _PRONOUN_ONE.search(_before(found, 40)):
        return None
    value = spelled_value(found[0])
    return _quantity(found, value, (int(value), 0))


def _quantity(found: _Match, value: Decimal, clock: tuple[int, int] | None) -> _Reading:
    """A number is also a time of day where its neighbours suggest one, as in `at 3` and `2-4 pm`."""
    text, states = found.string, set[Meaning]([("number", value)])
    if clock and 0 <= clock[0] <= 24 and clock[1] < 60:
        is_introduced = _BEFORE_A_TIME.search(_before(found, 10))
        if _TO_A_TIME.match(text, found.end()) or (is_introduced and _STANDS_ALONE.match(text, found.end())):
            states |= _times([clock[0], clock[0] + 12] if 0 < clock[0] < 12 else [clock[0]], clock[1])
    return "number", {("number", value), ("year", value)}, states


def _before(found: _Match, length: int) -> str:
    return found.string[max(found.start() - length, 0) : found.start()]


def _whole(text: str) -> int:
    digits = regex.match(r"\d+", text)
    return int(digits[0]) if digits else int(spelled_value(text))


def _compiled(pattern: str) -> "regex.Pattern[str]":
    # Without full case folding, which would triple the time to compile. `plain_text` has spelled out ligatures.
    return lazy_regex(f"(?-f){pattern}", regex.IGNORECASE | regex.V1)


class _Form:
    """A way to write a token.

    Args:
        clue: Found in every text that has this form. The form is slow to compile, and other texts do without it.
    """

    def __init__(
        self, pattern: str, read: Callable[[_Match], _Reading | None], clue: "regex.Pattern[str] | None" = None
    ) -> None:
        self.pattern, self.read, self.clue = _compiled(pattern), read, clue


_NAMES_A_MONTH = _compiled(f"{MONTH}{_END}")
_SPELLS_A_NUMBER = _compiled(f"{NUMBER_WORD}{_END}")
_TOKEN_START = lazy_regex(r"[\p{L}\d?]|[-.](?=\p{Sc}?\.?\d)")
_FORMS = [
    _Form(rf"{_LETTER}[[\w.+'\-]--[{_UNSPACED}]]{{0,63}}@[a-z\d\-]+(?:\.[a-z\d\-]+)+", _word),
    _Form(r"(?P<year>\d{4})(?P<mark>[\-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)(?:T(?=\d)|(?!\d))", _date),
    _Form(r"(?P<month>\d\d?)(?P<either_order>[\-/.])(?P<day>\d\d?)(?P=either_order)(?P<year>\d{4})(?!\d)", _date),
    _Form(r"(?P<month>\d\d?)(?P<either_order>/)(?P<day>\d\d?)/(?P<year>\d\d)(?!\d)", _date),
    _Form(r"(?<=\b(?:on|day),? )(?P<month>\d\d?)(?P<either_order>/)(?P<day>\d\d?)(?P<year>)(?![\d/])", _date),
    _Form(r"(?:(?P<year>\d{4}) ?[年년] ?)?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日일]", _date),
    _Form(
        rf"(?:{_DAY}(?:-| to | and ))?{_DAY}(?: of)?[ \-](?!{_FULL_NAME})(?P<name>{MONTH}){_END}{_YEAR}",
        _date,
        _NAMES_A_MONTH,
    ),
    _Form(rf"(?P<name>{MONTH})\.? (?:the )?{_DAY}(?:-{_DAY}(?! ?[ap]m))?{_YEAR}", _date, _NAMES_A_MONTH),
    _Form(rf"{_HOUR}(?:[:.]{_MINUTE}(?::\d\d)?)?(?:{_MERIDIEM})", _time),
    _Form(rf"{_HOUR}[:h]{_MINUTE}(?::\d\d(?:\.\d+)?)?(?!\d)", _time),
    _Form(
        rf"(?:a )?(?P<offset>half|quarter|(?:twenty[ \-])?five(?= past)|(?:ten|twenty)(?= past)) "
        rf"(?P<direction>past|to) {_ANY_HOUR}(?:{_MERIDIEM}|{_END})",
        _time,
    ),
    _Form(rf"{_ANY_HOUR}(?: o'clock(?:{_MERIDIEM})?|{_MERIDIEM})", _time),
    _Form(
        rf"(?P<hour>{SMALL_NUMBER})[ \-](?P<minute>fifteen|thirty|forty[ \-]five)(?:{_MERIDIEM}|{_END})",
        _time,
        _SPELLS_A_NUMBER,
    ),
    _Form(rf"(?:12 )?(?:noon|midday|midnight){_END}", _named_time),
    _Form(rf"(?:\d{{1,9}}(?:st|nd|rd|th)|{ORDINAL_IN_WORDS}){_END}", _ordinal),
    _Form(rf"{CURRENCY}(?=\d)", _word),
    _Form(
        rf"(?:(?<![\w%)\-])(?P<minus>-|minus )\p{{Sc}}?)?(?>{_DIGITS})"
        rf"(?:(?: (?P<scale>thousand|million|billion)|(?P<scale>k)){_END}|(?={UNIT}{_END})|{_END})",
        _number,
    ),
    _Form(rf"{NUMBER_IN_WORDS}{_END}", _spelled_number, _SPELLS_A_NUMBER),
    _Form(rf"{_LETTER}+|[{_UNSPACED}?]", _word),
]
