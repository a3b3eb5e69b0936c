"""An exact test of whether an agent does worse than before on the same tasks.

If nothing has changed, a task's passes are as likely to lie among the old episodes as among the new. So given each
task's total, the new passes are a sum of hypergeometric counts (the exact form of the Mantel-Haenszel test). With one
repeat, that is the sign test on the tasks that flipped.
"""

from collections.abc import Sequence
from functools import reduce
from math import comb
from typing import NamedTuple

import numpy as np

from are_arena.statistics.clustered import Floats

_POWER = 0.8
# Exact p-values such as 1/20 fall right on the level.
_ROUNDING = 1e-9


class Counts(NamedTuple):
    """How many of a task's episodes went well, before and now."""

    good_before: int
    before: int
    good_now: int
    now: int

    @property
    def chances(self) -> Floats:
        """The chance of each value of `good_now`, if nothing has changed."""
        good, bad = self.good_before + self.good_now, self.before + self.now - self.good_before - self.good_now
        ways = comb(good + bad, self.now)
        return np.array([comb(good, each) * comb(bad, self.now - each) / ways for each in range(self.now + 1)])


def drop_p_value(tasks: Sequence[Counts]) -> float:
    """Return the chance of so few good episodes now, or fewer, if nothing has changed."""
    return min(float(_chances(tasks)[: sum(task.good_now for task in tasks) + 1].sum()), 1.0)


def is_significant(p_value: float, level: float) -> bool:
    return p_value <= level + _ROUNDING


def smallest_visible_loss(tasks: Sequence[Counts], level: float, *, with_noise: bool) -> int | None:
    """Count the tasks that must go from always passing to always failing to be caught four times in five.

    Args:
        with_noise: Whether the others go on varying by chance as much as they do here, or do not vary at all.

    Returns:
        None if the loss of every task that passed before would not do.
    """
    by_chance = if_unchanged = _chances(tasks if with_noise else ())
    passing = [task for task in tasks if task.good_before]
    for count, task in enumerate(passing, start=1):
        if_unchanged = np.convolve(if_unchanged, Counts(task.before, task.before, 0, task.now).chances)
        caught = np.count_nonzero(if_unchanged.cumsum() <= level + _ROUNDING)
        if by_chance[:caught].sum() >= _POWER:
            return count
    return None


def _chances(tasks: Sequence[Counts]) -> Floats:
    chances: Floats = reduce(np.convolve, (task.chances for task in tasks), np.ones(1))
    return chances
