"""The `are` command. It only parses and prints."""

from importlib import import_module, metadata
from importlib.util import find_spec
from typing import Annotated

import typer
from rich.console import Console

from are_arena.summary import plain
from are_core.errors import InputError

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"are-arena {metadata.version('are-arena')}")
        raise typer.Exit


@app.callback()
def _are(
    _version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Compare agent frameworks on Gaia2-style scenarios, in one simulated world with one verifier."""


for _name in ("run", "compare", "report", "show", "judge", "replay", "export", "review", "check", "list", "serve"):
    if find_spec(f"are_arena.commands.{_name}"):
        app.command(_name)(import_module(f"are_arena.commands.{_name}").command)


def main() -> None:
    """Run the command, turning bad input and a failing disk into one line each."""
    try:
        app(prog_name="are")
    except (InputError, OSError) as error:
        Console(stderr=True).print(plain(f"Error: {error}", "red"), soft_wrap=True)
        raise SystemExit(2 if isinstance(error, InputError) else 1) from None
