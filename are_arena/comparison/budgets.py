"""Success against budget: what each arm would have scored had its episodes been cut off at some use."""

from collections.abc import Callable, Sequence
from operator import attrgetter

import numpy as np

from are_arena.comparison.entries import Entry, Scores, task_key
from are_arena.comparison.result import BudgetCurves, Resource
from are_arena.statistics.clustered import ratio
from are_arena.store.rows import Row

_MOST_POINTS = 41


def tokens_of(row: Row) -> float | None:
    return None if row.input_tokens is None or row.output_tokens is None else row.input_tokens + row.output_tokens


_USE: dict[Resource, Callable[[Row], float | None]] = {
    "model_calls": attrgetter("model_calls"),
    "tokens": tokens_of,
    "cost_usd": attrgetter("cost_usd"),
    "sim_seconds": attrgetter("sim_seconds"),
}


def budget_curves(entries: Sequence[Entry], scores: Scores) -> list[BudgetCurves]:
    columns = {task_key(task): column for column, task in enumerate(scores.tasks)}
    episode_weights = ratio(scores.layout.weights(scores.rates), scores.scored)
    passes = {entry: [row for row in entry.rows if row.passed] for entry in entries}
    weights = {
        entry: own[[columns[task_key(row)] for row in passes[entry]]]
        for entry, own in zip(entries, episode_weights, strict=True)
    }
    curves = []
    for resource, use_of in _USE.items():
        uses = {
            entry: np.array(used, dtype=float)
            for entry in entries
            if None not in (used := list(map(use_of, passes[entry])))
            and any(use_of(row) is not None for row in entry.rows if row.passed is not None)
        }
        if any(map(len, uses.values())):
            everyone = np.concatenate(list(uses.values()))
            budgets = np.unique(np.quantile(everyone, np.linspace(0, 1, _MOST_POINTS), method="nearest"))
            rates = {
                entry.name: ((used <= budgets[:, None]) @ weights[entry]).round(12).tolist()
                for entry, used in uses.items()
            }
            curves.append(BudgetCurves(resource=resource, budgets=budgets.tolist(), rates=rates))
    return curves
