"""A table of text, which the terminal, Markdown and the report each draw in their own way."""

from collections.abc import Sequence
from dataclasses import dataclass

_WIDTH = 80


@dataclass(frozen=True)
class TextTable:
    """The columns that `prose` lists hold words, and the others figures. A row may start with `tables.INDENT`."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    prose: Sequence[int] = (0,)

    @property
    def fits(self) -> bool:
        return sum(max(map(len, column)) + 2 for column in zip(self.columns, *self.rows, strict=True)) <= _WIDTH
