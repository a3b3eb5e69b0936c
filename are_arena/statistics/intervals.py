"""95% intervals for pass rates and for paired differences, and Holm's correction."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from are_arena.statistics.clustered import Floats, Layout, Means, clustered_means, ratio

ALPHA = 0.05
# With five, even a difference that has the same sign in every cluster comes up by chance 1 time in 16.
FEWEST_CLUSTERS = 6

_Z = float(special.ndtri(1 - ALPHA / 2))
_NO_VARIANCE = 1e-20


@dataclass(frozen=True)
class Intervals:
    """One entry for each series; NaN where there is too little to say."""

    means: Means
    low: Floats
    high: Floats


def rate_intervals(rates: Floats, episodes: Floats, layout: Layout, level_share: float = 1) -> Intervals:
    """Wilson's interval at the effective sample size, which Korn and Graubard's factor shrinks for few clusters.

    Args:
        rates: The share of each task's scored episodes that passed.
        episodes: How many those were.
        level_share: The part of the level that this look may use, in a study with several.
    """
    means = clustered_means(rates, layout)
    rate = means.value
    size = np.minimum(ratio(rate * (1 - rate), means.variance, np.inf), _most_evidence(means, rates, episodes, layout))
    pull = ratio(critical_t(means.degrees_of_freedom, level_share) ** 2, size, np.nan)
    centre = (rate + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return Intervals(means, np.clip(centre - reach, 0, rate), np.clip(centre + reach, rate, 1))


def difference_intervals(
    differences: Floats, episodes: Floats, layout: Layout, level_share: float = 1
) -> tuple[Intervals, Floats]:
    """Return t intervals for the means of task-by-task differences, and two-sided p-values against 0.

    Both allow for a study's other looks, if this one may use only `level_share` of the level.
    """
    means = clustered_means(differences, layout)
    # Arms that never disagree are not known to be equal. This floor gives them Wilson's reach for 0 of n.
    error = np.maximum(
        np.sqrt(means.variance), ratio(np.array(_Z), _most_evidence(means, differences, episodes, layout))
    )
    reach = critical_t(means.degrees_of_freedom, level_share) * error
    p_values = 2 * special.stdtr(means.degrees_of_freedom, -ratio(np.abs(means.value), error))
    return Intervals(means, means.value - reach, means.value + reach), np.minimum(p_values / level_share, 1)


def holm(p_values: Floats, untested: int = 0) -> Floats:
    """Adjust a family of p-values, so that the chance of any false finding in it is at most the level. NaN stays.

    `untested` members of the family count as if their p-values were 1.
    """
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = np.full(len(p_values), np.nan)
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * (np.arange(len(order), 0, -1) + untested)), 1)
    return adjusted


def critical_t(degrees_of_freedom: Floats, level_share: float = 1) -> Floats:
    return np.asarray(special.stdtrit(degrees_of_freedom, 1 - ALPHA * level_share / 2), dtype=float)


def _most_evidence(means: Means, values: Floats, episodes: Floats, layout: Layout) -> Floats:
    """Count the independent trials that the data could at best be worth: episodes, or tasks if nothing varied."""
    trials = np.where(means.variance[:, None] > _NO_VARIANCE, episodes, 1)
    return ratio(np.array(1.0), ratio(layout.weights(values) ** 2, trials).sum(axis=1))
