"""How often `--stop-when-clear` finds a difference that is not there, and how many episodes it saves.

Run it from the project's folder: python -m benchmarks.early_stopping
"""

from math import comb

import numpy as np
from scipy import special

from are_arena.statistics.clustered import clustered_means
from are_arena.statistics.intervals import ALPHA
from benchmarks.interval_coverage import REGIMES
from tests.support.simulated_stopping import gain_for, play, printed_gap
from tests.support.simulated_studies import Regime

EQUAL_STUDIES = 10_000
UNEQUAL_STUDIES = 2_000
PLANS = {
    "40 clusters of 4": (Regime((4,) * 40), 2),
    "The same, 3 arms": (Regime((4,) * 40), 3),
    "100 separate scenarios, 1 repeat": (Regime((1,) * 100, repeats=1), 2),
    "40 templates of 5": (Regime((5,) * 40, nested=True, cluster_spread=2), 2),
    "The same, arms that suit different templates": (REGIMES["40 templates of 5"], 2),
    "The same, templates of 4 to 38": (REGIMES["40 templates of 4 to 38"], 2),
    "10 clusters of 16": (REGIMES["10 clusters of 16"], 2),
}
COLUMNS = (
    "False win",
    "Saved, equal arms",
    "Found at d",
    "Without the rule",
    "Saved at 2d",
    "Covered at 2d",
    "d",
    "Printed gap",
    "Saved at twice the printed gap",
)


def measure(regime: Regime, arms: int, seed: int) -> list[float]:
    random = np.random.default_rng(seed)

    def draw(gap: float) -> np.ndarray:
        return regime.draw([gain_for(regime, gap)] + [0] * (arms - 1), UNEQUAL_STUDIES, random)

    equal_rates = regime.draw([0] * arms, EQUAL_STUDIES, random)
    gap = _detectable_gap(regime, equal_rates)
    equal, detectable, twice = play(regime, equal_rates), draw(gap), play(regime, draw(2 * gap))
    low, high = twice.first_interval.T
    return [
        equal.any_difference.mean(),
        1 - equal.played.mean(),
        play(regime, detectable).first_wins.mean(),
        play(regime, detectable, stops=False).first_wins.mean(),
        1 - twice.played.mean(),
        np.mean((low <= 2 * gap) & (2 * gap <= high)),
        gap,
        printed_gap(regime, arms),
        1 - play(regime, draw(2 * printed_gap(regime, arms))).played.mean(),
    ]


def _detectable_gap(regime: Regime, equal_rates: np.ndarray) -> float:
    """As `--dry-run` computes it, but with the simulated noise in place of its assumptions."""
    means = clustered_means(equal_rates[0] - equal_rates[1], regime.layout())
    level = ALPHA / comb(len(equal_rates), 2)
    return means.value.std() * special.stdtrit(means.degrees_of_freedom[0], [1 - level / 2, 0.8]).sum()


def main() -> None:
    print("| Tasks |", " | ".join(COLUMNS), "|")
    print("|---|" + "--:|" * len(COLUMNS))
    for seed, (name, plan) in enumerate(PLANS.items()):
        print(f"| {name} |", " | ".join(f"{share:.1%}" for share in measure(*plan, seed)), "|", flush=True)


if __name__ == "__main__":
    main()
