"""A run as flat tables, for a spreadsheet or a data frame. docs/reference/exports.md describes them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib import import_module
from types import NoneType, UnionType
from typing import Any, Literal, Protocol, get_args

from pydantic import BaseModel

from are_arena.store.record import RunRecord
from are_arena.store.rows import NodeUse, Row, RowFailure, total_cost
from are_arena.store.source_names import SUITES
from are_core.base.extras import require_extra
from are_core.base.json_text import encodable, json_text
from are_core.errors import InputError, unknown
from are_core.trace.trace import Delegation, ModelCall, ToolCall, Trace, Usage

TableName = Literal["episodes", "nodes", "delegations", "model_calls", "tool_calls"]
_Line = dict[str, object]

_OF_THE_EPISODE = ("scenario_id", "capability", "cluster", "arm", "repeat", "status", "passed", "scripted")
_FROM_TRACES: dict[str, type[BaseModel]] = {"delegations": Delegation, "model_calls": ModelCall, "tool_calls": ToolCall}
# These are, or point to, bulky parts of the trace. `usage` gets columns of its own.
_LEFT_IN_THE_TRACE = {"messages", "toolset", "reply", "raw_reply", "images", "usage"}
_PANDAS_TYPES = {str: "string", int: "Int64", float: "Float64", bool: "boolean"}


class StoredRun(Protocol):
    @property
    def record(self) -> RunRecord: ...
    @property
    def rows(self) -> list[Row]: ...
    @property
    def attempts(self) -> list[Row]: ...
    def trace(self, row: Row) -> Trace: ...


@dataclass(frozen=True)
class FlatTable:
    """Each column's type, and lines that can be read once. Reading them raises `InputError` at a damaged trace."""

    columns: dict[str, type]
    lines: Iterator[_Line]

    def to_pandas(self) -> Any:
        """Use pandas' nullable types, so that an unknown value stays apart from 0 and False."""
        require_extra("pandas", "pandas", "to_pandas")
        pandas, lines = import_module("pandas"), encodable(list(self.lines))
        return pandas.DataFrame(
            {
                name: pandas.array([line.get(name) for line in lines], dtype=_PANDAS_TYPES[kind])
                for name, kind in self.columns.items()
            }
        )


def flat_table(run: StoredRun, name: str) -> FlatTable:
    """Raises `InputError` if there is no table of that name."""
    name = name.strip().lower().replace("-", "_")
    if name not in get_args(TableName):
        raise InputError(unknown("table", name, get_args(TableName)))
    if name == "episodes":
        return FlatTable(_episode_columns(run.record), _episodes(run))
    if name == "nodes":
        own: dict[str, type] = {"node": str, **_columns(NodeUse)}
    else:
        own = {field: kind for field, kind in _columns(_FROM_TRACES[name]).items() if field not in _LEFT_IN_THE_TRACE}
        own |= _columns(Usage) if name == "model_calls" else {}
    keys = {field: _columns(Row)[field] for field in _OF_THE_EPISODE}
    lines = (
        {field: getattr(row, field) for field in keys} | _flattened({field: part.get(field) for field in own}, own)
        for row in run.rows
        for part in _parts(run, row, name)
    )
    return FlatTable(keys | own, lines)


def _parts(run: StoredRun, row: Row, name: str) -> Iterator[dict[str, Any]]:
    if name == "nodes":
        yield from ({"node": node} | use.model_dump() for node, use in (row.nodes or {}).items())
        return
    for part in getattr(run.trace(row), name):
        yield part.model_dump() | (part.usage.model_dump() if isinstance(part, ModelCall) else {})


def _episode_columns(record: RunRecord) -> dict[str, type]:
    own = {name: kind for name, kind in _columns(Row).items() if name != "failure"}
    added = [
        *(f"failure_{name}" for name in RowFailure.model_fields),
        "suite",
        "judge",
        *(f"factor.{name}" for arm in record.arms for name in arm.factors),
    ]
    flags = dict.fromkeys(("failure_injected_fault", "failure_missed_window"), bool)
    return own | {"earlier_cost_usd": float} | dict.fromkeys(added, str) | flags


def _episodes(run: StoredRun) -> Iterator[_Line]:
    rows, columns = {row.episode: row for row in run.rows}, _episode_columns(run.record)
    earlier_costs = defaultdict(list)
    for row in run.attempts:
        earlier_costs[row.episode].append(row.cost_usd)
    for task in run.record.tasks:
        for arm in run.record.arms:
            planned = {
                **task.model_dump(include={"scenario_id", "capability", "cluster"}),
                **{f"factor.{name}": level for name, level in arm.factors.items()},
                "arm": arm.name,
                "agent": arm.agent,
                "model": arm.model.name,
                "scripted": arm.model.is_scripted,
                "status": "missing",
                "suite": SUITES[run.record.sources[task.source].kind],
                "judge": arm.settings.judge.name if arm.settings.judge else "exact",
            }
            for repeat in range(1, task.repeats.get(arm.name, 0) + 1):
                episode = (task.scenario_id, task.capability, arm.name, repeat)
                played = rows[episode].model_dump() if episode in rows else {}
                played |= {f"failure_{name}": value for name, value in (played.pop("failure", None) or {}).items()}
                earlier = {"repeat": repeat, "earlier_cost_usd": total_cost(earlier_costs[episode])}
                yield planned | earlier | _flattened(played, columns)


def _columns(model: type[BaseModel]) -> dict[str, type]:
    return {name: _plain_type(field.annotation) for name, field in model.model_fields.items()}


def _plain_type(annotation: Any) -> type:
    kinds = set(get_args(annotation)) - {NoneType} if isinstance(annotation, UnionType) else {annotation}
    kinds |= {type(literal) for literal in get_args(annotation)}
    return next((kind for kind in (bool, int, float) if kind in kinds), str)


def _flattened(fields: Mapping[str, Any], columns: Mapping[str, type]) -> _Line:
    """Whatever else is in a column of text, such as a list or a tool's number, becomes JSON."""
    return {
        name: json_text(value) if columns[name] is str and not isinstance(value, str | None) else value
        for name, value in fields.items()
    }
