"""`are list`."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

from are_arena.checks.listing import Row, agent_rows, scenario_rows, subset_rows, tool_rows
from are_arena.commands.source_options import Levels, Limit, OwnApps, SuiteSeed
from are_arena.planning.own_apps import load_own_apps
from are_arena.planning.sources import SourceOptions, open_source
from are_arena.text import plain
from are_core.apps import GAIA2_APPS
from are_core.base.json_text import json_text
from are_core.errors import InputError, shorten, unknown

_OVERVIEW = "Also: `are list SOURCE` for its scenarios, `are list tools [APP]` and `are list agents`."


def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="WHAT", help="`scenarios SOURCE...` (or just SOURCE), `tools APP...`, `agents` or `suites`."
        ),
    ] = None,
    own_app: OwnApps = None,
    suite_seed: SuiteSeed = 0,
    level: Levels = None,
    limit: Limit = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a line, with nothing cut.")] = False,
) -> None:
    """List the scenarios of a source, the tools, the agents or the suites."""
    what, *names = words or ["suites"]
    if what.lower() not in ("scenarios", "tools", "agents", "suites"):
        what, names = "scenarios", [what, *names]
    what, own_apps = what.lower(), load_own_apps(own_app or ())
    rows: Iterator[Row]
    if what == "scenarios":
        options = SourceOptions(suite_seed=suite_seed, levels=level or (), own_apps=own_apps)
        documents = (each for name in names or ["builtin:smoke"] for each in open_source(name, options).documents())
        rows = scenario_rows(islice(documents, limit))
    elif what == "tools":
        apps = GAIA2_APPS | {kind.__name__: kind for kind in own_apps}
        rows = tool_rows({app: apps[app] for app in [_app_named(name, apps) for name in names] or apps})
    elif names:
        raise InputError(f"`are list {what}` takes no more words, got {shorten(names[0])!r}.")
    else:
        rows = agent_rows() if what == "agents" else subset_rows()

    if as_json:
        for row in rows:
            typer.echo(json_text(row))
    elif what == "tools":
        _print_tools(rows)
    else:
        _print_table(list(rows))
        if not words:
            typer.echo(_OVERVIEW)


def _app_named(typed: str, apps: Iterable[str]) -> str:
    for app in apps:
        if app.lower() == typed.lower():
            return app
    raise InputError(unknown("app", typed, apps))


def _print_tools(rows: Iterable[Row]) -> None:
    console = Console(soft_wrap=True)
    for row in rows:
        checks = [f"{key.replace('_', ' ')}: {', '.join(row[key])}" for key in ("checked", "free_text") if row[key]]
        console.print(plain(row["tool"], "bold") + plain(row["signature"]))
        console.print(plain(f"    [{'; '.join([row['kind'], *checks])}] {row['description']}".rstrip(), "dim"))


def _print_table(rows: list[Row]) -> None:
    if not rows:
        raise InputError("the sources hold no scenarios.")
    console = Console()
    if not console.is_terminal:
        console.width = 200
    keys = [key for key in rows[0] if any(row[key] is not None for row in rows)]
    table = Table(box=None, pad_edge=False)
    for key in keys:
        table.add_column(key.replace("_", " ").capitalize(), overflow="fold", no_wrap=key == keys[0])
    for row in rows:
        table.add_row(*(plain(_cell(row[key], 60 if key == "request" else 500)) for key in keys))
    console.print(table)


def _cell(value: object, length: int) -> str:
    return (
        ("yes" if value else "no") if isinstance(value, bool) else shorten("" if value is None else str(value), length)
    )
