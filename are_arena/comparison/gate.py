"""What a gate on a build has found, and how it is written for a terminal and for a pull request."""

from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel, ConfigDict, computed_field
from rich.console import Group

from are_arena.comparison.formats import markdown_table, markdown_text
from are_arena.comparison.tables import TextTable
from are_arena.text import plain
from are_core.errors import shorten

Outcome = Literal["failed", "undecided", "passed"]

# From the worst outcome to the best.
_EXIT_STATUSES: dict[Outcome, int] = {"failed": 4, "undecided": 1, "passed": 0}
_STYLES: dict[Outcome, str] = {"failed": "bold red", "undecided": "bold yellow", "passed": "bold green"}
# A comment on GitHub holds 65,536 characters.
_MOST_FLIPS_IN_MARKDOWN = 50
_LONGEST_REASON = 160


class Check(BaseModel):
    """One arm against one bar. It is `undecided` if the runs can show neither that it failed nor that it passed."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["fail_under", "regression"]
    arm: str
    outcome: Outcome
    message: str


class Flip(BaseModel):
    """A task whose pass rate changed. `before` and `now` count passed and scored episodes. `reason` says why."""

    model_config = ConfigDict(frozen=True)

    arm: str
    scenario_id: str
    capability: str
    before: tuple[int, int]
    now: tuple[int, int]
    is_worse: bool
    reason: str


class Gate(BaseModel):
    """The checks, the tasks that flipped, and what a reader must know."""

    model_config = ConfigDict(frozen=True)

    format: Literal["are-arena-gate"] = "are-arena-gate"
    version: Literal[1] = 1
    checks: list[Check]
    flips: list[Flip]
    notes: list[str]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def outcome(self) -> Outcome:
        found = {check.outcome for check in self.checks}
        return next((outcome for outcome in _EXIT_STATUSES if outcome in found), "undecided")

    @property
    def exit_status(self) -> int:
        return _EXIT_STATUSES[self.outcome]

    def __rich__(self) -> Group:
        """The outcome comes last, where it is still on the screen."""
        flips = [
            plain(f"{'Worse' if flip.is_worse else 'Better'}: {'  '.join(_cells(flip))}".rstrip())
            for flip in self.flips
        ]
        return Group(
            *flips,
            *(plain(f"Note: {note}", "yellow") for note in self.notes),
            *(plain(f"{check.outcome.capitalize()}: {check.message}") for check in self.checks),
            plain(f"Gate {self.outcome}.", _STYLES[self.outcome]),
        )

    def as_markdown(self) -> str:
        blocks = [
            f"## Gate {self.outcome}",
            "\n".join(f"- **{check.outcome.capitalize()}:** {markdown_text(check.message)}" for check in self.checks),
            *self._flip_tables(),
            *(f"> {markdown_text(note)}" for note in self.notes),
        ]
        return "\n\n".join(blocks) + "\n"

    def _flip_tables(self) -> Iterator[str]:
        for title, is_worse in (("Worse", True), ("Better", False)):
            if rows := [_cells(flip) for flip in self.flips if flip.is_worse == is_worse]:
                cut = f", of which the first {_MOST_FLIPS_IN_MARKDOWN}" * (len(rows) > _MOST_FLIPS_IN_MARKDOWN)
                columns = ["arm", "scenario", "passed", "why"][: 3 + is_worse]
                shown = [row[: len(columns)] for row in rows[:_MOST_FLIPS_IN_MARKDOWN]]
                yield markdown_table(TextTable(f"{title}: {len(rows):,}{cut}", columns, shown, prose=(0, 1, 3)))


def _cells(flip: Flip) -> list[str]:
    change = "{}/{} to {}/{}".format(*flip.before, *flip.now)
    return [flip.arm, f"{flip.scenario_id} ({flip.capability})", change, shorten(flip.reason, _LONGEST_REASON)]
