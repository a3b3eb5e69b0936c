"""Differences between arms, task by task, and what may be concluded from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from are_arena.comparison.differences import Differences
from are_arena.comparison.entries import Entry, Scores
from are_arena.comparison.fairness import unmetered_advantages
from are_arena.comparison.measures import estimate_at, known
from are_arena.comparison.result import Conclusion, Contrast, Estimate, Obstacle, Pair
from are_arena.statistics.clustered import Floats, ratio
from are_arena.statistics.intervals import ALPHA, FEWEST_CLUSTERS, Intervals, difference_intervals, holm

# A weight for each of the entries in a contrast, by its index. They add up to 0.
Weights = Mapping[int, float]

# Pairs grow as the square of the arms. Past these, nobody could read them and few could be told from chance.
MOST_ARMS_FOR_ALL_PAIRS = 30
MOST_EFFECTS = 500


@dataclass(frozen=True)
class Contrasts:
    entries: Sequence[Entry]
    scores: Scores
    differences: Differences

    def pairs(self, ranking: Sequence[int], baseline: int | None) -> list[Pair]:
        """Compare every two entries that are scored alike, or each with the baseline or, of many, the best."""
        everyone = combinations(ranking, 2) if baseline is None else ((each, baseline) for each in ranking)
        pairs = [
            (one, other)
            for one, other in everyone
            if one != other and self.entries[one].scoring == self.entries[other].scoring
        ]
        family_size = len(pairs)
        if baseline is None and len(ranking) > MOST_ARMS_FOR_ALL_PAIRS:
            kinds = [(self.entries[index].scoring, self.entries[index].is_scripted) for index in ranking]
            leaders = {ranking[kinds.index(kind)] for kind in set(kinds)}
            pairs = [pair for pair in pairs if pair[0] in leaders]
        # The data chose the best arm, so the pairs that are left out still count.
        untested = family_size - len(pairs)
        weights = [{one: 1.0, other: -1.0} for one, other in pairs]
        [overall] = self.family(weights, [self.scores], untested)
        parts = self.scores.by_capability
        by_capability = dict(zip(parts, self.family(weights, list(parts.values()), untested), strict=True))
        return [
            Pair(
                first=self.entries[one].name,
                second=self.entries[other].name,
                overall=overall[index],
                by_capability={name: each[index] for name, each in by_capability.items() if each[index].tasks},
            )
            for index, (one, other) in enumerate(pairs)
        ]

    def family(self, contrasts: Sequence[Weights], parts: Sequence[Scores], untested: int = 0) -> list[list[Contrast]]:
        """Test each contrast on each part of the scores, with one Holm correction over them all."""
        if not contrasts:
            return [[] for _ in parts]
        matrix = np.zeros((len(contrasts), len(self.entries)))
        for row, weights in zip(matrix, contrasts, strict=True):
            row[list(weights)] = list(weights.values())
        unfair = [self._unfairness(list(weights)) for weights in contrasts]
        tests = [
            difference_intervals(
                combine(matrix, part.rates), _episodes(matrix, part.scored), part.layout, part.level_share
            )
            for part in parts
        ]
        extremes = [_extremes(matrix, part) for part in parts]
        worst = [_worst_p_values(matrix, *each) for each in zip(parts, tests, extremes, strict=True)]
        adjusted, worst_adjusted = (
            holm(np.concatenate(p_values), untested * len(parts)).reshape(len(parts), -1)
            for p_values in ([p_values for _, p_values in tests], worst)
        )
        family = []
        for part, (intervals, p_values), ends, p_holm, p_worst in zip(
            parts, tests, extremes, adjusted, worst_adjusted, strict=True
        ):
            least, most = map(part.layout.mean, ends)
            results = []
            for index, weights in enumerate(contrasts):
                estimate = _within_reach(estimate_at(intervals, index), sum(map(abs, weights.values())) / 2)
                bounds = (known(least[index]) or 0, known(most[index]) or 0)
                clusters = int(intervals.means.clusters[index])
                rests_on_unscored = bool(p_holm[index] < ALPHA <= p_worst[index])
                obstacles = unfair[index] + _doubts(estimate, bounds, clusters, rests_on_unscored)
                results.append(
                    Contrast(
                        estimate=estimate,
                        bounds=bounds,
                        tasks=int(intervals.means.tasks[index]),
                        clusters=clusters,
                        degrees_of_freedom=known(intervals.means.degrees_of_freedom[index]),
                        p_value=known(p_values[index]),
                        p_holm=known(p_holm[index]),
                        conclusion=_conclusion(estimate, p_holm[index], obstacles),
                        obstacles=obstacles,
                    )
                )
            family.append(results)
        return family

    def _unfairness(self, among: Sequence[int]) -> list[Obstacle]:
        found: dict[Obstacle, bool] = {
            "scripted": any(self.entries[index].is_scripted for index in among),
            "biased_sample": len({self.entries[index].run.record.failed_in for index in among}) > 1,
            "undeclared": bool(self.differences.undeclared(among)),
            **unmetered_advantages([self.entries[index] for index in among]),
        }
        return [obstacle for obstacle, is_found in found.items() if is_found]


def combine(matrix: Floats, values: Floats) -> Floats:
    """Take weighted sums of the entries' values. A task that any entry in a sum lacks is NaN."""
    return np.where(np.abs(matrix) @ np.isnan(values) > 0, np.nan, matrix @ np.nan_to_num(values))


def _episodes(matrix: Floats, counts: Floats) -> Floats:
    """Count the pairs of episodes that each task's difference is worth."""
    return ratio(np.array(2.0), matrix**2 @ ratio(np.array(1.0), counts))


def _extremes(matrix: Floats, scores: Scores) -> tuple[Floats, Floats]:
    """Return the least and the most that each task's difference could be, however its unscored episodes had ended."""
    failed, passed = scores.extremes
    added, taken = np.maximum(matrix, 0), np.minimum(matrix, 0)
    return combine(added, failed) + combine(taken, passed), combine(added, passed) + combine(taken, failed)


def _worst_p_values(
    matrix: Floats, scores: Scores, test: tuple[Intervals, Floats], extremes: tuple[Floats, Floats]
) -> Floats:
    """Test again with every unscored episode counted against the lead.

    No task's true difference is smaller than that, so this holds whatever made the episodes go unscored.
    """
    observed, p_values = test
    sign = np.sign(observed.means.value)
    filled, filled_p_values = difference_intervals(
        np.where(sign[:, None] > 0, *extremes), _episodes(matrix, scores.planned), scores.layout, scores.level_share
    )
    return np.maximum(p_values, np.where(sign * filled.means.value > 0, filled_p_values, 1))


def _within_reach(estimate: Estimate | None, reach: float) -> Estimate | None:
    if estimate is None or estimate.low is None or estimate.high is None:
        return estimate
    return Estimate(value=estimate.value, low=max(estimate.low, -reach), high=min(estimate.high, reach))


def _doubts(
    estimate: Estimate | None, bounds: tuple[float, float], clusters: int, rests_on_unscored: bool
) -> list[Obstacle]:
    least, most = bounds
    order_holds = estimate is not None and (min(least, estimate.value) > 0 or max(most, estimate.value) < 0)
    found: dict[Obstacle, bool] = {
        "unscored": rests_on_unscored or (least < most and not order_holds),
        "few_clusters": clusters < FEWEST_CLUSTERS,
    }
    return [obstacle for obstacle, is_found in found.items() if is_found]


def _conclusion(estimate: Estimate | None, p_holm: float, obstacles: Sequence[Obstacle]) -> Conclusion:
    if set(obstacles) - {"few_clusters"}:
        return "withheld"
    if obstacles or estimate is None or p_holm >= ALPHA:
        return "inconclusive"
    return "higher" if estimate.value > 0 else "lower"
