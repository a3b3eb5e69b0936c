"""Showing how a run is going: a live table in a terminal, and elsewhere a line now and then."""

import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar

from are_arena.amounts import counted, money
from are_arena.store.record import RunRecord
from are_arena.store.rows import Row
from are_arena.text import plain

_SECONDS_BETWEEN_LINES = 30.0
_MOST_ARMS_SHOWN = 12


@dataclass
class _ArmTally:
    """`statuses` are of final attempts, and `spent_usd` is of all."""

    planned: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    spent_usd: float = 0.0

    @property
    def unscored(self) -> int:
        return self.statuses["infra_error"] + self.statuses["judge_error"]

    @property
    def scored(self) -> int:
        return self.statuses.total() - self.unscored

    @property
    def to_spend_usd(self) -> float | None:
        """What the rest would cost at the mean so far. An unscored episode tends to end early, so it is not counted."""
        left = self.planned - self.statuses.total()
        return left * self.spent_usd / self.scored if self.scored else None if left else 0.0

    def __str__(self) -> str:
        crashed = self.statuses["agent_error"]
        parts = [
            f"{self.statuses['passed']:,}/{self.scored:,} passed",
            f"{crashed:,} crashed" if crashed else "",
            f"{self.unscored:,} unscored" if self.unscored else "",
            money(self.spent_usd) if self.spent_usd else "",
        ]
        return ", ".join(filter(None, parts))


class Progress:
    """Counts a run's episodes as they are stored, starting from the scored `rows` and the `attempts` that it has."""

    def __init__(self, record: RunRecord, rows: Iterable[Row], attempts: Iterable[Row]) -> None:
        self._arms = {arm.name: _ArmTally() for arm in record.arms}
        self._labels = {arm.name: arm.name + " (scripted)" * arm.model.is_scripted for arm in record.arms}
        self._started = time.monotonic()
        self._lock = threading.RLock()
        self._spent_usd = 0.0
        self.expect(record)
        for row in rows:
            self.add(row, _cost(row))
        for row in attempts:
            self.add(row, _cost(row), is_final=False)

    def expect(self, record: RunRecord) -> None:
        """Count towards this plan, which shrinks if the run stops early."""
        with self._lock:
            self._planned = record.episode_count
            for name, arm in self._arms.items():
                arm.planned = sum(task.repeats[name] for task in record.tasks)

    def add(self, row: Row, spent_usd: float, *, is_final: bool = True) -> None:
        with self._lock:
            self._arms[row.arm].statuses[row.status] += is_final
            self._arms[row.arm].spent_usd += spent_usd
            self._spent_usd += spent_usd

    @contextmanager
    def shown(self, console: Console) -> Iterator[None]:
        if console.is_jupyter or (console.is_terminal and not console.is_dumb_terminal):
            with Live(self, console=console, refresh_per_second=2, redirect_stdout=False):
                yield
            return
        has_ended = threading.Event()

        def print_lines() -> None:
            while not has_ended.wait(_SECONDS_BETWEEN_LINES):
                console.print(plain(self.line()))

        printer = threading.Thread(target=print_lines, daemon=True)
        console.print(plain(self.line()))
        printer.start()
        try:
            yield
        finally:
            has_ended.set()
            printer.join()
            console.print(plain(self.line()))

    def line(self) -> str:
        with self._lock:
            return " | ".join([self._headline(), *(text for text, _ in self._by_arm())])

    def __rich__(self) -> Group:
        with self._lock:
            arms = (plain(f"  {text}", "red" if has_errors else "") for text, has_errors in self._by_arm())
            return Group(ProgressBar(self._planned, self._done(), width=40), "", plain(self._headline()), *arms)

    def _done(self) -> int:
        return sum(arm.statuses.total() for arm in self._arms.values())

    def _headline(self) -> str:
        elapsed = timedelta(seconds=int(time.monotonic() - self._started))
        headline = f"{self._done():,}/{self._planned:,} episodes in {elapsed}"
        if not self._spent_usd:
            return headline
        rest = [usd for arm in self._arms.values() if (usd := arm.to_spend_usd) is not None]
        is_projected = len(rest) == len(self._arms) and self._done() < self._planned
        projection = f", about {money(self._spent_usd + sum(rest))} for all" if is_projected else ""
        return f"{headline}, {money(self._spent_usd)} spent{projection}"

    def _by_arm(self) -> list[tuple[str, bool]]:
        """Describe each arm, and tell whether it has errors. Of too many, those with errors are shown."""
        lines = [
            (f"{self._labels[name]}: {arm}", bool(arm.unscored or arm.statuses["agent_error"]))
            for name, arm in self._arms.items()
        ]
        if (hidden := len(lines) - _MOST_ARMS_SHOWN) <= 0:
            return lines
        lines.sort(key=lambda line: not line[1])
        return [*lines[:_MOST_ARMS_SHOWN], (f"and {counted(hidden, 'more arm')}", False)]


def _cost(row: Row) -> float:
    return row.paid_usd + (row.judge_cost_usd or 0.0)
