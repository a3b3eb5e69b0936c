"""`are replay`."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from are_arena.commands.source_options import OwnApps
from are_arena.planning.own_apps import load_own_apps
from are_arena.replay.replaying import choose_rows, replay
from are_arena.store.run import open_run
from are_arena.text import plain
from are_core.episode.briefing import PROMPT_VERSION

_DIVERGENCES_SHOWN = 10


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder. Nothing in it is changed.")],
    arm: Annotated[list[str] | None, typer.Option(help="Only this arm. Repeatable.")] = None,
    scenario: Annotated[list[str] | None, typer.Option(help="Only this scenario. Repeatable.", metavar="ID")] = None,
    repeat: Annotated[list[int] | None, typer.Option(help="Only this repeat. Repeatable.", metavar="N")] = None,
    run_code: Annotated[
        bool, typer.Option("--run-code", help="Run the agent files, commands and generated code that DIR names.")
    ] = False,
    wall_limit: Annotated[
        int, typer.Option(help="Real seconds for each episode.", metavar="SECONDS", min=1, max=1_000_000)
    ] = 120,
    own_app: OwnApps = None,
) -> None:
    """Play a run again from its recorded replies, with no model or key, and show where it first differs.

    Exits with 0 if all is identical; 1 if an episode diverges; 2 for bad input; 3 if some cannot be replayed.
    """
    run = replace(open_run(folder), own_apps=load_own_apps(own_app or ()))
    rows = choose_rows(run, arm or (), scenario or (), repeat or ())
    errors, console = Console(stderr=True), Console(soft_wrap=True)
    replaying = replay(run, rows, may_run_code=run_code, wall_seconds=wall_limit)
    replays = list(track(replaying, "", len(rows), console=errors, transient=True, disable=not errors.is_terminal))

    diverged = [(each.row, each.divergence) for each in replays if each.divergence]
    for row, divergence in diverged[:_DIVERGENCES_SHOWN]:
        console.print(plain(f"Diverged: {row.arm}, {row.scenario_id}, repeat {row.repeat} ({row.trace})", "bold"))
        console.print(plain(f"  at {divergence.where}"))
        console.print(plain(f"  - recorded: {divergence.recorded}", "red"))
        console.print(plain(f"  + replayed: {divergence.replayed}", "green"))
    if len(diverged) > _DIVERGENCES_SHOWN:
        console.print(f"And {len(diverged) - _DIVERGENCES_SHOWN} more. Choose some with --arm, --scenario or --repeat.")
    obstacles = Counter((each.row.arm, each.obstacle) for each in replays if each.obstacle)
    for (name, obstacle), count in obstacles.items():
        console.print(plain(f"Not replayed: {count} of {name}: {obstacle}", "yellow"))
    for version, count in Counter(each.prompt_version for each in replays).items():
        if version not in (None, PROMPT_VERSION):
            console.print(
                f"{count} had prompt version {version}, and this release has version {PROMPT_VERSION}. "
                "What their agents did is compared, and what they were told is not."
            )
    identical = [each for each in replays if not each.divergence and not each.obstacle]
    if partial := sum(each.is_partial for each in identical):
        console.print(f"{partial} had been ended by the wall limit or an outside fault, and are compared up to there.")
    console.print(plain(f"{len(identical)} identical, {len(diverged)} diverged, {obstacles.total()} not replayed."))
    raise typer.Exit(1 if diverged else 3 if obstacles else 0)
