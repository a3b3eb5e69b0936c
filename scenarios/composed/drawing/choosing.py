"""Drawing a selector that turns on a best combination."""

from collections.abc import Sequence
from contextlib import suppress
from math import comb

from scenarios.composed.drawing.chains import ChainDraft
from scenarios.composed.language.attributes import Number, tally_of
from scenarios.composed.language.chain import Chain
from scenarios.composed.language.choices import Budget, Choice, Cover
from scenarios.composed.language.kinds import KINDS, Kind
from scenarios.composed.language.selectors import Follow, Group, Start
from scenarios.composed.levels import Pool, Range
from scenarios.composed.world.readers import Row
from scenarios.suite.task import Redraw, require

_BUDGETS_TRIED = 16
_LEAST_LEFT_OVER = 2
"""In cents. A sum that met the limit exactly would prove itself best, and could be found by its last digits."""


class ChoiceDraft(ChainDraft):
    def choose(self, choice: type[Choice], pool: Pool, goals: Sequence[str]) -> Chain:
        """Return a chain that ends in the combination if that is a goal, and otherwise in its records in a table."""
        (table, sizes, records), kind = pool, KINDS[pool.table]
        key = "person" if "person" in kind.links else "place"
        onward = [KINDS[name] for name in goals if name != table and key in KINDS[name].links]
        require(key in goals or onward)
        if records:
            self._choose_records(kind, sizes, records)
        else:
            self._start(kind)
            self._add_conditions(kind, self._dice.randint(*self._level.conditions), 0)
            if choice is Budget:
                self._add(Group(key, summed=_amount(kind)))
            self._add(self._budget(tally_of(_amount(kind)), sizes) if choice is Budget else self._cover(sizes))
        if key not in goals:
            self._follow(key, onward)
        return Chain(tuple(self._operators))

    def _choose_records(self, kind: Kind, sizes: Range, records: Range) -> None:
        self._add(start := Start(self._query(kind)))
        self._add_conditions(kind, 1, records[0])
        require(len(self._rows) <= records[1])
        self._add(budget := self._budget(_amount(kind), sizes))
        # Otherwise the condition would be dropped, which leaves all the records to choose from.
        require(Chain((start, budget)).select(self._tables) != self._rows)
        self._add(Group("person", is_tallied=False))

    def _budget(self, cost: Number, sizes: Range) -> Budget:
        costs, (fewest, most) = cost.of(self._rows, self._tables), sizes
        # Where the combinations far outnumber the sums that they can make, the best always ties.
        require(len(costs) > 2 * most and comb(len(costs), fewest) < max(costs))
        # A higher limit is met by so many combinations that the best nearly always ties.
        cheaper = sorted(costs)[: len(costs) * 3 // 4]
        for _ in range(_BUDGETS_TRIED):
            limit = sum(self._dice.sample(cheaper, self._dice.randint(*sizes))) // cost.step * cost.step
            best = self._best_unless_easy(budget := Budget(cost, limit))
            if fewest <= len(best) <= most and limit - sum(cost.of(best, self._tables)) >= _LEAST_LEFT_OVER:
                return budget
        raise Redraw

    def _cover(self, sizes: Range) -> Cover:
        require(self._best_unless_easy(cover := Cover(self._dice.randint(*sizes))))
        return cover

    def _best_unless_easy(self, choice: Choice) -> list[Row]:
        """Return the one best combination, or nothing if there is a tie or a greedy search finds it."""
        best = self._left_by(choice)
        return best if best and all(self._left_by(each) != best for each in choice.loosened()) else []

    def _follow(self, key: str, kinds: list[Kind]) -> None:
        """Each of the chosen must have a record there, or getting that one wrong might change nothing."""
        chosen = {row["id"] for row in self._rows}
        for kind in self._dice.sample(kinds, len(kinds)):
            with suppress(Redraw):
                follow = Follow(key, self._query(kind, key))
                rows = self._left_by(follow)
                require(chosen <= {value for row in rows for value in row[key]} and len(rows) <= self._level.summed[1])
                return self._add(follow)
        raise Redraw


def _amount(kind: Kind) -> Number:
    return next(each for each in kind.numbers if each.name == "amount")
