"""The `are` command. It only parses and prints."""

import ast
import io
import sys
from importlib import import_module, metadata
from importlib.resources import files
from typing import Annotated

import typer
from rich.console import Console

from are_arena.execution.memory import importing_for_good, tune_own_process
from are_arena.text import plain
from are_core.base.json_text import encodable
from are_core.errors import InputError


def _print_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"are-arena {metadata.version('are-arena')}")
        raise typer.Exit


def _are(
    _version: Annotated[
        bool, typer.Option("--version", help="Show the version and exit.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Compare agent frameworks on Gaia2-style scenarios, in one simulated world with one verifier."""


_COMMANDS = (
    "run",
    "profile",
    "compare",
    "report",
    "show",
    "judge",
    "replay",
    "fork",
    "export",
    "review",
    "check",
    "list",
    "serve",
)


def build_app(command: str | None = None) -> typer.Typer:
    """Return the command line. If it is known which command is wanted, the others are not imported."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_are)
    for name in [command] if command in _COMMANDS else _COMMANDS:
        if command in ("--help", "--version"):
            app.command(name, help=_help_of(name))(lambda: None)
        else:
            app.command(name)(import_module(f"are_arena.commands.{name}").command)
    return app


def _help_of(command: str) -> str | None:
    """Read a command's docstring from its source. Importing them all to list them would take a second."""
    source = ast.parse((files("are_arena.commands") / f"{command}.py").read_bytes())
    functions = {each.name: each for each in source.body if isinstance(each, ast.FunctionDef)}
    return ast.get_docstring(functions["command"])


def main() -> None:
    """Run the command, turning bad input and a failing disk into one line each."""
    tune_own_process()
    # httpx loads a command line of its own, with click and pygments, unless that import fails.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    # A terminal or pipe that lacks a character must not cost a finished run its summary.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        _require_decoded(sys.argv[1:])
        with importing_for_good():
            app = build_app(*sys.argv[1:2])
        app(prog_name="are")
    except (InputError, OSError) as error:
        Console(stderr=True).print(plain(f"Error: {error}", "red"), soft_wrap=True)
        raise SystemExit(2 if isinstance(error, InputError) else 1) from None


def _require_decoded(arguments: list[str]) -> None:
    """Bytes that the locale cannot decode reach Python as surrogates, which no file of a run can hold."""
    for argument in arguments:
        if encodable(argument) != argument:
            raise InputError(
                f"the argument {encodable(argument)!r} is not {sys.getfilesystemencoding()} text. "
                "Set PYTHONUTF8=1, and name files in UTF-8."
            )
