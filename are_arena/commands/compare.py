"""`are compare`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from are_arena.commands.printing import print_tables, print_utf8
from are_arena.comparison import compare
from are_arena.comparison.formats import as_csv, as_markdown, for_terminal
from are_core.errors import InputError


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    MARKDOWN = "markdown"
    CSV = "csv"


def command(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Run folders, finished or not.")],
    output: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="What to print; a table by default.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Short for --format json.")] = False,
    brief: Annotated[bool, typer.Option("--brief", help="Show only the overall figures in the tables.")] = False,
    baseline: Annotated[
        str | None, typer.Option(metavar="ARM", help="Compare each arm with this one, instead of every pair.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="SETTING", help="A setting that is meant to differ between the runs. Repeatable."),
    ] = None,
) -> None:
    """Say which arm is better, with intervals and paired tests, or why that cannot be said."""
    if as_json and output not in (None, Format.JSON):
        raise InputError(f"--json and --format {output} ask for different things. Pass one of them.")
    comparison = compare(folders, vary=vary or (), baseline=baseline)
    if as_json or output is Format.JSON:
        print_utf8(comparison.model_dump_json(indent=2) + "\n")
    elif output is Format.MARKDOWN:
        print_utf8(as_markdown(comparison, brief=brief))
    elif output is Format.CSV:
        print_utf8(as_csv(comparison))
    else:
        print_tables(for_terminal(comparison, brief=brief))
