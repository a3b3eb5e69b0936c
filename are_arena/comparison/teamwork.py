"""What each team gains and spends beside a single agent, and where its failures began."""

from collections import Counter
from collections.abc import Callable, Sequence
from operator import attrgetter

import numpy as np

from are_arena.comparison.budgets import tokens_of
from are_arena.comparison.contrasts import Contrasts
from are_arena.comparison.entries import Entry, Scores, task_key
from are_arena.comparison.measures import known
from are_arena.comparison.result import Contrast, NodeFailures, Teamwork
from are_arena.statistics.clustered import Floats, ratio
from are_arena.store.rows import Row

_Measure = Callable[[Row], float | None]


def teamwork(contrasts: Contrasts, baseline: int | None) -> list[Teamwork]:
    """Measure each team, after the single agents that the teams are held against. Empty if there is no team."""
    entries = contrasts.entries
    teams = [index for index, entry in enumerate(entries) if _is_team(entry)]
    singles = [index for index in range(len(entries)) if index not in teams]
    candidates = [baseline] if baseline is not None and baseline in singles else singles
    against = {team: single for team in teams if (single := _counterpart(entries, team, candidates)) is not None}
    [tested] = contrasts.family([{team: 1.0, single: -1.0} for team, single in against.items()], [contrasts.scores])
    gains = dict(zip(against, tested, strict=True))
    return [
        *(_measured(contrasts, single, single, None) for single in sorted(set(against.values()))),
        *(_measured(contrasts, team, against.get(team), gains.get(team)) for team in teams),
    ]


def _is_team(entry: Entry) -> bool:
    """Under the full protocol every arm plays the capability `agent2agent` as a team, which does not make it one."""
    arm = entry.arm
    has_members = any(row.nodes for row in entry.rows if row.capability != "agent2agent")
    return has_members or arm.team is not None or bool(arm.experts and arm.experts.a2a)


def _counterpart(entries: Sequence[Entry], team: int, singles: Sequence[int]) -> int | None:
    """Choose, among single agents in the same world, by model and then by framework, and never by their scores."""
    own = entries[team]
    model = own.rows[0].model if own.rows else own.arm.model.name

    def world(entry: Entry) -> object:
        settings = entry.arm.settings
        return entry.scoring, entry.is_scripted, settings.noise, settings.time

    def likeness(index: int) -> tuple[bool, ...]:
        other = entries[index]
        return (
            other.arm.model.name == model,
            other.arm.model == own.arm.model,
            other.arm.factors.get("agent") == own.arm.factors.get("agent"),
            other.arm.agent in own.arm.frameworks[:1],
            other.run is own.run,
        )

    return max((index for index in singles if world(entries[index]) == world(own)), key=likeness, default=None)


def _measured(contrasts: Contrasts, index: int, single: int | None, gain: Contrast | None) -> Teamwork:
    entry, scores = contrasts.entries[index], contrasts.scores

    def by_task(measure: _Measure, of: Entry = entry) -> Floats:
        return _by_task(of, scores, measure)

    def quotient(above: Floats, below: Floats) -> float | None:
        """Divide two means, taken over the tasks that have both and weighted as pass@1 is."""
        both = np.array([above, below])
        means = scores.layout.mean(np.where(np.isnan(both).any(axis=0), np.nan, both))
        return known(float(ratio(means[:1], means[1:], np.nan)[0]))

    passes, calls, tokens = scores.rates[index], by_task(attrgetter("model_calls")), by_task(tokens_of)
    ones, relative_calls, rate = np.ones_like(calls), None, None
    if single is not None:
        calls_alone = by_task(attrgetter("model_calls"), contrasts.entries[single])
        relative_calls = quotient(calls, calls_alone)
        rate = quotient(passes, np.where(np.isnan(calls + calls_alone), np.nan, ones))
    blamed = Counter(_blame(row) for row in entry.rows if row.passed is False and index != single)
    return Teamwork(
        arm=entry.name,
        single=None if single is None else contrasts.entries[single].name,
        gain=gain,
        overhead=None if relative_calls is None else known(relative_calls - 1),
        efficiency=known(rate / relative_calls) if relative_calls and rate is not None else None,
        passes_per_million_tokens=quotient(passes, tokens / 1e6),
        coordination_tokens=quotient(by_task(attrgetter("coordination_tokens")), ones),
        coordination_share=quotient(by_task(attrgetter("coordination_tokens")), tokens),
        repeated_reads=quotient(by_task(attrgetter("repeated_reads")), ones),
        failures=[NodeFailures(node=node, cause=cause, count=count) for (node, cause), count in blamed.most_common()],
    )


def _blame(row: Row) -> tuple[str | None, str]:
    """A node without a cause is only the one that made the wrong call, and it may have been told to."""
    if row.failure and row.failure.cause:
        return row.failure.node, row.failure.cause
    return None, "agent_error" if row.status == "agent_error" else "undetermined"


def _by_task(entry: Entry, scores: Scores, measure: _Measure) -> Floats:
    """Average a measure over each task's scored episodes. NaN where it is unknown."""
    columns = {task_key(task): column for column, task in enumerate(scores.tasks)}
    sums, counts = np.zeros((2, len(columns)))
    for row in entry.rows:
        if row.passed is not None and (value := measure(row)) is not None:
            sums[columns[task_key(row)]] += value
            counts[columns[task_key(row)]] += 1
    return ratio(sums, counts, np.nan)
