"""Studies whose truth is known, to count how often intervals cover it."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from are_arena.statistics.clustered import Layout
from are_arena.statistics.intervals import ALPHA, difference_intervals, holm, rate_intervals

_TASK_SPREAD = 2.0
_ARM_BY_TASK_SPREAD = 0.7


@dataclass(frozen=True)
class Regime:
    """Spreads are standard deviations on the logit scale. All arms share a cluster's and a task's difficulty."""

    cluster_sizes: tuple[int, ...] = (16,) * 10
    capabilities: int = 5
    nested: bool = False  # Each cluster lies in one capability, as a template does.
    repeats: int = 3
    logit: float = -1.2
    cluster_spread: float = 0.5
    arm_by_cluster_spread: float = 0.4

    def layout(self):
        clusters = np.repeat(np.arange(len(self.cluster_sizes)), self.cluster_sizes)
        return Layout((clusters if self.nested else np.arange(len(clusters))) % self.capabilities, clusters)

    def true_rate(self, gain=0.0):
        spread = np.linalg.norm([self.cluster_spread, self.arm_by_cluster_spread, _TASK_SPREAD, _ARM_BY_TASK_SPREAD])
        points, weights = np.polynomial.hermite_e.hermegauss(80)
        rates = special.expit(self._capability_logits()[:, None] + gain + spread * points) @ weights / weights.sum()
        return rates.mean()

    def draw(self, gains, studies, random):
        """Return pass rates by arm, study and task."""
        layout = self.layout()

        def by_cluster(spread):
            return random.normal(0, spread, (studies, len(self.cluster_sizes)))[:, layout.clusters]

        def by_task(spread):
            return random.normal(0, spread, (studies, len(layout.clusters)))

        shared = (
            self._capability_logits()[layout.capabilities] + by_cluster(self.cluster_spread) + by_task(_TASK_SPREAD)
        )
        logits = [
            shared + gain + by_cluster(self.arm_by_cluster_spread) + by_task(_ARM_BY_TASK_SPREAD) for gain in gains
        ]
        return random.binomial(self.repeats, special.expit(logits)) / self.repeats

    def _capability_logits(self):
        return self.logit + (np.linspace(-1, 1, self.capabilities) if self.capabilities > 1 else np.zeros(1))


def error_rates(regime, studies, seed=0, gain=0.5):
    """Play three equal arms and a better one, and return how often each statement held."""
    layout = regime.layout()
    first, second, third, better = regime.draw([0, 0, 0, gain], studies, np.random.default_rng(seed))
    episodes = np.full(first.shape, float(regime.repeats))

    def share_covering(intervals, truth):
        return np.mean((intervals.low <= truth) & (truth <= intervals.high))

    equal_pairs = [(first, second), (first, third), (second, third)]
    p_values = np.array([difference_intervals(one - other, episodes, layout)[1] for one, other in equal_pairs])
    gains = difference_intervals(better - first, episodes, layout)[0]
    return {
        "rate covered": share_covering(rate_intervals(first, episodes, layout), regime.true_rate()),
        "difference covered": share_covering(gains, regime.true_rate(gain) - regime.true_rate()),
        "false win": np.mean(p_values[0] < ALPHA),
        "any false win of 3": np.mean([holm(study).min() < ALPHA for study in p_values.T]),
    }
