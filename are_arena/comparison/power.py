"""The smallest difference that a plan could detect, before anything is spent."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import numpy as np
from scipy import special

from are_arena.amounts import counted
from are_arena.arms import CONDITIONS
from are_arena.comparison.entries import layout_of
from are_arena.statistics.clustered import clustered_means
from are_arena.statistics.intervals import ALPHA, FEWEST_CLUSTERS
from are_arena.store.record import Task
from are_core.scenario.loading import universe_in

_POWER = 0.8
_DISAGREEMENT = 0.3
_REPEAT_CORRELATION = 0.15
# An arm may suit one kind of task and not another. It matters far less which world a task is set in.
_TEMPLATE_CORRELATION = 0.1
_WORLD_CORRELATION = 0.02


@dataclass(frozen=True)
class DetectableDifference:
    """A gap in pass@1 as a fraction, or None if no gap would do, and a sentence with its assumptions."""

    value: float | None
    sentence: str


def detectable_difference(tasks: Sequence[Task]) -> DetectableDifference:
    """Estimate the true gap between two arms that `compare` would find four times in five."""
    clusters = len({task.cluster for task in tasks})
    size = f"{counted(len(tasks), 'task')} in {counted(clusters, 'cluster')}"
    pairs = max(comb(len({arm for task in tasks for arm in task.repeats}), 2), 1)
    correlation = _TEMPLATE_CORRELATION if _has_templates(tasks) else _WORLD_CORRELATION
    gap = _gap(tasks, ALPHA / pairs, correlation) if clusters >= FEWEST_CLUSTERS else np.inf
    if gap > 1:
        need = f"at least {FEWEST_CLUSTERS} clusters" if clusters < FEWEST_CLUSTERS else "more clusters, of like size"
        return DetectableDifference(None, f"With {size}, no difference between arms can be shown: that needs {need}.")
    return DetectableDifference(
        gap,
        f"With {size}, the smallest detectable difference in pass@1 is about {100 * gap:.1f} points "
        f"({_POWER:.0%} power at the {ALPHA:.0%} level{f' shared by {pairs} pairs' if pairs > 1 else ''}, if two arms "
        f"disagree on {_DISAGREEMENT:.0%} of episodes and their differences correlate {_REPEAT_CORRELATION} between "
        f"repeats and {correlation} within a cluster).",
    )


def _has_templates(tasks: Sequence[Task]) -> bool:
    """Tell whether the clusters are kinds of task. Those that are worlds hold tasks of several capabilities."""
    kinds = {(task.cluster, task.capability) for task in tasks if task.capability not in CONDITIONS}
    capability_counts = Counter(cluster for cluster, _ in kinds)
    # A run of one capability has only that in each of Gaia2's universes.
    return any(count == 1 and not universe_in(cluster) for cluster, count in capability_counts.items())


def _gap(tasks: Sequence[Task], level: float, cluster_correlation: float) -> float:
    layout, blank = layout_of(tasks), np.zeros((1, len(tasks)))
    weights = layout.weights(blank)[0]
    repeats = np.array([min(filter(None, task.repeats.values()), default=1) for task in tasks])
    within = weights**2 @ (_REPEAT_CORRELATION - cluster_correlation + (1 - _REPEAT_CORRELATION) / repeats)
    between = cluster_correlation * (np.bincount(layout.clusters, weights) ** 2).sum()
    freedom = clustered_means(blank, layout).degrees_of_freedom[0]
    errors = special.stdtrit(freedom, 1 - level / 2) + special.stdtrit(freedom, _POWER)
    return float(errors * np.sqrt(_DISAGREEMENT * (within + between)))
