"""Deciding from finished episodes whether an arm, or the whole run, has a set-up under which nothing can be scored."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from are_arena.store.rows import Row
from are_core.servers.faults import NOTHING_FITS, setup_fault_in

# Errors quote ids and sizes that differ from one request to the next.
_VARYING = re.compile(r"\S*\d\S*")


class SetupWatch:
    """Watches one run.

    Args:
        scored_arms: Those that had a score before the run was resumed.

    Attributes:
        blocked: The error of each arm that is not worth playing again.
    """

    def __init__(self, arms: Collection[str], scored_arms: Iterable[str] = ()) -> None:
        self.blocked: dict[str, str] = {}
        self._arms = arms
        self._scored = set(scored_arms)
        self._seen: Counter[tuple[str, str]] = Counter()
        self._latest: dict[str, str] = {}

    def add(self, row: Row) -> None:
        if row.passed is not None:
            self._scored.add(row.arm)
            return
        message = row.failure.message if row.failure else ""
        if (fault := setup_fault_in(message)) is None or row.arm in self.blocked:
            return
        key = row.arm, _VARYING.sub("", message)
        self._seen[key] += 1
        self._latest[row.arm] = message
        # All arms share the judge.
        is_judges = row.status == "judge_error"
        has_worked = bool(self._scored) if is_judges else row.arm in self._scored
        if fault.repeats == 1 or (self._seen[key] >= fault.repeats and not has_worked):
            self.blocked |= dict.fromkeys(self._arms if is_judges else [row.arm], message)

    @property
    def stop_reason(self) -> str | None:
        """The error that has blocked every arm."""
        return next(iter(self.blocked.values())) if len(self.blocked) == len(self._arms) else None

    @property
    def final_stop_reason(self) -> str | None:
        """The same once no episode is left, when a fault no longer has the chance to repeat in each arm."""
        if self.stop_reason or self._scored or len(self._latest) < len(self._arms):
            return self.stop_reason
        message = next(iter(self._latest.values()))
        return message if self._seen.total() > 1 or setup_fault_in(message) is NOTHING_FITS else None
