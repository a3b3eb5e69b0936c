"""Drawing a selector that turns on a best combination."""

from collections.abc import Sequence
from contextlib import suppress
from math import comb

from scenarios.composed.drawing.chains import ChainDraft
from scenarios.composed.language.attributes import tally_of
from scenarios.composed.language.chain import Chain
from scenarios.composed.language.choices import Budget, Choice, Cover
from scenarios.composed.language.kinds import KINDS, Kind
from scenarios.composed.language.selectors import Follow, Group
from scenarios.suite.task import Redraw, require

_SOURCES: dict[type[Choice], tuple[tuple[str, str], ...]] = {
    Budget: (("claim", "person"), ("payment", "person"), ("ride", "place")),
    Cover: (("claim", "person"), ("shift", "person")),
}
"""The tables that each can be made from, and what it chooses."""
CHOICES = tuple(_SOURCES)

_BUDGETS_TRIED = 4


class ChoiceDraft(ChainDraft):
    def choose(self, choice: type[Choice], goals: Sequence[str]) -> Chain:
        """Return a chain that ends in the combination if that is a goal, and otherwise in its records in a table."""
        sources = [(table, key) for table, key in _SOURCES[choice] if key in goals or self._onward(table, key, goals)]
        table, key = self._dice.choice(sources)
        self._start(KINDS[table])
        self._add_conditions(KINDS[table], self._dice.randint(*self._level.conditions), 0)
        candidates = self._budgets(KINDS[table], key) if choice is Budget else [Cover(self._count())]
        self._add(self._first_hard_one(candidates))
        if key not in goals:
            self._follow(key, self._onward(table, key, goals))
        return Chain(tuple(self._operators))

    def _budgets(self, kind: Kind, key: str) -> list[Choice]:
        amount = next(each for each in kind.numbers if each.name == "amount")
        self._add(Group(key, summed=amount))
        totals = [row["tally"] for row in self._rows]
        fewest, most = self._level.chosen
        # Where the combinations far outnumber the sums that they can make, the best always ties.
        require(len(totals) > 2 * most and comb(len(totals), fewest) < max(totals))
        limits = [sum(self._dice.sample(totals, self._count())) for _ in range(_BUDGETS_TRIED)]
        return [Budget(tally_of(amount), limit // amount.step * amount.step) for limit in limits]

    def _count(self) -> int:
        return self._dice.randint(*self._level.chosen)

    def _first_hard_one(self, candidates: Sequence[Choice]) -> Choice:
        """Return the first that has one best combination, which a greedy search misses."""
        (fewest, most), rows = self._level.chosen, self._rows
        for choice in candidates:
            best = choice.apply(rows, self._tables)
            if fewest <= len(best) <= most and all(
                each.apply(rows, self._tables) != best for each in choice.loosened()
            ):
                return choice
        raise Redraw

    def _onward(self, table: str, key: str, goals: Sequence[str]) -> list[Kind]:
        return [KINDS[name] for name in goals if name != table and key in KINDS[name].links]

    def _follow(self, key: str, kinds: list[Kind]) -> None:
        """Each of the chosen must have a record there, or getting that one wrong might change nothing."""
        chosen = {row["id"] for row in self._rows}
        for kind in self._dice.sample(kinds, len(kinds)):
            with suppress(Redraw):
                follow = Follow(key, self._query(kind, key))
                rows = follow.apply(self._rows, self._tables)
                require(chosen <= {value for row in rows for value in row[key]} and len(rows) <= self._level.summed[1])
                return self._add(follow)
        raise Redraw
