"""A run folder, opened for reading."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from rich.console import Group

from are_arena.store.record import RunRecord, Task
from are_arena.store.rows import EpisodeKey, Row
from are_arena.store.run_folder import read_attempts, read_record, read_rows
from are_arena.store.run_journal import unfinished_accounts
from are_arena.store.scenario_store import ScenarioStore
from are_arena.store.source_names import file_source
from are_arena.store.summary import summarise
from are_arena.store.tables import TableName, flat_table
from are_arena.text import as_printed
from are_core.apps.app import App
from are_core.errors import InputError
from are_core.journal.journal import Account
from are_core.scenario.loading import Document
from are_core.trace.trace import Trace, read_trace


@dataclass(frozen=True, repr=False)
class Run:
    """The results of `evaluate` or `open_run`. Printing it shows the tables that `are run` shows.

    Attributes:
        folder: Where the results and traces are.
        rows: The content of `results.jsonl`, in the order in which episodes ended.
        attempts: The rows of unscored attempts that were tried again.
        unfinished: What the episodes that have no row have paid, because they were killed or are still in flight.
    """

    folder: Path
    rows: list[Row]
    record: RunRecord
    attempts: list[Row] = field(default_factory=list)
    own_apps: tuple[type[App[Any]], ...] = ()
    unfinished: dict[EpisodeKey, Account] = field(default_factory=dict)

    @property
    def spent_usd(self) -> float:
        """What the run is known to have really paid, with its judge and its unscored and killed attempts."""
        in_rows = (row.paid_usd + (row.judge_cost_usd or 0.0) for row in (*self.rows, *self.attempts))
        return round(sum(in_rows) + sum(each.agents_usd + each.judge_usd for each in self.unfinished.values()), 10)

    def trace(self, row: Row) -> Trace:
        """Read an episode's trace."""
        path = self.folder / row.trace
        if not path.resolve().is_relative_to(self.folder.resolve()):
            raise InputError(f"{self.folder}: the trace {row.trace!r} lies outside the run's folder.")
        return read_trace(path)

    def to_pandas(self, table: TableName = "episodes") -> Any:
        """Return a `pandas.DataFrame` of the episodes, or their nodes, delegations, model calls or tool calls.

        The columns are those of `are export`. Unknown values, such as `passed` of an unscored episode, are `pandas.NA`.
        """
        return flat_table(self, table).to_pandas()

    def task(self, row: Row) -> Task:
        return self._tasks[row.scenario_id, row.capability]

    def document(self, row: Row) -> Document:
        """Read the run's copy of an episode's scenario."""
        task = self.task(row)
        files = file_source(self.record.sources[task.source].files)
        return Document(task.origin, ScenarioStore(self.folder).read(task.digest), files, self.own_apps)

    @cached_property
    def _tasks(self) -> dict[tuple[str, str], Task]:
        return {(task.scenario_id, task.capability): task for task in self.record.tasks}

    def __rich__(self) -> Group:
        return summarise(self.rows, self.record, self.folder, self.spent_usd)

    def __repr__(self) -> str:
        return as_printed(self)


def was_given_up(row: Row) -> bool:
    """Tell whether an episode never began or was lost with its process. Its scenario may not even load."""
    return row.status == "infra_error" and row.sim_seconds is None


def why_unreadable(run: Run, row: Row) -> str | None:
    """Say why an episode's trace, or the run's copy of its scenario, cannot be read. None if both can."""
    try:
        run.trace(row)
        run.document(row)
    except InputError as error:
        return str(error)
    return None


def open_run(folder: str | os.PathLike[str]) -> Run:
    """Read a run's folder, finished or not. Raises `InputError`."""
    path = Path(folder).expanduser()
    rows, record = read_rows(path), read_record(path)
    attempts = read_attempts(path, rows)
    is_finished = sum(row.passed is not None for row in rows) >= record.episode_count
    unfinished = {} if is_finished else unfinished_accounts(path, [*attempts, *rows])
    return Run(path, rows, record, attempts, unfinished=unfinished)
