"""`are review`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from are_arena.commands.source_options import OwnApps
from are_arena.planning.own_apps import load_own_apps
from are_arena.report.writing import write_report
from are_arena.rescoring.judges import judge_spec
from are_arena.rescoring.rescore import Rescoring
from are_arena.rescoring.reviewing import criteria_table, review_run
from are_arena.store.run import open_run
from are_arena.text import plain
from are_core.errors import InputError
from are_core.scenario.rubric import read_rubric


def command(
    path: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")],
    rubric: Annotated[
        Path | None, typer.Option(help="YAML or JSON (default: each scenario's own rubric).", metavar="FILE")
    ] = None,
    judge: Annotated[str | None, typer.Option(help="The model that reviews. Required.", metavar="MODEL")] = None,
    judge_api_base: Annotated[str | None, typer.Option(help="The URL of the judge's server.", metavar="URL")] = None,
    own_app: OwnApps = None,
    concurrency: Annotated[int, typer.Option(help="Episodes reviewed at once.", metavar="N", min=1, max=256)] = 4,
    out: Annotated[Path | None, typer.Option(help="The new run's folder (default: beside DIR).", metavar="DIR")] = None,
    report: Annotated[bool, typer.Option(help="Write the HTML report.")] = True,
) -> None:
    """Grade a saved run against a rubric, into a new run folder. DIR is not changed, and no app is started.

    Exits with 0 if every episode was scored; 1 if some were not; 2 for bad input.
    """
    path, errors = path.expanduser(), Console(stderr=True, soft_wrap=True)
    chosen = read_rubric(rubric.expanduser()) if rubric else "own"
    run = replace(open_run(path), own_apps=load_own_apps(own_app or ()))
    spec = judge_spec(judge, judge_api_base) if judge else None
    if spec is None:
        raise InputError("a rubric is decided by a model. Pass --judge MODEL.")
    with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
        task = bar.add_task("", total=len(run.rows))
        scoring = {"judge": spec, "rubric": chosen}
        reviewed = review_run(
            run, Rescoring(scoring, path, out and out.expanduser(), concurrency, lambda: bar.advance(task))
        )
    console = Console(width=None if sys.stdout.isatty() else 200)
    console.print(criteria_table(reviewed))
    console.print(reviewed)
    if report:
        console.print(plain(f"Report: {write_report([reviewed])}"))
    raise typer.Exit(1 if any(row.passed is None for row in reviewed.rows) else 0)
