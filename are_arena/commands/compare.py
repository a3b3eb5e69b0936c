"""`are compare`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from are_arena.commands.gate_options import FailUnder, least_rate
from are_arena.commands.printing import print_tables, print_utf8
from are_arena.comparison import compare
from are_arena.comparison.formats import as_csv, as_markdown, for_terminal
from are_arena.store.run import open_run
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
    fail_under: FailUnder = None,
    fail_on_regression: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression",
            help="Given two folders, BASE and NEW: exit with 4 if an arm does worse than it did.",
            rich_help_panel="Gating a build",
        ),
    ] = False,
) -> None:
    """Say which arm is better, with intervals and paired tests, or why that cannot be said.

    With a gate, it prints the gate's findings instead, and exits with 4 if it fails or with 1 if it cannot tell.
    """
    if as_json and output not in (None, Format.JSON):
        raise InputError(f"--json and --format {output} ask for different things. Pass one of them.")
    if fail_under is not None or fail_on_regression:
        from are_arena.comparison.gating import gate  # It imports scipy, which is slow.

        if baseline or output is Format.CSV:
            raise InputError(f"{'--baseline' if baseline else '--format csv'} does not apply to a gate. Leave it out.")
        runs = [open_run(folder) for folder in folders]
        found = gate(runs, fail_under=least_rate(fail_under), on_regression=fail_on_regression, vary=vary or ())
        found = found.model_copy(update={"flips": []}) if brief else found
        if as_json or output is Format.JSON:
            print_utf8(found.model_dump_json(indent=2) + "\n")
        elif output is Format.MARKDOWN:
            print_utf8(found.as_markdown())
        else:
            Console(soft_wrap=True).print(found)
        raise typer.Exit(found.exit_status)
    comparison = compare(folders, vary=vary or (), baseline=baseline)
    if as_json or output is Format.JSON:
        print_utf8(comparison.model_dump_json(indent=2) + "\n")
    elif output is Format.MARKDOWN:
        print_utf8(as_markdown(comparison, brief=brief))
    elif output is Format.CSV:
        print_utf8(as_csv(comparison))
    else:
        print_tables(for_terminal(comparison, brief=brief, width=Console().width))
