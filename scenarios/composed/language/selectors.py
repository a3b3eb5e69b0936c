"""Choosing records: a chain of operators, each of which works on what the one before it left."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from scenarios.composed.language.attributes import Number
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

    @property
    def reads(self) -> bool:
        """Whether it may look at anything but the rows in hand."""
        return True

    def leaves(self, them: Them) -> Them:
        return them

    def loosened(self) -> Iterator["Operator | None"]:
        """Yield it without each of its conditions in turn; None if nothing is then left of it."""
        return iter(())


def wider(query: Query) -> Iterator[Query]:
    """Yield the query without its scope, and without its period."""
    if query.scope and "" in KINDS[query.table].scopes:
        yield query._replace(scope="")
    if query.period:
        yield query._replace(period=None)


def shape_of(query: Query) -> str:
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
        return shape_of(self.query)

    def leaves(self, them: Them) -> Them:
        return Them(KINDS[self.query.table])

    def loosened(self) -> Iterator[Operator]:
        return map(Start, wider(self.query))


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
        # With the noun, since "the oldest one" could also be the person with the oldest record.
        winner = self.tie_break.extreme(1, noun and them.kind.one, is_highest=True)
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
        key, tallies = self.key, dict[Any, int]()
        for row in rows:
            amount = row[self.summed.name] if self.summed else 1
            for value in row[key]:
                tallies[value] = tallies.get(value, 0) + amount
        return tables.as_announced(key, [group_row(key, value, tallies[value]) for value in sorted(tallies)])

    def say(self, them: Them) -> str:
        each = them.kind.links[self.key].each
        if not self.is_tallied:
            return f"[Then find|Now get|Next, note] every {each} of {them}"
        if self.summed:
            return f"[Work out|Add up|Then find] the total {self.summed.total} of {them} for each {each}"
        return f"[Count {them} for each {each}|For each {each}, count how many of {them} there are]"

    @property
    def shape(self) -> str:
        return f"by({self.key}{',' + (self.summed.name if self.summed else 'count') if self.is_tallied else ''})"

    @property
    def hops(self) -> int:
        return 1

    @property
    def reads(self) -> bool:
        return False

    def leaves(self, them: Them) -> Them:
        return Them(KINDS[self.key])


def group_row(key: str, value: Any, tally: int = 0) -> Row:
    """Only people are ever spoken of by name."""
    if key == "person":
        return {"id": value, key: (value,), "tally": tally, "label": value, "names": value.split()}
    return {"id": value, key: (value,), "tally": tally}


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
        return f"join({shape_of(self.query)})"

    @property
    def hops(self) -> int:
        return 1

    def leaves(self, them: Them) -> Them:
        return Them(KINDS[self.query.table])

    def loosened(self) -> Iterator[Operator]:
        return (Follow(self.key, each) for each in wider(self.query))
