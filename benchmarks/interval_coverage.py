"""How often the intervals of `are compare` cover the truth, and how often it finds a difference that is not there.

Run it from the project's folder: python -m benchmarks.interval_coverage
"""

from tests.support.simulated_studies import Regime, error_rates

STUDIES = 10_000
UNEQUAL = (4, 5, 7, 9, 12, 15, 18, 24, 28, 38)
REGIMES = {
    "10 clusters of 16": Regime(),
    "The same, 1 repeat": Regime(repeats=1),
    "The same, few passes": Regime(logit=-4.8),
    "The same, 1 repeat and very few passes": Regime(logit=-6, repeats=1),
    "10 clusters of 80": Regime((80,) * 10),
    "10 clusters of 4 to 38": Regime(UNEQUAL),
    "10 clusters, one with half the tasks": Regime((81, *(9,) * 9)),
    "6 clusters of 10": Regime((10,) * 6),
    "40 templates of 5": Regime((5,) * 40, nested=True, cluster_spread=2, arm_by_cluster_spread=1),
    "40 templates of 5, few passes": Regime(
        (5,) * 40, nested=True, cluster_spread=2, arm_by_cluster_spread=1, logit=-6
    ),
    "40 templates of 4 to 38": Regime(
        tuple(sorted(UNEQUAL * 4)), nested=True, cluster_spread=2, arm_by_cluster_spread=1
    ),
    "8 templates of 5, one capability": Regime((5,) * 8, capabilities=1, cluster_spread=2, arm_by_cluster_spread=1),
    "30 separate scenarios, 1 repeat": Regime((1,) * 30, repeats=1),
}


def main() -> None:
    for number, (name, regime) in enumerate(REGIMES.items()):
        rates = error_rates(regime, STUDIES, seed=number)
        if number == 0:
            print("| Tasks | True rate |", " | ".join(column.capitalize() for column in rates), "|")
            print("|---|" + "--:|" * (len(rates) + 1))
        print(f"| {name} | {regime.true_rate():.0%} |", " | ".join(f"{rate:.1%}" for rate in rates.values()), "|")


if __name__ == "__main__":
    main()
