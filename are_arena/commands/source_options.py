"""The options of the commands that read sources without running them."""

from pathlib import Path
from typing import Annotated, Any

import typer

from are_arena.planning.options import OPTIONS


def _as_in_run(name: str, **limits: Any) -> Any:
    option = OPTIONS[name]
    return typer.Option(option.spelling, help=option.help, metavar=option.flag.metavar, show_default=False, **limits)


OwnApps = Annotated[list[Path] | None, _as_in_run("own_app")]
SuiteSeed = Annotated[int, _as_in_run("suite_seed")]
Levels = Annotated[list[int] | None, _as_in_run("level", min=1, max=5)]
Limit = Annotated[int | None, _as_in_run("limit", min=1, max=10**9)]
