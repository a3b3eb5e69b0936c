"""Taking one look of `--stop-when-clear`, with the tests that `compare` makes."""

from dataclasses import replace

import numpy as np

from are_arena.comparison.contrasts import Contrasts
from are_arena.comparison.differences import Differences
from are_arena.comparison.entries import Scores, entries_of
from are_arena.comparison.result import Pair
from are_arena.statistics.intervals import ALPHA
from are_arena.statistics.sequential import is_futile, lead_of
from are_arena.store.run import Run
from are_arena.store.stopping import Ending, StoppingRule


def ending_at(run: Run, rule: StoppingRule) -> Ending | None:
    """Say why a run should stop at the look that it has just reached; None if it should go on."""
    entries = entries_of([replace(run, record=run.record.stopped("settled"))])
    scores = Scores.of(entries)
    kind = min((entry.is_scripted, entry.scoring) for entry in entries)
    rivals = [entry.name for entry in entries if (entry.is_scripted, entry.scoring) == kind]
    ranking = np.argsort(-scores.layout.mean(scores.rates), kind="stable").tolist()

    def pairs_at(share: float) -> list[Pair]:
        contrasts = Contrasts(entries, replace(scores, level_share=share), Differences(entries, ()))
        return [pair for pair in contrasts.pairs(ranking, None) if pair.first in rivals and pair.second in rivals]

    look = rule.looks[rule.current]
    winners = [_clear_winner(pair) for pair in pairs_at(look.share)]
    if len(rivals) > 1 and any(winners.count(name) == len(rivals) - 1 for name in rivals):
        return "settled"
    # A pair of which too little is known, such as for its unscored episodes, rules out neither arm.
    leads = np.full((len(rivals), len(rivals)), np.inf)
    for pair in pairs_at(1):
        if (estimate := pair.overall.estimate) and _is_sound(pair):
            first, second = rivals.index(pair.first), rivals.index(pair.second)
            leads[first, second] = lead_of(np.array(estimate.value), np.array(pair.overall.p_value))
            leads[second, first] = -leads[first, second]
    return "futile" if is_futile(leads, look.fraction, rule.looks[-1].share) else None


def _is_sound(pair: Pair) -> bool:
    """Scripted arms never get a winner. They do stop, so that the rule can be tried without a key."""
    return set(pair.overall.obstacles) <= {"scripted"}


def _clear_winner(pair: Pair) -> str | None:
    estimate, p_holm = pair.overall.estimate, pair.overall.p_holm
    if estimate is None or p_holm is None or p_holm >= ALPHA or not _is_sound(pair):
        return None
    return pair.first if estimate.value > 0 else pair.second
