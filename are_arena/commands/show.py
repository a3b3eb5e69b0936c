"""`are show`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from are_arena.report.episode_files import Oracles
from are_arena.store.run import open_run
from are_arena.text import plain


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder.")],
    scenario: Annotated[
        str | None,
        typer.Argument(metavar="[SCENARIO]", help="A scenario's id or part of it, a trace's path, or a report's link."),
    ] = None,
    arm: Annotated[str | None, typer.Option(help="An arm's name, or part of it.")] = None,
    capability: Annotated[str | None, typer.Option(help="Such as time or noise.")] = None,
    repeat: Annotated[int | None, typer.Option(help="Counted from 1.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Show whole values, model calls and background events.")] = False,
) -> None:
    """Print an episode: its steps, tasks, expected actions and why it failed. Of several, the first failure."""
    from are_arena.report.choosing import choose_episodes
    from are_arena.report.terminal import EpisodeText

    run = open_run(folder)
    row, *others = choose_episodes(run, scenario, arm=arm, capability=capability, repeat=repeat)
    oracles, console = Oracles(run), Console()
    trace = oracles.explained(row, run.trace(row))
    console.print(EpisodeText(row, trace, oracles.beside(row, trace), is_full=full))
    if others:
        advice = f"This is one of {len(others) + 1:,} episodes that fit. Choose with SCENARIO, --arm and --repeat."
        console.print("", plain(advice, "dim"), sep="\n")
