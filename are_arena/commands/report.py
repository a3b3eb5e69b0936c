"""`are report`."""

import webbrowser
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from are_arena.report.writing import write_report
from are_arena.store.run import open_run
from are_arena.text import plain


def command(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="The folders of one or more runs.")],
    out: Annotated[
        Path | None, typer.Option(help="The report's folder. By default DIR/report, or ./report for several runs.")
    ] = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="SETTING", help="A setting in which the runs are meant to differ.")
    ] = None,
    baseline: Annotated[str | None, typer.Option(metavar="ARM", help="Compare every other arm with this one.")] = None,
    opens: Annotated[bool, typer.Option("--open", help="Open it in the browser.")] = False,
) -> None:
    """Write the HTML report of one or more runs: plots, the episodes, and why each one failed.

    Its folder figures/ gets each plot as SVG, PDF and PNG.
    """
    runs = [open_run(folder) for folder in folders]
    page = write_report(runs, out.expanduser() if out else None, vary=vary or (), baseline=baseline, for_print=True)
    console = Console(soft_wrap=True)
    console.print(plain(f"Report: {page}"))
    if opens and not webbrowser.open(page.resolve().as_uri()):
        console.print("No browser was found. Copy the report's folder to a machine that has one.")
