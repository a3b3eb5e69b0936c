"""Keeping text from scenarios and models as text, in a terminal and in a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import TextIO

from rich.console import Console, RenderableType
from rich.text import Text

_FORMULA_STARTS = ("=", "+", "-", "@")
_CONTROL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
# Where the locale's separator is a semicolon, a spreadsheet starts a new cell after one, or after a line break.
_CELL_STARTS = re.compile(r"(?<=[;\n])")


def write_csv(file: TextIO, columns: Sequence[str], lines: Iterable[Mapping[str, object]]) -> None:
    """Write a heading and the lines. None and absent values are empty."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows([_cell(line.get(column)) for column in columns] for line in lines)


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    return "".join(map(_defused, _CELL_STARTS.split(_CONTROL_CODES.sub(" ", value))))


def _defused(text: str) -> str:
    is_formula = unicodedata.normalize("NFKC", text).lstrip('" \ufeff').lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if is_formula else text


def plain(text: str, style: str = "") -> Text:
    """Show text from a scenario or a model as it is, with no markup and no terminal control codes."""
    return Text("".join(char if char.isprintable() else " " for char in text), style)


def as_printed(renderable: RenderableType) -> str:
    """Return what a terminal without colours would show."""
    console = Console(width=110, color_system=None, force_jupyter=False)
    with console.capture() as captured:
        console.print(renderable)
    return captured.get()
