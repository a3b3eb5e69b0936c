"""The operators that keep some rows and leave out the rest."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress, repeat
from operator import eq, ge, lt, not_
from typing import Any

from scenarios.composed.language.attributes import Attribute, Category, Number
from scenarios.composed.language.kinds import GROUPS, KINDS
from scenarios.composed.language.selectors import Operator, Them, shape_of, wider
from scenarios.composed.world.readers import Row
from scenarios.composed.world.tables import Query, Tables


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

    @property
    def reads(self) -> bool:
        return self.attribute.lookup is not None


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
        return list(map(tables.present(self.other, self.key, values).__contains__, values))

    @property
    def phrase(self) -> str:
        kind = KINDS[self.other.table]
        clause = kind.words_for(self.other, kind.links[self.key].clause)
        return f"who {clause}" if self.key == "person" else f"from a day when {clause}"

    @property
    def shape(self) -> str:
        return f"among({self.key},{shape_of(self.other)})"

    @property
    def hops(self) -> int:
        return 1

    def loosened(self) -> Iterator[Operator | None]:
        yield None
        yield from (replace(self, other=each) for each in wider(self.other))
