"""What records can be compared by, and the words for it. Every phrase fits both one record and several."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from scenarios.composed.world.readers import Row
from scenarios.composed.world.tables import Tables

_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


class Lookup(NamedTuple):
    """Finds something in another app by the value of a row's field `key`."""

    key: str
    find: Callable[[Any, Tables], Any]


@dataclass(frozen=True, eq=False)
class Attribute:
    """A field of a row, or with `lookup` of a record in another app that the row leads to."""

    name: str
    lookup: Lookup | None

    def of(self, rows: list[Row], tables: Tables) -> list[Any]:
        if self.lookup is None:
            return list(map(itemgetter(self.name), rows))
        keys = list(map(itemgetter(self.lookup.key), rows))
        return list(map({key: self.lookup.find(key, tables) for key in dict.fromkeys(keys)}.get, keys))


@dataclass(frozen=True, eq=False)
class Category(Attribute):
    """An empty value is never asked for."""

    phrase: str


@dataclass(frozen=True, eq=False)
class Number(Attribute):
    """A whole number of its smallest unit.

    Attributes:
        bound: What goes round `{} or more` and `under {}`. Empty if the number is not used in conditions.
        extremes: The words for the highest and the lowest. Empty if records are not ranked by it.
        total: What its sum is called. Empty if that would mean nothing.
        digits: The decimals that it is written with.
        step: Bounds are multiples of this.
    """

    bound: str = ""
    extremes: tuple[str, ...] = ()
    total: str = ""
    digits: int = 0
    step: int = 1

    def show(self, value: int) -> str:
        return f"{value / 10**self.digits:.{self.digits}f}"

    def compared(self, value: int, *, is_above: bool) -> str:
        before, _, unit = self.bound.partition("{}")
        amount = f"{self.show(value)}{unit}"
        return f"{before}{amount} or more" if is_above else f"{before}under {amount}"

    def extreme(self, count: int, noun: str = "", *, is_highest: bool) -> str:
        """Say `the two longest`, or `the one day with the highest total`."""
        words, number = self.extremes[not is_highest], in_words(count)
        if words.startswith(("with ", "that ")):
            return " ".join(filter(None, ("the", number, noun, words)))
        return f"the {number} {words} {noun}".strip() if count > 1 else f"the {words} {noun or 'one'}"


def in_words(count: int) -> str:
    return _COUNTS[count - 1]


def category(name: str, phrase: str) -> Category:
    return Category(name, None, phrase)


def price(bound: str, total: str, *extremes: str) -> Number:
    return Number("amount", None, bound, extremes or ("most expensive", "cheapest"), total, digits=2, step=100)


def personal(field: str) -> Lookup:
    """Look a field up in the contact of the row's one person."""
    return Lookup("person", lambda people, tables: tables.contact(people[0])[field])


def crime(field: str) -> Number:
    def rate(zip_code: str, tables: Tables) -> int:
        return round(float(tables.read("City__get_crime_rate", zip_code=zip_code)[field]) * 10)

    bound = f"in a zip code with a {field.replace('_', ' ')} rate of {{}}"
    return Number(field, Lookup("zip_code", rate), bound, digits=1, step=5)


@cache
def tally_of(summed: Number | None) -> Number:
    """Return the attribute that groups have once a number has been added up for each, or their rows counted."""
    if summed is None:
        return Number("tally", None, "with a count of {}", ("with the highest count",))
    return Number("tally", None, "with a total of {}", ("with the highest total",), "", summed.digits, summed.step)
