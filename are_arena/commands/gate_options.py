"""The flag that `are run` and `are compare` share for gating a build."""

from contextlib import suppress
from typing import Annotated

import typer

from are_core.errors import InputError, shorten

FailUnder = Annotated[
    str | None,
    typer.Option(
        "--fail-under",
        metavar="RATE",
        help="Exit with 4 if an arm's pass@1 is under this, such as 0.8 or 80%.",
        rich_help_panel="Gating a build",
    ),
]


def least_rate(text: str | None) -> float | None:
    """Raises `InputError`. A bare 80 is refused, since a bare 1 could then mean 1% or 100%."""
    if text is None:
        return None
    with suppress(ValueError):
        rate = float(text.strip().removesuffix("%")) / (100 if text.strip().endswith("%") else 1)
        if 0 <= rate <= 1:
            return round(rate, 12)
    raise InputError(
        f"--fail-under: expected a rate from 0 to 1 or a percentage, such as 0.8 or 80%, got {shorten(text)!r}."
    )
