"""What each arm scored and used."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import fsum, isnan
from operator import attrgetter

import numpy as np

from are_arena.comparison.entries import Entry, Scores, task_key
from are_arena.comparison.result import ArmResult, Estimate, Measures, Repeated, Spending, Use
from are_arena.statistics.clustered import ratio
from are_arena.statistics.intervals import Intervals, rate_intervals
from are_arena.statistics.repeats import all_of_k, any_of_k
from are_arena.store.rows import Row
from are_arena.store.run import Run
from are_core.journal.journal import Account

_DIGITS = 12


def arm_results(entries: Sequence[Entry], scores: Scores, runs: Sequence[Run]) -> list[ArmResult]:
    overall = _measures(entries, scores)
    by_capability = {name: _measures(entries, part) for name, part in scores.by_capability.items()}
    return [
        ArmResult(
            name=entry.name,
            arm=entry.arm.name,
            run=[run.folder for run in runs].index(entry.run.folder),
            agent=entry.arm.agent,
            model=entry.rows[0].model if entry.rows else entry.arm.model.name,
            judge=entry.judge,
            factors=entry.arm.factors,
            scoring=entry.scoring,
            scripted=entry.is_scripted,
            unmetered=entry.is_unmetered,
            tokens_estimated=any(row.tokens_estimated for row in entry.rows),
            overall=overall[index],
            by_capability={name: each[index] for name, each in by_capability.items() if each[index].planned},
            by_cluster=_by_cluster(scores, index),
        )
        for index, entry in enumerate(entries)
    ]


def known(value: float) -> float | None:
    """Turn NaN into None, and round away the noise of floating point, which would hide ties."""
    return None if isnan(value) else round(float(value), _DIGITS) + 0.0


def estimate_at(intervals: Intervals, index: int) -> Estimate | None:
    value = known(intervals.means.value[index])
    low, high = known(intervals.low[index]), known(intervals.high[index])
    return None if value is None else Estimate(value=value, low=low, high=high)


def _measures(entries: Sequence[Entry], scores: Scores) -> list[Measures]:
    capabilities = {task.capability for task in scores.tasks}
    intervals = rate_intervals(scores.rates, scores.scored, scores.layout, scores.level_share)
    least, most = map(scores.layout.mean, scores.extremes)
    measures = []
    for index, entry in enumerate(entries):
        rows = [row for row in entry.rows if row.capability in capabilities]
        attempts = [row for row in entry.attempts if row.capability in capabilities]
        scored = [row for row in rows if row.passed is not None]
        planned, passed = int(scores.planned[index].sum()), int(scores.passed[index].sum())
        unscored = [str(row.status) for row in rows if row.passed is None] + ["missing"] * (planned - len(rows))
        measures.append(
            Measures(
                pass_at_1=estimate_at(intervals, index),
                bounds=(known(least[index]) or 0, known(most[index]) or 0),
                matched_share=_mean(_values(scored, "matched_share")),
                repeated=_repeated(scores, index),
                tasks=int(intervals.means.tasks[index]),
                clusters=int(intervals.means.clusters[index]),
                planned=planned,
                scored=len(scored),
                passed=passed,
                unscored=_counts(unscored),
                retried=len(attempts),
                limit_hits=_counts(
                    row.stop_reason for row in scored if row.stop_reason.endswith(("_limit", "_overflow"))
                ),
                failures=_counts(row.failure.kind if row.failure else row.status for row in scored if not row.passed),
                judged=sum(row.used_judge for row in scored),
                rules_disagree=sum(bool(row.rules_disagree) for row in scored),
                mean=Use(**{field: _mean(_values(scored, field)) for field in Use.model_fields}),
                spent=_spending(rows, attempts, _unfinished(entry, capabilities), passed),
            )
        )
    return measures


def _repeated(scores: Scores, index: int) -> list[Repeated]:
    passed, scored = scores.passed[index], scores.scored[index]
    most = int(min(scores.planned[index][scored > 0].min(initial=np.inf), scored.max()))
    repeated = []
    for k in range(2, most + 1):
        any_passed, all_passed = scores.layout.mean(
            np.array([any_of_k(passed, scored, k), all_of_k(passed, scored, k)])
        )
        repeated.append(
            Repeated(k=k, pass_at_k=known(any_passed), pass_hat_k=known(all_passed), tasks=int((scored >= k).sum()))
        )
    return repeated


def _unfinished(entry: Entry, capabilities: set[str]) -> list[Account]:
    episodes = entry.run.unfinished.items()
    tasks = {task_key(task) for task in entry.tasks if task.capability in capabilities} if episodes else set()
    return [account for episode, account in episodes if episode[2] == entry.arm.name and episode[:2] in tasks]


def _spending(rows: list[Row], earlier: list[Row], unfinished: Sequence[Account], passed: int) -> Spending:
    attempts = rows + earlier
    # An attempt that went on from the journal has the calls of those before it in its own counts.
    replayed = {row.episode for row in rows if row.resumed_replies or row.shared_replies or row.reused_replies}
    alone = rows + [row for row in earlier if row.episode not in replayed]
    costs = _values(attempts, "cost_usd")
    paid = [row.paid_usd for row in attempts] + [each.agents_usd for each in unfinished]
    judge_costs = _values(attempts, "judge_cost_usd") + [each.judge_usd for each in unfinished]
    tokens = _values(alone, "input_tokens") + _values(alone, "output_tokens")
    # An attempt that never reached the model cost nothing, which does not make the model's price known.
    is_priced = any(costs) or (bool(costs) and len(costs) == len(attempts))
    is_judge_priced = not any(row.used_judge and row.judge_cost_usd is None for row in attempts)
    return Spending(
        tokens=int(sum(tokens)) if tokens else None,
        cost_usd=known(fsum(paid)) if is_priced or any(paid) else None,
        judge_cost_usd=known(fsum(judge_costs)) if is_judge_priced else None,
        per_pass_usd=known(fsum(_values(alone, "cost_usd")) / passed) if is_priced and passed else None,
        is_complete=len(costs) == len(attempts),
    )


def _by_cluster(scores: Scores, index: int) -> dict[str, float]:
    rates = defaultdict(list)
    for task, rate in zip(
        scores.tasks, ratio(scores.passed[index], scores.scored[index], np.nan).tolist(), strict=True
    ):
        if not isnan(rate):
            rates[task.cluster].append(rate)
    return {cluster: fsum(each) / len(each) for cluster, each in sorted(rates.items())}


def _values(rows: Sequence[Row], field: str) -> list[float]:
    return [value for value in map(attrgetter(field), rows) if value is not None]


def _mean(values: Sequence[float]) -> float | None:
    return known(fsum(values) / len(values)) if values else None


def _counts(names: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(names).items(), key=lambda item: (-item[1], item[0])))
