"""The difficulty dial. Any change to it changes what a seed generates."""

from typing import NamedTuple

Range = tuple[int, int]
"""The fewest and the most, both included."""


class Pool(NamedTuple):
    """The table that a combination is chosen from.

    Attributes:
        sizes: How many are in the best combination.
        records: How many there are to choose from, if records are chosen one by one rather than by person or place.
            Each further one doubles the combinations.
    """

    table: str
    sizes: Range
    records: Range | None = None


class Level(NamedTuple):
    """How hard the tasks of one level are.

    Attributes:
        jobs: The separate things that a request asks for. More are added until there is enough to read.
        questions: The same, in Search.
        hops: The joins and aggregates that a job aims for. One may be lost with a condition that changes nothing.
        search_hops: The same, in a question.
        conditions: The conditions tried on each set of records. Those that would change nothing are dropped.
        days: The length of a period.
        rows: The records that a job starts from.
        carried: The people, days or places that one hop hands to the next.
        summed: The records behind a total or a count.
        picks: The records that a job acts on one by one.
        news: The messages that come while the agent watches, for each rule.
        watches: The rules on incoming messages that hold at the same time, in Time.
        corrected: The share of tasks in which the user changes a condition.
        reading: The fewest tokens of necessary reading.
        budgets, covers: Where a request's best combination of that kind may come from. Tasks take them in turn.
    """

    jobs: int
    questions: int
    hops: Range
    search_hops: Range
    conditions: Range
    days: Range
    rows: Range
    carried: Range
    summed: Range
    picks: Range
    news: int
    watches: int
    corrected: float
    reading: int = 0
    budgets: tuple[Pool, ...] = ()
    covers: tuple[Pool, ...] = ()


# A level on which every task is as hard as the others tells only two kinds of agent apart.
_RISING_BUDGETS = (Pool("claim", (7, 8)), Pool("grant", (7, 9), (22, 25)), Pool("grant", (8, 10), (27, 30)))

# fmt: off
LEVELS = {
    #        jobs   hops    search  conds   days       rows        carried  summed     picks   news    corrected
    #           questions                                                                         watches
    1: Level(1, 1, (0, 1), (1, 2), (1, 3), (5, 28),   (6, 40),    (1, 1),  (2, 8),    (1, 3), 2, 1, 0.0),
    2: Level(2, 1, (0, 2), (2, 3), (1, 2), (10, 35),  (6, 45),    (1, 3),  (3, 15),   (2, 3), 3, 1, 0.0),
    3: Level(3, 1, (0, 3), (3, 5), (1, 2), (21, 60),  (8, 90),    (1, 4),  (5, 30),   (2, 5), 4, 1, 0.2),
    4: Level(3, 2, (2, 3), (4, 5), (1, 2), (50, 80),  (70, 300),  (3, 7),  (15, 70),  (3, 6), 5, 2, 0.5,
             reading=60_000, budgets=(Pool("claim", (3, 5)), Pool("payment", (3, 5)), Pool("ride", (3, 5)))),
    5: Level(4, 4, (2, 4), (4, 6), (1, 2), (80, 100), (150, 600), (5, 12), (40, 200), (3, 6), 6, 2, 1.0,
             reading=135_000, budgets=_RISING_BUDGETS,
             covers=(Pool("claim", (4, 4)), Pool("shift", (4, 4)))),
}
# fmt: on

DEFAULT_LEVEL = 3
