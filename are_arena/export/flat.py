"""One of a run's flat tables, as CSV or Parquet."""

import io
from collections.abc import Iterator
from pathlib import Path

from are_arena.amounts import counted
from are_arena.export.destination import Exported, new_file
from are_arena.export.parquet import write_parquet
from are_arena.store.run import Run
from are_arena.store.tables import flat_table
from are_arena.text import write_csv


def export_table(run: Run, name: str, out: Path, *, as_parquet: bool) -> Exported:
    table, count = flat_table(run, name), 0

    def counted_lines() -> Iterator[dict[str, object]]:
        nonlocal count
        for line in table.lines:
            count += 1
            yield line

    with new_file(out) as file:
        if as_parquet:
            write_parquet(file, table.columns, list(counted_lines()))
        else:
            with io.TextIOWrapper(file, encoding="utf-8", errors="replace", newline="") as text:
                write_csv(text, list(table.columns), counted_lines())
    unscored = run.record.episode_count - sum(row.passed is not None for row in run.rows)
    warning = f"`passed` is empty for {counted(unscored, 'episode')}, unscored or missing. They are not failures."
    return Exported(counted(count, name.removesuffix("s").replace("_", " ")), [warning] if unscored else [])
