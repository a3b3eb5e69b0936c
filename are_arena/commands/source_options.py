"""The options of the commands that read sources without running them."""

from pathlib import Path
from typing import Annotated

import typer

OwnApps = Annotated[
    list[Path] | None,
    typer.Option("--own-app", metavar="FILE.py", help="A file with app classes of your own, which is run."),
]
SuiteSeed = Annotated[int, typer.Option(metavar="N", help="The seed of the built-in suite.")]
Limit = Annotated[int | None, typer.Option(metavar="N", min=1, max=10**9, help="Take only the first N scenarios.")]
