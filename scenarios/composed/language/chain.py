"""A selector as a whole."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from scenarios.composed.language.attributes import Number, tally_of
from scenarios.composed.language.conditions import Condition
from scenarios.composed.language.kinds import KINDS
from scenarios.composed.language.selectors import Follow, Group, Operator, Start, Them
from scenarios.composed.world.readers import Row
from scenarios.composed.world.tables import Reading, Tables


@dataclass(frozen=True)
class Chain:
    operators: tuple[Operator, ...]
    # An accepted chain is selected again for the oracle, by when `_selected` has forgotten it.
    _rows: dict[Tables, list[Row]] = field(default_factory=dict, init=False, repr=False, compare=False)

    def select(self, tables: Tables) -> list[Row]:
        if tables not in self._rows:
            self._rows[tables] = _selected(self.operators, tables)
        return self._rows[tables]

    def trail(self, tables: Tables) -> list[list[Row]]:
        """Return what each operator leaves."""
        return [_selected(self.operators[: position + 1], tables) for position in range(len(self.operators))]

    def reading(self, tables: Tables) -> Reading:
        """Return what has to be looked at to select the rows."""
        noting = tables.noting(reading := Reading())
        for operator, rows in zip(self.operators, [[], *self.trail(tables)], strict=False):
            if operator.reads:
                operator.apply(rows, noting)
        return reading

    def replacing(self, position: int, operator: Operator | None) -> "Chain":
        return Chain((*self.operators[:position], *filter(None, [operator]), *self.operators[position + 1 :]))

    def loosened(self) -> Iterator[tuple[int, "Chain"]]:
        """Yield it without each of its conditions in turn, with the position of the operator that had it."""
        for position, operator in enumerate(self.operators):
            for looser in operator.loosened():
                yield position, self.replacing(position, looser)

    @property
    def them(self) -> Them:
        return self.in_hand[-1]

    @property
    def in_hand(self) -> list[Them]:
        """What each operator leaves, in words."""
        them = Them(KINDS["person"])
        return [them := operator.leaves(them) for operator in self.operators]

    @property
    def tally(self) -> Number | None:
        """The total or count that the selected rows have, if they are groups with one."""
        last = next((each for each in reversed(self.operators) if isinstance(each, Group)), None)
        return tally_of(last.summed) if last and last.is_tallied and self.them.kind.name == last.key else None

    @property
    def hops(self) -> int:
        return sum(operator.hops for operator in self.operators)

    @property
    def shape(self) -> str:
        return ".".join(operator.shape for operator in self.operators)

    def say(self) -> str:
        text, in_hand, joined_by = self.operators[0].say(self.them), self.in_hand, ""
        for before, operator, them in zip(self.operators, self.operators[1:], in_hand, strict=False):
            if isinstance(before, Start) and isinstance(operator, Condition):
                text += operator.say_in_passing(them)
            else:
                text += f". {operator.say(them)}"
            if isinstance(operator, Group) and operator.key == joined_by and them.kind.links[joined_by].is_shared:
                text += " (everyone who is listed counts, not just the people picked before)"
            joined_by = operator.key if isinstance(operator, Follow) else joined_by
        return f"{text}."


@lru_cache(maxsize=64)
def _selected(operators: tuple[Operator, ...], tables: Tables) -> list[Row]:
    """Drawing tries many chains that begin alike."""
    return operators[-1].apply(_selected(operators[:-1], tables), tables) if operators else []


@dataclass(frozen=True)
class Figure:
    """The sum of a number over some rows, or their count."""

    summed: Number | None

    def of(self, rows: list[Row], tables: Tables) -> int:
        return sum(self.summed.of(rows, tables)) if self.summed else len(rows)

    def show(self, value: int) -> str:
        return tally_of(self.summed).show(value)

    def say(self, them: Them) -> str:
        return f"the total {self.summed.total} of {them}" if self.summed else f"the count of {them}"

    @property
    def shape(self) -> str:
        return self.summed.name if self.summed else "count"
