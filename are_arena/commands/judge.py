"""`are judge`."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, get_args

import typer
from rich.console import Console
from rich.progress import Progress

from are_arena.commands.source_options import Levels, OwnApps, SuiteSeed
from are_arena.meta_format.importing import import_traces
from are_arena.planning.own_apps import load_own_apps
from are_arena.planning.sources import SourceOptions
from are_arena.report.writing import write_report
from are_arena.rescoring.judges import judge_spec
from are_arena.rescoring.rescore import Rescoring, rescore
from are_arena.store.run import open_run
from are_arena.store.run_folder import RECORD_FILE
from are_arena.text import plain
from are_core.errors import InputError, unknown
from are_core.trace.verdict import Rules


def command(
    path: Annotated[
        Path, typer.Argument(metavar="DIR", help="A run's folder, or an output folder or trace file of Meta ARE.")
    ],
    judge: Annotated[
        str | None, typer.Option(help="exact, or a model (default: the run's, from its stored answers alone).")
    ] = None,
    judge_api_base: Annotated[str | None, typer.Option(help="The URL of the judge's server.", metavar="URL")] = None,
    rules: Annotated[str | None, typer.Option(help="gaia2 or strict (default: the run's).")] = None,
    scenarios: Annotated[
        list[str] | None, typer.Option(help="The scenarios of Meta ARE's traces. Repeatable.", metavar="SOURCE")
    ] = None,
    suite_seed: SuiteSeed = 0,
    level: Levels = None,
    own_app: OwnApps = None,
    concurrency: Annotated[int, typer.Option(help="Episodes judged at once.", metavar="N", min=1, max=256)] = 4,
    out: Annotated[Path | None, typer.Option(help="The new run's folder (default: beside DIR).", metavar="DIR")] = None,
    report: Annotated[bool, typer.Option(help="Write the HTML report.")] = True,
) -> None:
    """Score saved traces again into a new run folder, and print what flipped. DIR is not changed.

    Exits with 0 if every episode was scored; 1 if some were not; 2 for bad input.
    """
    scoring = _scoring(judge, judge_api_base, rules)
    path, errors = path.expanduser(), Console(stderr=True, soft_wrap=True)
    is_run = (path / RECORD_FILE).is_file()
    if is_run and scenarios:
        raise InputError(f"{path}: a run has its own copies of its scenarios. --scenarios is for Meta ARE's traces.")
    options = SourceOptions(suite_seed=suite_seed, levels=level or (), own_apps=load_own_apps(own_app or ()))
    with tempfile.TemporaryDirectory() as scratch:
        run = open_run(path) if is_run else import_traces(path, scenarios or (), options, Path(scratch))
        run = replace(run, own_apps=options.own_apps)
        if not is_run:
            unjudged = "the exact judge fails all reworded text, which understates a real model. Pass --judge MODEL."
            for warning in [*run.record.warnings, *([] if judge else [unjudged])]:
                errors.print(plain(f"Warning: {warning}", "yellow"))
        with Progress(console=errors, transient=True, disable=not errors.is_terminal) as bar:
            task = bar.add_task("", total=len(run.rows))
            rescored = rescore(
                run, Rescoring(scoring, path, out and out.expanduser(), concurrency, lambda: bar.advance(task))
            )
    console = Console(width=None if sys.stdout.isatty() else 200)
    console.print(rescored)
    if report:
        console.print(plain(f"Report: {write_report([rescored.run])}"))
    raise typer.Exit(1 if any(row.passed is None for row in rescored.run.rows) else 0)


def _scoring(judge: str | None, api_base: str | None, rules: str | None) -> dict[str, Any]:
    if api_base and not judge:
        raise InputError("--judge-api-base needs --judge MODEL beside it.")
    if rules is not None and rules.lower() not in get_args(Rules):
        raise InputError(unknown("rules", rules, get_args(Rules)))
    return ({} if judge is None else {"judge": judge_spec(judge, api_base)}) | (
        {"rules": rules.lower()} if rules else {}
    )
