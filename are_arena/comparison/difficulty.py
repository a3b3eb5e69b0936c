"""Pass rates by how hard the tasks are."""

from bisect import bisect_left
from collections.abc import Sequence

from are_arena.comparison.entries import Entry, Scores, task_key
from are_arena.comparison.measures import estimate_at
from are_arena.comparison.result import Band
from are_arena.statistics.intervals import rate_intervals
from are_arena.store.rows import TaskDifficulty

_MOST_BANDS = 3


def by_difficulty(entries: Sequence[Entry], scores: Scores) -> dict[str, list[Band]]:
    """Split the tasks by each measure that they differ in: every level, and the others in about equal thirds."""
    rows = {task_key(row): row for entry in entries for row in entry.rows if row.level is not None}
    breakdown = {}
    for measure in TaskDifficulty.model_fields:
        values = [getattr(rows.get(task_key(task)), measure, None) for task in scores.tasks]
        known = sorted(value for value in values if value is not None)
        tops = sorted(set(known))
        if measure != "level" and len(tops) > _MOST_BANDS:
            tops = sorted({known[len(known) * part // _MOST_BANDS - 1] for part in range(1, _MOST_BANDS + 1)})
        if len(tops) > 1:
            bands = [None if value is None else bisect_left(tops, value) for value in values]
            breakdown[measure] = [
                _band(entries, scores, values, [each == at for each in bands]) for at in range(len(tops))
            ]
    return breakdown


def _band(entries: Sequence[Entry], scores: Scores, values: Sequence[float | None], is_in: Sequence[bool]) -> Band:
    inside = [value for value, is_kept in zip(values, is_in, strict=True) if is_kept and value is not None]
    part = scores.only(is_in)
    intervals = rate_intervals(part.rates, part.scored, part.layout, part.level_share)
    ends = (f"{value:,}" if isinstance(value, int) else f"{value:.0%}" for value in (min(inside), max(inside)))
    return Band(
        label=" to ".join(dict.fromkeys(ends)),
        tasks=len(inside),
        pass_at_1={entry.name: estimate_at(intervals, index) for index, entry in enumerate(entries)},
    )
