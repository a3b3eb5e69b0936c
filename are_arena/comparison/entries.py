"""Sorting the rows of some runs into the arms that are compared, and lining their scores up by task."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np

from are_arena.arms import CONDITIONS, Arm
from are_arena.comparison.result import Scoring
from are_arena.statistics.clustered import Floats, Layout, ratio
from are_arena.store.record import Task
from are_arena.store.rows import Row
from are_arena.store.run import Run
from are_core.errors import InputError
from are_core.models.time_policy import TimePolicy
from are_core.scenario.scenario import CAPABILITIES

TaskKey = tuple[str, str]

_CAPABILITY_ORDER = (*CAPABILITIES, *CONDITIONS)


def task_key(task: Task | Row) -> TaskKey:
    return task.scenario_id, task.capability


@dataclass(frozen=True, eq=False)
class Entry:
    """An arm of a run, with the tasks that are scored in one way. `tasks` are all that it was planned to play."""

    name: str
    run: Run
    arm: Arm
    scoring: Scoring
    tasks: list[Task]
    rows: list[Row]
    attempts: list[Row]

    @cached_property
    def is_scripted(self) -> bool:
        return any(row.scripted for row in self.rows) if self.rows else self.arm.model.is_scripted

    @cached_property
    def is_unmetered(self) -> bool:
        return any(row.unmetered for row in self.rows)

    @cached_property
    def is_wholly_unmetered(self) -> bool:
        """Whether no scored episode made any call through the gateway, which would have shown its model."""
        return all(row.unmetered and row.model == "unknown" for row in self.rows if row.passed is not None)

    @cached_property
    def is_charged_by_token(self) -> bool:
        return TimePolicy.parse(self.arm.settings.time).tokens_per_second is not None

    @cached_property
    def hit_spending_limit(self) -> bool:
        return any(row.stop_reason in ("token_limit", "cost_limit") and not row.passed for row in self.rows)

    @property
    def judge(self) -> str:
        return self.arm.settings.judge.name if self.arm.settings.judge else "exact"


def entries_of(runs: Sequence[Run]) -> list[Entry]:
    """List the arms under names that tell them apart. Raises `InputError`."""
    if not runs:
        raise InputError("there is nothing to compare. Give at least one run.")
    folder, count = Counter(run.folder.resolve() for run in runs).most_common(1)[0]
    if count > 1:
        raise InputError(f"{folder}: is given {count} times. Give each run once.")
    entries = [entry for run in runs for entry in _entries_of_run(run)]
    names = Counter(entry.name for entry in entries)
    folder_names = Counter(run.folder.resolve().name for run in runs)

    def with_folder(entry: Entry) -> Entry:
        short = entry.run.folder.resolve().name
        return replace(entry, name=f"{short if folder_names[short] == 1 else entry.run.folder}:{entry.name}")

    return [entry if names[entry.name] == 1 else with_folder(entry) for entry in entries]


def require_planned_rows(run: Run) -> None:
    """Raise `InputError` if a row is not in the plan, or is there twice: either would move a score unseen."""
    planned = {task_key(task): task.repeats for task in run.record.tasks}
    seen = set()
    for row in run.rows:
        if row.episode in seen or not 1 <= row.repeat <= planned.get(task_key(row), {}).get(row.arm, 0):
            problem = "has two rows" if row.episode in seen else "has a row, but is not in the plan"
            raise InputError(
                f"{run.folder}: repeat {row.repeat} of {row.scenario_id!r} by {row.arm!r} {problem}. "
                "Keep each run in a folder of its own, and give all the folders."
            )
        seen.add(row.episode)


def _entries_of_run(run: Run) -> Iterator[Entry]:
    require_planned_rows(run)
    scorings = {task_key(row): row.scoring for row in (*run.attempts, *run.rows)}
    # The plan does not say how a task that has no row yet will be scored.
    presumed: Scoring = "rubric" if set(scorings.values()) == {"rubric"} else "oracle"

    def by_entry(rows: Sequence[Row]) -> dict[tuple[str, Scoring], list[Row]]:
        groups = defaultdict(list)
        for row in rows:
            groups[row.arm, scorings[task_key(row)]].append(row)
        return groups

    rows, attempts = by_entry(run.rows), by_entry(run.attempts)
    for arm in run.record.arms:
        tasks: dict[Scoring, list[Task]] = defaultdict(list)
        for task in run.record.tasks:
            if task.repeats.get(arm.name):
                tasks[scorings.get(task_key(task), presumed)].append(task)
        for scoring, own in tasks.items():
            name = arm.name if scoring == "oracle" else f"{arm.name} (rubric)"
            yield Entry(name, run, arm, scoring, own, rows[arm.name, scoring], attempts[arm.name, scoring])


def layout_of(tasks: Sequence[Task]) -> Layout:
    def numbered(names: list[str]) -> list[int]:
        numbers = {name: number for number, name in enumerate(sorted(set(names)))}
        return [numbers[name] for name in names]

    capabilities, clusters = [task.capability for task in tasks], [task.cluster for task in tasks]
    return Layout(np.array(numbered(capabilities), dtype=np.intp), np.array(numbered(clusters), dtype=np.intp))


@dataclass(frozen=True)
class Scores:
    """Counts of episodes, with a row for each entry and a column for each task that any of them has.

    Attributes:
        level_share: The part of the 5% level that `--stop-when-clear` leaves for tests and intervals.
    """

    tasks: list[Task]
    layout: Layout
    planned: Floats
    scored: Floats
    passed: Floats
    level_share: float = 1

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> Self:
        tasks = dict(sorted({task_key(task): task for entry in entries for task in entry.tasks}.items()))
        columns = {key: column for column, key in enumerate(tasks)}
        planned, scored, passed = np.zeros((3, len(entries), len(tasks)))
        for index, entry in enumerate(entries):
            repeats = [task.repeats[entry.arm.name] for task in entry.tasks]
            planned[index, [columns[task_key(task)] for task in entry.tasks]] = repeats
            np.add.at(scored[index], [columns[task_key(row)] for row in entry.rows if row.passed is not None], 1)
            np.add.at(passed[index], [columns[task_key(row)] for row in entry.rows if row.passed], 1)
        share = min((rule.share for entry in entries if (rule := entry.run.record.stopping)), default=1)
        return cls(list(tasks.values()), layout_of(list(tasks.values())), planned, scored, passed, share)

    @property
    def rates(self) -> Floats:
        """NaN where no episode was scored."""
        return ratio(self.passed, self.scored, np.nan)

    @property
    def extremes(self) -> tuple[Floats, Floats]:
        """The rates if all unscored episodes had failed, and if they had passed. NaN where none was planned."""
        return ratio(self.passed, self.planned, np.nan), 1 - ratio(self.scored - self.passed, self.planned, np.nan)

    @cached_property
    def by_capability(self) -> dict[str, Self]:
        present = {task.capability for task in self.tasks}
        ordered = [name for name in _CAPABILITY_ORDER if name in present] + sorted(present - set(_CAPABILITY_ORDER))
        return {capability: self.only([task.capability == capability for task in self.tasks]) for capability in ordered}

    def only(self, is_kept: Sequence[bool]) -> Self:
        """Return the scores on some of the tasks."""
        tasks, kept = list(compress(self.tasks, is_kept)), np.array(is_kept)
        counts = self.planned[:, kept], self.scored[:, kept], self.passed[:, kept]
        return type(self)(tasks, layout_of(tasks), *counts, self.level_share)
