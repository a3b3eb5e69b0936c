"""The world as tables, read through tools."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple, Self

from are_core.base.json_text import json_text
from scenarios.composed.world.readers import READERS, Call, Period, Row
from scenarios.suite.phone import name_of

_ALWAYS = Period(date(2000, 1, 1), date(2100, 1, 1))
_CHARACTERS_PER_TOKEN = 3
_SEARCHABLE = ("event", "plan", "claim")
"""Their apps can find the records of a person or a place without showing the others."""


class Query(NamedTuple):
    """Some rows of a table. `scope` is what that table is divided by, such as a tag, a group or a district."""

    table: str
    scope: str = ""
    period: Period | None = None


class Patch(NamedTuple):
    """A change that someone has announced to the row with this label: new values, or None if it no longer counts."""

    table: str
    label: str
    person: str
    values: Mapping[str, int] | None

    def is_about(self, row: Row) -> bool:
        return bool(row["label"] == self.label and self.person in row.get("person", [self.person]))


@dataclass
class Reading:
    """What had to be looked at.

    Attributes:
        sizes: The characters of each record, by id.
        calls: One entry for each read call, as far as that can be told without playing.
    """

    sizes: dict[str, int] = field(default_factory=dict)
    calls: set[object] = field(default_factory=set)

    def __or__(self, other: "Reading") -> "Reading":
        return Reading(self.sizes | other.sizes, self.calls | other.calls)

    @property
    def tokens(self) -> int:
        return sum(self.sizes.values()) // _CHARACTERS_PER_TOKEN


class Tables:
    """Nothing is read twice, since no task changes what it goes on to read.

    Args:
        is_shared: Read whole tables rather than periods, because many tasks will query them.
    """

    def __init__(self, call: Call, *, is_shared: bool = False) -> None:
        self._call = call
        self._is_shared = is_shared
        self._results: dict[object, Any] = {}
        self._rows: dict[Query, list[Row]] = {}
        self._indexes: dict[tuple[Query, str], dict[Any, list[int]]] = {}
        self._contacts: dict[str, Row] = {}
        self._patches: tuple[Patch, ...] = ()
        self._reading: Reading | None = None

    def patched(self, patches: Iterable[Patch]) -> Self:
        """Return a view in which announced changes hold. Of two to one row, the later does."""
        view = copy(self)
        view._patches = tuple({each[:3]: each for each in patches}.values())
        return view

    def noting(self, reading: Reading) -> Self:
        """Return a view that adds what it is asked for to `reading`."""
        view = copy(self)
        view._reading = reading
        return view

    def rows(self, query: Query) -> list[Row]:
        return self._noted(query, self._all(query))

    def linked(self, query: Query, key: str, values: set[Any]) -> list[Row]:
        """Return the rows that belong to any of these people, days or places."""
        if query.table == "receipt" and key == "day" and not self._is_shared:
            # Each takes a call to open, and its name gives its day.
            return [row for day in sorted(values) for row in self.rows(query._replace(period=Period(day, day)))]
        (rows, span), index = self._source(query), self._index(query, key)
        positions = sorted({position for value in values for position in index.get(value, ())})
        if self._reading is not None and key != "day" and query.table not in _SEARCHABLE:
            self._noted(query, self._all(query))
        within = positions[bisect_left(positions, span.start) : bisect_left(positions, span.stop)]
        return self._noted(query, [rows[position] for position in within])

    def present(self, query: Query, key: str, values: Iterable[Any]) -> set[Any]:
        """Return those of these people, days or places that have a row, and perhaps others that have."""
        if self._patches or self._reading is not None:
            return {value for row in self.linked(query, key, set(values)) for value in row[key]}
        # Drawing asks this very often.
        span, index = self._source(query)[1], self._index(query, key)
        return {
            value
            for value, positions in index.items()
            if bisect_left(positions, span.start) < bisect_left(positions, span.stop)
        }

    def as_announced(self, table: str, rows: list[Row]) -> list[Row]:
        for patch in (each for each in self._patches if each.table == table):
            rows = [
                {**row, **(patch.values or {})} if is_about else row
                for row in rows
                if not (is_about := patch.is_about(row)) or patch.values
            ]
        return rows

    def read(self, tool: str, **arguments: Any) -> Any:
        if self._reading is not None:
            self._reading.calls.add((tool, *arguments.items()))
        return self._remembered(tool, **arguments)

    def contact(self, name: str) -> Row:
        if name not in self._contacts:
            [found] = (each for each in self._call("Contacts__search_contacts", query=name) if name_of(each) == name)
            self._contacts[name] = found | {"size": len(json_text(found))}
        if self._reading is not None:
            self._reading.sizes[name] = self._contacts[name]["size"]
            self._reading.calls.add(name)
        return self._contacts[name]

    def user_id(self, app: str, name: str) -> str:
        return str(self.read(f"{app}__get_user_id", user_name=name))

    def group(self, app: str, title: str) -> str:
        [conversation_id] = self.read(f"{app}__search", query=title)
        return str(conversation_id)

    def _all(self, query: Query) -> list[Row]:
        rows, span = self._source(query)
        return rows[span]

    def _source(self, query: Query) -> tuple[list[Row], slice]:
        """Return the rows that are read for a query, in order of their days, and those of them that it asks for."""
        if (whole := self._as_read(query)) not in self._rows:
            found = READERS[query.table](self._remembered, query.scope, whole.period or _ALWAYS)
            self._rows[whole] = sorted(found, key=_day)
        rows, period = self._rows[whole], query.period
        if period is None:
            return rows, slice(0, len(rows))
        return rows, slice(bisect_left(rows, (period.first,), key=_day), bisect_right(rows, (period.last,), key=_day))

    def _index(self, query: Query, key: str) -> dict[Any, list[int]]:
        """Return where each person, day or place is in the rows that are read for a query."""
        if (whole := self._as_read(query), key) not in self._indexes:
            index: dict[Any, list[int]] = {}
            for position, row in enumerate(self._source(query)[0]):
                for value in row[key]:
                    index.setdefault(value, []).append(position)
            self._indexes[whole, key] = index
        return self._indexes[whole, key]

    def _as_read(self, query: Query) -> Query:
        return Query(query.table, query.scope) if self._is_shared else query

    def _noted(self, query: Query, rows: list[Row]) -> list[Row]:
        if self._reading is not None:
            self._reading.sizes |= {query.table: 0} | {row["id"]: row["size"] for row in rows}
            self._reading.calls |= {query, query[:2], *(row["via"] for row in rows if "via" in row)}
        return self.as_announced(query.table, rows)

    def _remembered(self, tool: str, **arguments: Any) -> Any:
        key = (tool, *arguments.items())
        if key not in self._results:
            self._results[key] = self._call(tool, **arguments)
        return self._results[key]


def _day(row: Row) -> Any:
    return row.get("day", ())
