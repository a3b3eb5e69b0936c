"""A finished run, as Python callers get it."""

from dataclasses import dataclass
from pathlib import Path

from rich.console import Console, Group

from are_arena.rows import Row
from are_arena.summary import summarise
from are_core.trace import Trace, read_trace


@dataclass(frozen=True, repr=False)
class Run:
    """The results of `evaluate`. Printing it shows the tables that `are run` shows.

    Attributes:
        folder: Where the results and traces are.
        rows: The content of `results.jsonl`, in the order in which episodes ended.
    """

    folder: Path
    rows: list[Row]

    def trace(self, row: Row) -> Trace:
        """Read an episode's trace."""
        return read_trace(self.folder / row.trace)

    def __rich__(self) -> Group:
        return summarise(self.rows, self.folder)

    def __repr__(self) -> str:
        console = Console(width=110, color_system=None, force_jupyter=False)
        with console.capture() as captured:
            console.print(self)
        return captured.get()
