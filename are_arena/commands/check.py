"""`are check`."""

from typing import Annotated

import typer
from rich.console import Console

from agent2agent.mermaid import draw
from are_arena.checks.checking import check_sources
from are_arena.commands.source_options import Levels, Limit, OwnApps, SuiteSeed
from are_arena.planning.own_apps import load_own_apps
from are_arena.planning.sources import SourceOptions
from are_arena.text import plain
from are_core.errors import InputError


def command(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="SOURCE", help="Scenario files, folders or suites; topology and experiment files."),
    ] = None,
    own_app: OwnApps = None,
    suite_seed: SuiteSeed = 0,
    level: Levels = None,
    limit: Limit = None,
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Print each topology as a Mermaid flowchart.")] = False,
    judge: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Try this judge model on the shipped pairs (about 250 calls).")
    ] = None,
    judge_api_base: Annotated[str | None, typer.Option(metavar="URL", help="The URL of the judge's server.")] = None,
) -> None:
    """Check scenarios, topologies and experiments, or try a judge. Exits with 2 if any file is bad."""
    if judge is None and (judge_api_base or not sources):
        raise InputError(
            "--judge-api-base needs --judge MODEL." if sources else "give files to check, or --judge MODEL."
        )
    console = Console(stderr=mermaid, soft_wrap=True)
    options = SourceOptions(suite_seed=suite_seed, levels=level or (), own_apps=load_own_apps(own_app or ()))
    is_sound = True
    for finding in check_sources(sources or (), options, limit):
        for warning in finding.warnings:
            console.print(plain(f"Warning: {warning}", "yellow"))
        for error in finding.errors:
            Console(stderr=True, soft_wrap=True).print(plain(f"Error: {error}", "red"))
            is_sound = False
        if not finding.errors:
            console.print(plain(f"OK: {finding.source}: {finding.summary}."))
        if mermaid and finding.topology:
            typer.echo(draw(finding.topology))
    if not is_sound:
        raise typer.Exit(2)
    if judge is not None:
        from are_arena.calibration.trial import try_judge

        trial = try_judge(judge, judge_api_base)
        Console().print(trial)
        raise typer.Exit(1 if trial.total.undecided else 0)
