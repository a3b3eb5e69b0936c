"""The first verdicts, which a run that was judged again keeps, and how the new ones differ."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from pydantic import BaseModel
from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from are_arena.rescoring.verdicts import CUT_SHORT
from are_arena.store.rows import EpisodeKey, Row, RowFailure
from are_arena.store.run import Run
from are_arena.text import plain
from are_core.errors import shorten
from are_core.trace.trace import Status

FIRST_VERDICTS_FILE = "first_verdicts.jsonl"
LOST = "Not judged again:"
_FLIPS_SHOWN = 10


class FirstVerdict(BaseModel):
    """An episode's outcome before it was judged again.

    Attributes:
        trace_digest: The SHA-256 of the trace file that was judged; None if it could not be read.
    """

    scenario_id: str
    capability: str
    arm: str
    repeat: int
    status: Status
    passed: bool | None
    failure: RowFailure | None
    trace_digest: str | None

    @property
    def episode(self) -> EpisodeKey:
        return self.scenario_id, self.capability, self.arm, self.repeat


@dataclass(frozen=True)
class Rescored:
    """The new run beside the first verdicts. Printing it with rich shows what flipped."""

    run: Run
    first: Sequence[FirstVerdict]

    @property
    def pairs(self) -> list[tuple[FirstVerdict, Row]]:
        rows = {row.episode: row for row in self.run.rows}
        return [(first, rows[first.episode]) for first in self.first]

    @property
    def flips(self) -> list[tuple[FirstVerdict, Row]]:
        return [(first, row) for first, row in self.pairs if first.status != row.status]

    def __rich__(self) -> Group:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
        table.add_column("arm", overflow="fold")
        for column in ("passed before", "passed now", "fail to pass", "pass to fail", "cut short", "other unscored"):
            table.add_column(column, justify="right")
        scorings = sorted({row.scoring for row in self.run.rows})
        for arm, scoring in product(self.run.record.arms, scorings):
            pairs = [(first, row) for first, row in self.pairs if (row.arm, row.scoring) == (arm.name, scoring)]
            name = f"{arm.name}, by {scoring}" if "rubric" in scorings else arm.name
            moves = Counter((first.passed, row.passed) for first, row in pairs)
            cut_short = sum(_is_cut_short(row) for _first, row in pairs)
            unscored = sum(row.passed is None for _first, row in pairs)
            table.add_row(
                plain(f"{name} (scripted)" if any(row.scripted for _first, row in pairs) else name),
                _passes([first.passed for first, _row in pairs]),
                _passes([row.passed for _first, row in pairs]),
                *map(str, (moves[False, True], moves[True, False], cut_short, unscored - cut_short)),
            )
        return Group(table, "", *self._notes())

    def _notes(self) -> Iterator[Text]:
        flips = self.flips
        yield plain(f"{len(flips)} of {len(self.first)} outcomes changed.")
        for first, row in flips[:_FLIPS_SHOWN]:
            now = "cut short" if _is_cut_short(row) else row.status
            why = f": {shorten(row.failure.message, 300)}" if row.failure and not _is_cut_short(row) else ""
            yield plain(f"{first.status} -> {now}: {row.arm}, {row.scenario_id}, repeat {row.repeat}{why}", "dim")
        if len(flips) > _FLIPS_SHOWN:
            yield plain(
                f"And {len(flips) - _FLIPS_SHOWN} more. The first verdicts are in {FIRST_VERDICTS_FILE}.", "dim"
            )
        if any(map(_is_cut_short, self.run.rows)):
            yield plain(
                "An episode that is cut short was stopped at a turn that passes now. Its later turns were never "
                "played, so it is neither a pass nor a fail.",
                "yellow",
            )
        if lost := sum(bool(row.failure and row.failure.message.startswith(LOST)) for row in self.run.rows):
            yield plain(f"Unscored, since a trace or scenario cannot be read: {lost} of the episodes.", "yellow")
        yield plain(f"Results: {self.run.folder}")


def _is_cut_short(row: Row) -> bool:
    return row.status == "judge_error" and row.failure is not None and row.failure.message.startswith(CUT_SHORT)


def _passes(outcomes: Sequence[bool | None]) -> str:
    return f"{outcomes.count(True)}/{len(outcomes) - outcomes.count(None)}"
