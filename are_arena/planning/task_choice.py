"""Choosing some of the sources' tasks, with `--scenario` and `--failed-in`."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from are_arena.store.record import Task
from are_arena.store.run import open_run
from are_core.errors import InputError, shorten, suggest


class TaskChoice:
    """Takes a task if it fits any of the patterns, and failed in the earlier run. Raises `InputError`."""

    def __init__(self, patterns: Sequence[str], failed_in: Path | None) -> None:
        self._patterns = patterns
        self._failed_in = failed_in
        self._failed = None if failed_in is None else _failed_tasks(failed_in)
        self._seen: set[tuple[str, str]] = set()
        self.taken_ids: dict[str, None] = {}

    def takes(self, task: Task) -> bool:
        key = task.scenario_id, task.capability
        self._seen.add(key)
        is_named = not self._patterns or any(_fits(task.scenario_id, pattern) for pattern in self._patterns)
        is_taken = is_named and (self._failed is None or key in self._failed)
        if is_taken:
            self.taken_ids[task.scenario_id] = None
        return is_taken

    def check_all_found(self) -> Iterable[str]:
        """Once every task has been offered, refuse a choice that names nothing, and return warnings."""
        ids = sorted({scenario_id for scenario_id, _ in self._seen})
        if not ids:
            return []
        for pattern in self._patterns:
            if not any(_fits(scenario_id, pattern) for scenario_id in ids):
                raise InputError(
                    f"--scenario: no scenario fits {shorten(pattern)!r}.{suggest(pattern, ids)} "
                    f"Give a whole id, such as {ids[0]!r}, or a pattern with * and ?."
                )
        if not self.taken_ids:
            raise InputError(
                f"--failed-in: none of these scenarios failed in {self._failed_in}. Give that run's sources."
            )
        absent = (self._failed or set()) - self._seen
        return [f"{len(absent):,} of the tasks that failed in {self._failed_in} are not in the sources."] * bool(absent)


def _fits(scenario_id: str, pattern: str) -> bool:
    """An id with brackets in it is not a pattern that fits itself."""
    name, wanted = scenario_id.casefold(), pattern.strip().casefold()
    return name == wanted or fnmatchcase(name, wanted)


def _failed_tasks(folder: Path) -> set[tuple[str, str]]:
    """An unscored episode is no failure. Resuming its own run plays it again."""
    failed = {(row.scenario_id, row.capability) for row in open_run(folder).rows if row.passed is False}
    if not failed:
        raise InputError(f"--failed-in: no episode failed in {folder}, so there is nothing to run.")
    return failed
