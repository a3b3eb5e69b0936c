"""Printing a command's result."""

import sys

from rich.console import Console, RenderableType

_NARROWEST = 80


def print_tables(tables: RenderableType) -> None:
    Console(width=max(Console().width, _NARROWEST)).print(tables, crop=False)


def print_utf8(text: str) -> None:
    """These go to files, whose encoding should not depend on the console's."""
    sys.stdout.buffer.write(text.encode())
    sys.stdout.buffer.flush()
