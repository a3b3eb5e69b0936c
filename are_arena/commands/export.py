"""`are export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from are_arena.amounts import counted
from are_arena.export.destination import Exported
from are_arena.store.run import open_run
from are_arena.text import plain
from are_core.errors import InputError


class Format(StrEnum):
    LEADERBOARD = "leaderboard"
    CSV = "csv"
    PARQUET = "parquet"
    JUNIT = "junit"
    CHAT = "chat"
    SCENARIOS = "scenarios"


def command(
    source: Annotated[str, typer.Argument(metavar="DIR", help="A run's folder; for scenarios, any source of them.")],
    output: Annotated[Format, typer.Option("--format", case_sensitive=False, help="What to write.")],
    out: Annotated[Path, typer.Option(help="A new file; for leaderboard and scenarios, a folder.")],
    arm: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Export only this arm. Repeatable.")] = None,
    table: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="For csv and parquet: episodes (the default), nodes, delegations, model_calls or tool_calls.",
        ),
    ] = None,
    include_failed: Annotated[
        bool, typer.Option("--include-failed", help="For chat: add the failed episodes, with a reward of 0.")
    ] = False,
    suite_seed: Annotated[int | None, typer.Option(help="For scenarios: the built-in suite's seed.")] = None,
    level: Annotated[int | None, typer.Option(min=1, max=5, help="For scenarios: the composed suite's level.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="For scenarios: only the first N.")] = None,
) -> None:
    """Write a run as a Gaia2 submission, a table, test results or training data, or write scenarios as files."""
    is_of_scenarios = output is Format.SCENARIOS
    misplaced = {
        "--arm": bool(arm) and is_of_scenarios,
        "--table": table is not None and output not in (Format.CSV, Format.PARQUET),
        "--include-failed": include_failed and output is not Format.CHAT,
        "--level": level is not None and not is_of_scenarios,
        "--suite-seed": suite_seed is not None and not is_of_scenarios,
        "--limit": limit is not None and not is_of_scenarios,
    }
    if flag := next((flag for flag, is_misplaced in misplaced.items() if is_misplaced), None):
        raise InputError(f"{flag} has no effect with --format {output}. Leave it out.")
    out = out.expanduser()
    if is_of_scenarios:
        exported = _export_scenarios(source, out, suite_seed or 0, level, limit)
    else:
        exported = _export_run(source, output, out, arm or [], table or "episodes", include_failed)
    for warning in exported.warnings:
        Console(stderr=True, soft_wrap=True).print(plain(f"Warning: {warning}", "yellow"))
    Console(soft_wrap=True).print(plain(f"Wrote {exported.content} to {out}."))


def _export_run(folder: str, output: Format, out: Path, arms: list[str], table: str, include_failed: bool) -> Exported:
    from are_arena.export import chat, flat, junit, leaderboard, selection

    run = selection.selected(open_run(folder), arms)
    if output is Format.CHAT:
        return chat.export_chat(run, out, include_failed=include_failed)
    if output is Format.LEADERBOARD:
        return leaderboard.export_leaderboard(run, out)
    if output is Format.JUNIT:
        return junit.export_junit(run, out)
    return flat.export_table(run, table, out, as_parquet=output is Format.PARQUET)


def _export_scenarios(source: str, out: Path, suite_seed: int, level: int | None, limit: int | None) -> Exported:
    from are_arena.export.scenario_export import export_scenarios

    exported = export_scenarios(source, out, suite_seed=suite_seed, level=level, limit=limit)
    return Exported(counted(len(exported.paths), "scenario"), exported.notes)
