"""How often `--stop-when-clear` finds a difference that is not there, and how many episodes it saves.

Run it from the project's folder: python -m benchmarks.early_stopping
"""

import numpy as np

from benchmarks.interval_coverage import REGIMES
from tests.support.simulated_stopping import gain_for, play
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
    "Found at 1x",
    "The same without the rule",
    "Found at 2x",
    "Covered at 2x",
    "Saved at 2x",
)


def measure(regime: Regime, arms: int, seed: int) -> list[float]:
    random = np.random.default_rng(seed)

    def draw(times: int, studies: int) -> np.ndarray:
        return regime.draw([gain_for(regime, arms, times)] + [0] * (arms - 1), studies, random)

    equal, detectable = play(regime, draw(0, EQUAL_STUDIES)), draw(1, UNEQUAL_STUDIES)
    twice = play(regime, draw(2, UNEQUAL_STUDIES))
    gap = regime.true_rate(gain_for(regime, arms, 2)) - regime.true_rate()
    low, high = twice.first_interval.T
    return [
        equal.any_difference.mean(),
        1 - equal.played.mean(),
        play(regime, detectable).first_wins.mean(),
        play(regime, detectable, stops=False).first_wins.mean(),
        twice.first_wins.mean(),
        np.mean((low <= gap) & (gap <= high)),
        1 - twice.played.mean(),
    ]


def main() -> None:
    print("| Tasks |", " | ".join(COLUMNS), "|")
    print("|---|" + "--:|" * len(COLUMNS))
    for seed, (name, plan) in enumerate(PLANS.items()):
        print(f"| {name} |", " | ".join(f"{share:.1%}" for share in measure(*plan, seed)), "|", flush=True)


if __name__ == "__main__":
    main()
