"""Recognising an argument's value in prose, however it is worded."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cached_property, lru_cache
from typing import Any

import regex

from agent2agent.blame.history import History, Passage
from are_core.facts.english import WEEKDAYS
from are_core.facts.fact_check import FactCheck, PersonName
from are_core.facts.reading import Reading
from are_core.facts.tokens import plain_text, wording_tokens
from are_core.trace.blame import Carried

_LONGEST_PROSE = 20_000
_LONGEST_WORDING = 200
_WORDS_IN_A_BARE_ANSWER = 4
_MOMENT = regex.compile(r"(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d)(?::\d\d)?")
_IDENTIFIER = regex.compile(r"(?=.*\p{L})\S*[\d@_/\-]\S*")
_SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?:\n])\W*$")
_NAMING_FIELDS = ("name", "title", "subject")
_RELATIVE_DAYS = {0: ["today", "tonight"], 1: ["tomorrow"], 2: ["day after tomorrow"]}
# Smaller numbers, such as a count of bedrooms, do not point to a record.
_SMALLEST_TELLING_FIGURE = 100

_Name = str | PersonName


@dataclass(frozen=True)
class Value:
    """One value that an agent could get wrong.

    Attributes:
        names: Other ways to refer to it, such as the contact that an address belongs to, or a date's weekday.
        is_person: Whether it is a full name, of which either half will do.
    """

    text: str
    names: frozenset[_Name] = frozenset()
    is_person: bool = False

    def without(self, names: set[_Name]) -> "Value":
        return replace(self, names=self.names - names)

    def is_stated_in(self, passage: Passage) -> bool:
        # Results can be very long, and apps write a value in only one way.
        if passage.kind == "tool_result" or _IDENTIFIER.fullmatch(self.text):
            pattern = rf"(?<![\w@]|\w[.\-]){regex.escape(self.text)}(?![\w@]|[.\-](?!0\b)\w)"
            return bool(regex.search(pattern, passage.text, regex.IGNORECASE))
        return _says(passage.text, PersonName(self.text) if self.is_person else self.text)

    def is_named_in(self, passage: Passage) -> bool:
        return passage.kind != "tool_result" and any(_says(passage.text, name) for name in self.names)

    def is_in(self, passage: Passage) -> bool:
        return self.is_stated_in(passage) or self.is_named_in(passage)


@dataclass(frozen=True)
class Difference:
    """The deciding value: what a write lacks, and what it has instead. Either may be empty."""

    right: Sequence[Value]
    wrong: Sequence[Value]

    def stated(self, passage: Passage) -> Carried | None:
        """Say which of the two a passage spells out."""
        return _carried(*(any(each.is_stated_in(passage) for each in side) for side in (self.right, self.wrong)))

    def meant(self, passage: Passage) -> Carried | None:
        """Say which of the two a passage spells out, or else which it refers to by name."""
        named = (any(each.is_named_in(passage) for each in side) for side in (self.right, self.wrong))
        return self.stated(passage) or _carried(*named)


class Values:
    """Takes the arguments of one episode's writes apart into values."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._today = datetime.fromtimestamp(history.scenario.start_time, UTC).date()

    def of(self, argument: Any) -> list[Value]:
        """List an argument's values: a list's items, a moment's date and time, or a long text's figures and names."""
        if isinstance(argument, Mapping | list):
            items = argument.values() if isinstance(argument, Mapping) else argument
            return [value for item in items for value in self.of(item)]
        if argument is None or isinstance(argument, bool):
            return []
        text = str(argument).removesuffix(".0").strip()
        if moment := _MOMENT.fullmatch(text):
            return [Value(moment[1], self._day_names(moment[1])), Value(moment[2])]
        if len(text.split()) > _WORDS_IN_A_BARE_ANSWER:
            return [self._value(each) for each, _kind in _details(text)]
        return [self._value(text)] if regex.search(r"\w", text) else []

    def difference(self, expected: Any, actual: Any) -> Difference:
        """Compare two forms of an argument."""
        wanted, given = self.of(expected), self.of(actual)
        right, wrong = [each for each in wanted if each not in given], [each for each in given if each not in wanted]
        shared = {name for each in right for name in each.names} & {name for each in wrong for name in each.names}
        return Difference(*([each.without(shared) for each in side] for side in (right, wrong)))

    def text_difference(self, expected: str, actual: str, checks: Sequence[FactCheck]) -> Difference:
        """Compare two free texts by the facts that one lacks, and by its other details of the same kind."""
        facts = [fact for check in checks for fact in (*check.must_say, *check.must_affirm)]
        wordings = [[each for each in fact if isinstance(each, str)] for fact in facts]
        is_bare = len(expected.split()) <= _WORDS_IN_A_BARE_ANSWER
        wanted = list(filter(None, wordings)) or ([[expected]] if is_bare else [[t] for t, _ in _details(expected)])
        lacking = [each for fact in wanted if not any(_says(actual, each) for each in fact) for each in fact]
        if not lacking:
            return Difference([Value(expected)], [Value(actual)])
        kinds = {token.kind for each in lacking for token in _reading(each).tokens}
        others = [text for text, kind in _details(actual) if kind in kinds and not _says(expected, text)]
        if not others and len(actual.split()) <= _WORDS_IN_A_BARE_ANSWER:
            others = [actual]
        return Difference([*map(self._value, lacking)], [*map(self._value, others)])

    def _value(self, text: str) -> Value:
        names = self._names.get(text.replace(",", "").removesuffix(".00"), set())
        # A figure that several records share points to none of them.
        if len(names) > 1 and text[0].isdigit():
            names = set()
        plurals = {f"{name}s" for name in names if isinstance(name, str)}
        is_person = any(isinstance(name, PersonName) and name.person == text for name in names)
        return Value(text, frozenset() if is_person else frozenset(names | plurals), is_person)

    def _day_names(self, text: str) -> frozenset[_Name]:
        try:
            day = date.fromisoformat(text)
        except ValueError:
            return frozenset()
        return frozenset([WEEKDAYS[day.weekday()], *_RELATIVE_DAYS.get((day - self._today).days, ())])

    @cached_property
    def _names(self) -> dict[str, set[_Name]]:
        """What the records of the apps are called, by their ids, addresses, phone numbers and figures."""
        names: dict[str, set[_Name]] = {}
        states = [app.stored_state for app in self._history.scenario.apps.values()]
        for key, name in _named([*states, *(call.result for call in self._history.trace.tool_calls)]):
            names.setdefault(key, set()).add(name)
        return names


def _named(items: Iterable[Any]) -> Iterator[tuple[str, _Name]]:
    for item in items:
        if isinstance(item, list):
            yield from _named(item)
        elif isinstance(item, dict):
            yield from _named(item.values())
            # A record that is stored under its id need not repeat it.
            yield from ((key, name) for key, each in item.items() if (name := _name_of(each)))
            if isinstance(people := item.get("id_to_name"), dict):
                yield from ((key, name) for key, each in people.items() if (name := _name_of({"first_name": each})))
            if name := _name_of(item):
                yield from ((key, name) for key in _keys_of(item, name))


def _keys_of(record: Mapping[str, Any], name: _Name) -> Iterator[str]:
    if isinstance(name, PersonName):
        yield name.person
    for field, each in record.items():
        if isinstance(each, str) and field.endswith(("_id", "email", "phone")):
            yield each
        elif isinstance(each, int | float) and each >= _SMALLEST_TELLING_FIGURE:
            yield str(each).removesuffix(".0")
        elif field == "variants" and isinstance(each, dict):
            yield from each


def _name_of(record: Any) -> _Name | None:
    if not isinstance(record, dict):
        return None
    if record.get("first_name"):
        return _person(f"{record['first_name']} {record.get('last_name') or ''}".strip())
    names = (record[field] for field in _NAMING_FIELDS if isinstance(record.get(field), str))
    return next(names, "").removeprefix("The ") or None


@lru_cache(maxsize=4096)
def _person(name: str) -> PersonName | None:
    return PersonName(name) if len(name) <= _LONGEST_WORDING and wording_tokens(name) else None


def _details(text: str) -> Iterator[tuple[str, str]]:
    """Yield a text's numbers, dates, times and names, each with its kind of token."""
    reading = _reading(text)
    for token in reading.tokens:
        word = reading.plain[token.start : token.end]
        is_name = len(word) > 1 and word[0].isupper() and not _SENTENCE_START.search(reading.plain[: token.start])
        if token.kind != "word" or is_name:
            yield word, token.kind


@lru_cache(maxsize=256)
def _reading(text: str) -> Reading:
    return Reading(plain_text(text[:_LONGEST_PROSE]))


def _says(text: str, wording: _Name) -> bool:
    if isinstance(wording, str) and len(wording) > _LONGEST_WORDING:
        return wording in text
    return any(_reading(text).find(wording))


def _carried(has_right: bool, has_wrong: bool) -> Carried | None:
    return "both" if has_right and has_wrong else "right" if has_right else "wrong" if has_wrong else None
