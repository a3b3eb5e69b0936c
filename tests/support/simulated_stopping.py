"""Studies under `--stop-when-clear` whose truth is known, played all at once."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import optimize

from are_arena.comparison.entries import layout_of
from are_arena.comparison.power import detectable_difference
from are_arena.planning.looks import plan_looks
from are_arena.statistics.intervals import ALPHA, difference_intervals, holm
from are_arena.statistics.sequential import is_futile, lead_of
from are_arena.store.record import Task


def tasks_of(regime, arms):
    layout, repeats = regime.layout(), {f"arm{number}": regime.repeats for number in range(arms)}
    return [
        Task(scenario_id=f"s{n}", capability=f"k{k}", cluster=f"c{c}", origin="", digest="", repeats=repeats)
        for n, (k, c) in enumerate(zip(layout.capabilities, layout.clusters, strict=True))
    ]


def printed_gap(regime, arms):
    """The gap that `--dry-run` calls detectable."""
    return detectable_difference(tasks_of(regime, arms)).value


def gain_for(regime, gap):
    """The gain in logits that makes a gap in pass rates."""
    return optimize.brentq(lambda gain: regime.true_rate(gain) - regime.true_rate() - gap, -1, 30)


@dataclass
class Outcomes:
    """For each study: where it ended, the part that it played, and what it found then."""

    look: np.ndarray
    played: np.ndarray
    any_difference: np.ndarray
    first_wins: np.ndarray
    first_interval: np.ndarray


def play(regime, rates, stops=True):
    """Apply the rule to pass rates by arm, study and task."""
    arms, studies, _ = rates.shape
    tasks = tasks_of(regime, arms)
    looks = plan_looks(tasks, arms, seed=0).looks
    firsts, seconds = np.array(list(combinations(range(arms), 2))).T
    ended = Outcomes(*np.zeros((4, studies)), np.zeros((studies, 2)))
    going, clusters = np.arange(studies), set()
    for number, look in enumerate(looks):
        clusters |= set(look.clusters)
        if not going.size or not (stops or look is looks[-1]):
            continue
        kept = np.array([task.cluster in clusters for task in tasks])
        layout = layout_of([task for task in tasks if task.cluster in clusters])
        seen = rates[:, going][:, :, kept]
        differences = (seen[firsts] - seen[seconds]).reshape(-1, kept.sum())
        episodes = np.full(differences.shape, float(regime.repeats))
        intervals, p_values = difference_intervals(differences, episodes, layout, look.share if stops else 1)
        values, p_values = intervals.means.value.reshape(-1, going.size).T, p_values.reshape(-1, going.size).T
        is_clear = np.array([holm(study) for study in p_values]) < ALPHA
        wins = _against_each(np.sign(values) * is_clear, firsts, seconds).min(axis=2) > 0
        single_look = difference_intervals(differences, episodes, layout)[1].reshape(-1, going.size).T
        leads = _against_each(lead_of(values, single_look), firsts, seconds)

        ended.look[going], ended.played[going] = number, look.fraction
        ended.any_difference[going], ended.first_wins[going] = is_clear.any(axis=1), wins[:, 0]
        ended.first_interval[going] = np.stack([intervals.low, intervals.high], axis=1)[: going.size]
        if look is not looks[-1]:
            going = going[~(wins.any(axis=1) | is_futile(leads, look.fraction, looks[-1].share))]
    return ended


def _against_each(values, firsts, seconds):
    square = np.full((len(values), seconds.max() + 1, seconds.max() + 1), np.inf)
    square[:, firsts, seconds], square[:, seconds, firsts] = values, -values
    return square
