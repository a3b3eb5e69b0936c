"""English names for numbers, months, days and streets. Constants in the singular are regular expressions."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

import regex

from are_core.base.lazy import lazy_regex

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
SHORT_FORMS = {
    **{name[:3]: name for name in (*WEEKDAYS, *MONTHS)},
    **{"tues": "tuesday", "thur": "thursday", "thurs": "thursday", "sept": "september"},
    **{"st": "street", "rd": "road", "ave": "avenue", "ln": "lane", "blvd": "boulevard", "apt": "apartment"},
}
SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}

_BELOW_TWENTY = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"),
    *("eleventh", "twelfth", *(f"{name}th" for name in _BELOW_TWENTY[13:]), "twentieth"),
)
_VALUES = {
    **{name: value for value, name in enumerate(_BELOW_TWENTY)},
    **{name: 10 * value for value, name in enumerate(_TENS, 2)},
    **{name: value for value, name in enumerate(_ORDINALS, 1)},
    "thirtieth": 30,
}


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=len, reverse=True))})"


# In lower case and before another word, "may" is a verb.
MONTH = _any_of({*MONTHS, *(name[:3] for name in MONTHS), "sept"} - {"may"} | {r"(?-i:May|MAY)|may(?! (?!at )[a-z])"})
CURRENCY = _any_of(("usd", "eur", "gbp", "chf", "sek", "nok", "dkk", "inr", "jpy", "cad", "aud", "rs", "kr"))
UNIT = rf"(?:{CURRENCY}|x|[kcm]?m|[km]?g|m?l|[kmgt]b|mi|ft|sqft|lbs?|oz|h|hrs?|mins?|s|secs?|yrs?|br|bd|pcs|pcm|yo)"
SMALL_NUMBER = _any_of(_BELOW_TWENTY[1:13])
ORDINAL_IN_WORDS = rf"(?:(?:twenty|thirty)[ \-]{_any_of(_ORDINALS[:9])}|{_any_of([*_ORDINALS, 'thirtieth'])})"

_BELOW_100 = rf"(?:{_any_of(_TENS)}(?:[ \-]{_any_of(_BELOW_TWENTY[1:10])}\b)?|{_any_of(_BELOW_TWENTY)})"
_BELOW_1000 = rf"(?:(?:a|{_BELOW_100}) hundred(?: (?:and )?{_BELOW_100}\b)?|{_BELOW_100})"
_SCALED = rf"(?:a|{_BELOW_1000}) {_any_of(SCALES)}"
NUMBER_IN_WORDS = (
    rf"(?:minus )?(?:{_SCALED}(?:,? {_SCALED}){{0,2}}(?: (?:and )?{_BELOW_1000}\b)?|{_BELOW_1000})(?: and a half)?"
)
NUMBER_WORD = _any_of((*_BELOW_TWENTY, *_TENS, "hundred", *SCALES))
NEGATION = (
    r"(?:no longer|not|no|never|neither|nor|none|nothing|nobody|cannot|unable(?: to)?|\w{2,6}n't|[cw][ao]nt|dont)"
)


class Phrases:
    """Regular expressions of which any may match, in any letter case. They are compiled when first used.

    Args:
        prefix: A pattern that must come before any of them, as `suffix` must after.
        whole_words: Whether a match may not begin or end inside a word.
    """

    def __init__(self, *patterns: str, prefix: str = "", suffix: str = "", whole_words: bool = True) -> None:
        edge = r"(?!(?<=\w)\w)" if whole_words else ""
        self._pattern = lazy_regex(f"{prefix}{edge}(?:{'|'.join(patterns)}){edge}{suffix}", regex.IGNORECASE)

    def search(self, text: str) -> "regex.Match[str] | None":
        return self._pattern.search(text)

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        return (found.span() for found in self._pattern.finditer(text))


def spelled_value(text: str) -> Decimal:
    """Return the value of a number or ordinal in words."""
    words = re.findall(r"\w+", text.casefold())
    total = group = 0
    for word in words:
        if word in SCALES:
            total, group = total + (group or 1) * SCALES[word], 0
        else:
            group = (group or 1) * 100 if word == "hundred" else group + _VALUES.get(word, 0)
    value = total + group + Decimal("0.5" if "half" in words else 0)
    return -value if "minus" in words else value
