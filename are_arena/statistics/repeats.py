"""Unbiased estimates of pass@k and pass^k from n repeats."""

import numpy as np
from scipy import special

from are_arena.statistics.clustered import Floats, ratio


def all_of_k(passed: Floats, scored: Floats, k: int) -> Floats:
    """Return the chance that k repeats drawn without replacement all passed; NaN where there are fewer than k."""
    ways = ratio(special.binom(passed, k), special.binom(scored, k))
    return np.where(scored >= k, np.where(passed >= k, ways, 0), np.nan)


def any_of_k(passed: Floats, scored: Floats, k: int) -> Floats:
    """Return the chance that at least one of them passed."""
    return 1 - all_of_k(scored - passed, scored, k)
