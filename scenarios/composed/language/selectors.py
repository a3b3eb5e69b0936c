"""Choosing records: a chain of operators, each of which works on what the one before it left."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import compress, repeat
from operator import eq, ge, lt, not_
from typing import Any

from scenarios.composed.language.attributes import Attribute, Category, Number
from scenarios.composed.language.kinds import GROUPS, KINDS, Kind
from scenarios.composed.world.enrichment import LEDGERS
from scenarios.composed.world.readers import Row
from scenarios.composed.world.tables import Query, Tables


@dataclass(frozen=True)
class Them:
    """The records in hand, as a sentence refers to them."""

    kind: Kind
    is_single: bool = False

    def __str__(self) -> str:
        return f"that {self.kind.one}" if self.is_single else f"those {self.kind.many}"

    @property
    def each(self) -> str:
        return str(self) if self.is_single else f"each of {self}"

    @property
    def any(self) -> str:
        return str(self) if self.is_single else f"any of {self}"


class Operator(ABC):
    """Its words may hold `[one wording|another]`."""

    @abstractmethod
    def apply(self, rows: list[Row], tables: Tables) -> list[Row]: ...

    @abstractmethod
    def say(self, them: Them) -> str:
        """Return a sentence without its full stop."""

    @property
    @abstractmethod
    def shape(self) -> str:
        """What it does, without its values."""

    @property
    def hops(self) -> int:
        """How many joins and aggregates it makes."""
        return 0

    def leaves(self, them: Them) -> Them:
        return them

    def loosened(self) -> Iterator["Operator | None"]:
        """Yield it without each of its conditions in turn; None if nothing is then left of it."""
        return iter(())


def _wider(query: Query) -> Iterator[Query]:
    if query.scope and "" in KINDS[query.table].scopes:
        yield query._replace(scope="")
    if query.period:
        yield query._replace(period=None)


def _table(query: Query) -> str:
    return f"{query.table}{'*' if query.scope else ''}"


@dataclass(frozen=True)
class Start(Operator):
    query: Query

    def apply(self, rows: list[Row], tables: Tables) -> list[Row]:
        return tables.rows(self.query)

    def say(self, them: Them) -> str:
        opening = "".join(f"{each} |" for each in LEDGERS["openings"][self.query.table])
        records = KINDS[self.query.table].words_for(self.query)
        return f"[{opening}|][Go through|Look at|Pull up|Have a look at|Start from] {records}"

    @property
    def shape(self) -> str:
        return _table(self.query)

    def leaves(self, them: Them) -> Them:
        return Them(KINDS[self.query.table])

    def loosened(self) -> Iterator[Operator]:
        return map(Start, _wider(self.query))


@dataclass(frozen=True)
class Condition(Operator):
    """Keeps the rows that fit a phrase, or leaves them out."""

    keeps: bool

    @abstractmethod
    def fits(self, rows: list[Row], tables: Tables) -> list[bool]: ...

    @property
    @abstractmethod
    def phrase(self) -> str: ...

    def apply(self, rows: list[Row], tables: Tables) -> list[Row]:
        fits = self.fits(rows, tables)
        return list(compress(rows, fits if self.keeps else map(not_, fits)))

    def say(self, them: Them) -> str:
        if self.keeps and them.kind.name in GROUPS:
            return f"[Keep only|I only want|Narrow that down to] the {them.kind.many} {self.phrase}"
        if self.keeps:
            return f"[Of these, keep only those|Of these, I only want the ones|Narrow that down to those] {self.phrase}"
        return f"[Ignore|Leave out|Skip|Don't count] {_anyone(them)} {self.phrase}"

    def say_in_passing(self, them: Them) -> str:
        """Return it as the end of the sentence before."""
        if self.keeps:
            return f", [keeping only those|and stick to the ones|counting only those] {self.phrase}"
        return f", [leaving out|but ignore|but skip] {_anyone(them)} {self.phrase}"

    def loosened(self) -> Iterator[Operator | None]:
        yield None


def _anyone(them: Them) -> str:
    return "anyone" if them.kind.name == "person" else "any"


@dataclass(frozen=True)
class Where(Condition):
    """A category has a value, or a number is at least the value or, unless `is_above`, less than it."""

    attribute: Attribute
    value: Any
    is_above: bool = True

    def fits(self, rows: list[Row], tables: Tables) -> list[bool]:
        compare = eq if isinstance(self.attribute, Category) else ge if self.is_above else lt
        return list(map(compare, self.attribute.of(rows, tables), repeat(self.value)))

    @property
    def phrase(self) -> str:
        if isinstance(self.attribute, Category):
            return self.attribute.phrase.format(self.value)
        assert isinstance(self.attribute, Number)
        return self.attribute.compared(self.value, is_above=self.is_above)

    @property
    def shape(self) -> str:
        return f"where({self.attribute.name})"

    @property
    def hops(self) -> int:
        return int(self.attribute.lookup is not None)


@dataclass(frozen=True)
class TheOne(Where):
    """A condition that the user expects exactly one row to meet."""

    def say(self, them: Them) -> str:
        return f"[Among these, find|Of these, I'm after|From these, pick out] the one {them.kind.one} {self.phrase}"

    def say_in_passing(self, them: Them) -> str:
        return f". {self.say(them)}"

    @property
    def shape(self) -> str:
        return f"one({self.attribute.name})"

    def leaves(self, them: Them) -> Them:
        return Them(them.kind, is_single=True)


@dataclass(frozen=True)
class Among(Condition):
    """The row's person or day also has a record in another table."""

    key: str
    other: Query

    def fits(self, rows: list[Row], tables: Tables) -> list[bool]:
        values = [row[self.key][0] for row in rows]
        present = {value for row in tables.linked(self.other, self.key, set(values)) for value in row[self.key]}
        return [value in present for value in values]

    @property
    def phrase(self) -> str:
        kind = KINDS[self.other.table]
        clause = kind.words_for(self.other, kind.links[self.key].clause)
        return f"who {clause}" if self.key == "person" else f"from a day when {clause}"

    @property
    def shape(self) -> str:
        return f"among({self.key},{_table(self.other)})"

    @property
    def hops(self) -> int:
        return 1

    def loosened(self) -> Iterator[Operator | None]:
        yield None
        yield from (replace(self, other=each) for each in _wider(self.other))


@dataclass(frozen=True)
class Top(Operator):
    """The highest or lowest few. Rows that tie for the last place all stay, unless `tie_break` parts them."""

    number: Number
    count: int
    is_highest: bool = True
    tie_break: Number | None = None

    def apply(self, rows: list[Row], tables: Tables) -> list[Row]:
        sign = -1 if self.is_highest else 1
        rows, tied = _best(rows, [sign * value for value in self.number.of(rows, tables)], self.count)
        if self.tie_break and len(rows) + len(tied) > self.count:
            winners, tied = _best(tied, [-value for value in self.tie_break.of(tied, tables)], self.count - len(rows))
            rows += winners
        return rows + tied

    def say(self, them: Them) -> str:
        noun = (them.kind.one if self.count == 1 else them.kind.many) if them.kind.name in GROUPS else ""
        chosen = self.number.extreme(self.count, noun, is_highest=self.is_highest)
        text = f"[Of these, take|From these, pick|Then take] {chosen}"
        if not self.tie_break:
            return text
        winner = self.tie_break.extreme(1, is_highest=True)
        return f"{text} ([in a tie, {winner} goes first|if it's a tie, prefer {winner}])"

    @property
    def shape(self) -> str:
        return f"top({self.number.name})"

    @property
    def hops(self) -> int:
        return int(self.number.lookup is not None)

    def leaves(self, them: Them) -> Them:
        return Them(them.kind, self.count == 1)

    def loosened(self) -> Iterator[Operator | None]:
        yield None
        if self.tie_break:
            yield replace(self, tie_break=None)


def _best(rows: list[Row], ranks: list[int], count: int) -> tuple[list[Row], list[Row]]:
    """Return the rows that beat the last place, and those that are in it."""
    last = max(sorted(ranks)[:count], default=0)
    ranked = list(zip(rows, ranks, strict=True))
    return [row for row, rank in ranked if rank < last], [row for row, rank in ranked if rank == last]


@dataclass(frozen=True)
class Group(Operator):
    """From records to their people, days or places. With `is_tallied`, each gets the sum of `summed`, or a count."""

    key: str
    is_tallied: bool = True
    summed: Number | None = None

    def apply(self, rows: list[Row], tables: Tables) -> list[Row]:
        tallies = defaultdict[Hashable, int](int)
        for row, amount in zip(rows, self.summed.of(rows, tables) if self.summed else [1] * len(rows), strict=True):
            for value in row[self.key]:
                tallies[value] += amount
        groups = [group_row(self.key, value) | {"tally": tallies[value]} for value in sorted(tallies, key=str)]
        return tables.as_announced(self.key, groups)

    def say(self, them: Them) -> str:
        each = them.kind.links[self.key].each
        if not self.is_tallied:
            return f"[Then list|Now get|Next, note] every {each} of {them}"
        if self.summed:
            return f"[Work out|Add up|Then find] the total {self.summed.total} of {them} for each {each}"
        return f"[Count {them} for each {each}|For each {each}, count how many of {them} there are]"

    @property
    def shape(self) -> str:
        return f"by({self.key}{',' + (self.summed.name if self.summed else 'count') if self.is_tallied else ''})"

    @property
    def hops(self) -> int:
        return 1

    def leaves(self, them: Them) -> Them:
        return Them(KINDS[self.key])


@cache
def group_row(key: str, value: Any) -> Row:
    return {"id": value, key: (value,), "label": str(value), "names": tuple(str(value).split())}


@dataclass(frozen=True)
class Follow(Operator):
    """From people, days or places to their records in a table."""

    key: str
    query: Query

    def apply(self, rows: list[Row], tables: Tables) -> list[Row]:
        return tables.linked(self.query, self.key, {row["id"] for row in rows})

    def say(self, them: Them) -> str:
        kind = KINDS[self.query.table]
        records, linked = kind.words_for(self.query), kind.links[self.key].phrase.format(them.any)
        return f"[Now turn to|Then go to|Next, look at] {records}, [but only those|and take just the ones] {linked}"

    @property
    def shape(self) -> str:
        return f"join({_table(self.query)})"

    @property
    def hops(self) -> int:
        return 1

    def leaves(self, them: Them) -> Them:
        return Them(KINDS[self.query.table])

    def loosened(self) -> Iterator[Operator]:
        return (Follow(self.key, each) for each in _wider(self.query))
