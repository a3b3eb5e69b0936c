"""The operators that pick the best combination, which no sorting finds."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from operator import itemgetter

from scenarios.composed.language.attributes import Number, in_words
from scenarios.composed.language.combinations import closest_sum, greedy_sum, greedy_union, widest_union
from scenarios.composed.language.kinds import GROUPS, KINDS
from scenarios.composed.language.selectors import Operator, Them, group_row
from scenarios.composed.world.readers import Row
from scenarios.composed.world.tables import Tables


@dataclass(frozen=True)
class Choice(Operator):
    """It picks nothing if two combinations tie. Its shortcut is to settle for what a greedy search finds."""

    is_greedy: bool = field(default=False, kw_only=True)

    @property
    def shape(self) -> str:
        return type(self).__name__.lower()

    @property
    def reads(self) -> bool:
        return False

    def loosened(self) -> Iterator[Operator]:
        yield replace(self, is_greedy=True)


@dataclass(frozen=True)
class Budget(Choice):
    """The records or groups whose amounts come closest to a limit without passing it."""

    total: Number
    limit: int

    def apply(self, rows: list[Row], tables: Tables) -> list[Row]:
        choose = greedy_sum if self.is_greedy else closest_sum
        return [rows[position] for position in choose(tuple(self.total.of(rows, tables)), self.limit)]

    def say(self, them: Them) -> str:
        limit, cost = self.total.show(self.limit), "total" if them.kind.name in GROUPS else "amount"
        return (
            f"[I can only cover {limit} of this|There is {limit} in the budget for this], and each {them.kind.one}'s "
            f"{cost} has to be covered in full or not at all. [Pick|Choose|Find] the {them.kind.many} whose {cost}s "
            "[together come as close to that sum as possible without going over|use up as much of that sum as "
            "possible, but no more]"
        )


@dataclass(frozen=True)
class Cover(Choice):
    """From records to the few people who between them have one on the most days."""

    count: int

    def apply(self, rows: list[Row], tables: Tables) -> list[Row]:
        days = defaultdict[str, int](int)
        # The rows are in order of their days.
        for bit, (_, of_one_day) in enumerate(groupby(rows, itemgetter("day"))):
            for row in of_one_day:
                days[row["person"][0]] |= 1 << bit
        names, choose = sorted(days), greedy_union if self.is_greedy else widest_union
        return [group_row("person", names[each]) for each in choose(tuple(days[name] for name in names), self.count)]

    def say(self, them: Them) -> str:
        return (
            "[I want a few people who can speak for as many of the dates as possible|I need a small panel that leaves "
            f"as few of the dates as possible with nobody to ask]. [Going by {them} alone|Using just {them}], "
            f"[pick|find] the {in_words(self.count)} people who, between them, have a {them.kind.one} on the greatest "
            "number of different days"
        )

    @property
    def hops(self) -> int:
        return 1

    def leaves(self, them: Them) -> Them:
        return Them(KINDS["person"])
