"""A group-sequential test: looking at a comparison several times, with one budget for false findings.

Each look has a share of the level. A p-value divided by that share is judged as in a study with one look, and so is an
interval made at that share of the level. This holds wherever the study stops, and for whatever reason.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from are_arena.statistics.clustered import Floats
from are_arena.statistics.intervals import ALPHA

# The boundaries are for normal statistics. The rest of the level covers the t test's error in small samples.
_SPENT_SHARE = 0.75
_LEAST_HOPE = 0.05
_GRID_CELLS = 400
_FARTHEST_BOUNDARY = 12.0


def look_shares(fractions: Sequence[float], tests: int = 1) -> list[float]:
    """Return each look's share of the level, if `fraction ** 2` of it may be spent by then (Kim and DeMets).

    Args:
        fractions: How much of the whole study each look sees, rising to 1.
        tests: The size of the family. Shares that suit the strictest step of Holm's correction are safe in the others.
    """
    level = ALPHA / tests
    # Where the running sum of an equal pair's differences may be, if it has crossed no boundary yet.
    sums, chances, before, shares = np.zeros(1), np.ones(1), 0.0, []
    for fraction in fractions:
        spread = np.sqrt(fraction - before)
        boundary = _boundary(sums, chances, spread, _SPENT_SHARE * level * (fraction**2 - before**2))
        shares.append(float(2 * special.ndtr(-boundary / np.sqrt(fraction)) / level))
        edges = np.linspace(-boundary, boundary, _GRID_CELLS + 1)
        chances = chances @ np.diff(special.ndtr((edges - sums[:, None]) / spread))
        sums, before = (edges[1:] + edges[:-1]) / 2, fraction
    return shares


def _boundary(sums: Floats, chances: Floats, spread: float, to_spend: float) -> float:
    def excess(boundary: float) -> float:
        return float(2 * chances @ special.ndtr((sums - boundary) / spread)) - to_spend

    return float(optimize.brentq(excess, 0, _FARTHEST_BOUNDARY))


def lead_of(differences: Floats, p_values: Floats) -> Floats:
    """Turn differences and their two-sided p-values at a single look into normal scores."""
    return -np.sign(differences) * special.ndtri(p_values / 2)


def is_futile(leads: Floats, fraction: float, last_share: float) -> NDArray[np.bool_]:
    """Tell whether no arm has a fair chance left of beating all the others at the last look.

    An arm's chance is at most that against its hardest rival, predicted from the data so far with a flat prior.

    Args:
        leads: In the last two axes, each arm's normal score against each other, and infinity against itself.
    """
    needed = -special.ndtri(ALPHA * last_share / 2)
    best = leads.min(axis=-1).max(axis=-1)
    return np.asarray(special.ndtr((best - needed * np.sqrt(fraction)) / np.sqrt(1 - fraction)) < _LEAST_HOPE)
