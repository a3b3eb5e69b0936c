"""One line for each planned episode, as CSV or Parquet."""

import io
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, get_args

from are_arena.comparison.notes import SUITES
from are_arena.comparison.wording import counted
from are_arena.export.destination import Exported, new_file
from are_arena.export.parquet import write_parquet
from are_arena.store.rows import Row, RowFailure, total_cost
from are_arena.store.run import Run
from are_arena.text import write_csv
from are_core.base.json_text import json_text


def export_csv(run: Run, out: Path) -> Exported:
    with new_file(out) as file, io.TextIOWrapper(file, encoding="utf-8", errors="replace", newline="") as text:
        write_csv(text, list(_columns(run)), _lines(run))
    return _exported(run)


def export_parquet(run: Run, out: Path) -> Exported:
    with new_file(out) as file:
        write_parquet(file, _columns(run), list(_lines(run)))
    return _exported(run)


def _exported(run: Run) -> Exported:
    planned = run.record.episode_count
    unscored = planned - sum(row.passed is not None for row in run.rows)
    warning = f"`passed` is empty for {counted(unscored, 'episode')}, unscored or missing. They are not failures."
    return Exported(counted(planned, "episode"), [warning] if unscored else [])


def _columns(run: Run) -> dict[str, type]:
    own = {name: _plain_type(field.annotation) for name, field in Row.model_fields.items() if name != "failure"}
    added = [
        *(f"failure_{name}" for name in RowFailure.model_fields),
        "suite",
        "judge",
        *(f"factor.{name}" for arm in run.record.arms for name in arm.factors),
    ]
    return own | {"earlier_cost_usd": float} | dict.fromkeys(added, str)


def _plain_type(annotation: Any) -> type:
    """Lists and objects become JSON text."""
    kinds = set(get_args(annotation)) - {NoneType} if isinstance(annotation, UnionType) else {annotation}
    kinds |= {type(literal) for literal in get_args(annotation)}
    return next((kind for kind in (bool, int, float) if kind in kinds), str)


def _lines(run: Run) -> Iterator[dict[str, object]]:
    rows = {row.episode: row for row in run.rows}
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
                played = _flattened(rows[episode]) if episode in rows else {}
                yield planned | {"repeat": repeat, "earlier_cost_usd": total_cost(earlier_costs[episode])} | played


def _flattened(row: Row) -> dict[str, object]:
    fields = row.model_dump()
    fields |= {f"failure_{name}": value for name, value in (fields.pop("failure") or {}).items()}
    return {name: json_text(value) if isinstance(value, dict | list) else value for name, value in fields.items()}
