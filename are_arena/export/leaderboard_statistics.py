"""Gaia2's own statistics, by its definitions: rates are percentages, and errors are over the repeats' means."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean, stdev
from typing import Any

from are_arena.store.rows import Row

_CONDITIONS = {"agent2agent": "mini_a2a", "noise": "mini_noise"}


@dataclass(frozen=True)
class Group:
    """A capability, under the names that the leaderboard has for it."""

    capability: str

    @property
    def phase(self) -> str:
        return self.capability if self.capability in _CONDITIONS else "standard"

    @property
    def config(self) -> str:
        return "mini" if self.capability in _CONDITIONS else self.capability

    @property
    def key(self) -> str:
        return f"mini_{self.phase}" if self.capability in _CONDITIONS else self.capability

    @property
    def uploaded_config(self) -> str:
        return _CONDITIONS.get(self.capability, self.capability)


def statistics_of(groups: Mapping[Group, Sequence[Row]]) -> dict[str, Any]:
    """Return the `statistics` part of the stats file. A rate with no scored episode is None."""

    def macro(rows: Sequence[Row]) -> float:
        return fmean(map(_micro, _grouped(rows, lambda row: row.capability)))

    everything = [row for rows in groups.values() for row in rows]
    return {
        "per_capability": {
            group.key: {"capability": group.key} | _shared(rows) | _rate("success_rate", rows, _micro)
            for group, rows in groups.items()
        },
        "global": _shared(everything)
        | _rate("macro_success_rate", everything, macro)
        | _rate("micro_success_rate", everything, _micro)
        | {"job_duration": None},
    }


def counts_of(rows: Sequence[Row]) -> dict[str, int]:
    return {
        "total_runs": len(rows),
        "validated_runs": sum(row.passed is not None for row in rows),
        "success_runs": sum(row.passed is True for row in rows),
        "failed_runs": sum(row.passed is False for row in rows),
        "exception_runs": sum(row.passed is None for row in rows),
        "no_validation_runs": 0,
    }


def _shared(rows: Sequence[Row]) -> dict[str, Any]:
    tasks = [
        [row.passed for row in repeats if row.passed is not None]
        for repeats in _grouped(rows, lambda row: (row.scenario_id, row.capability))
    ]
    any_passed, all_passed = sum(map(any, tasks)), sum(all(each) for each in tasks if each)
    durations = [row.wall_seconds for row in rows if row.wall_seconds is not None]
    return counts_of(rows) | {
        "pass_at_k": any_passed,
        "pass_at_k_percent": 100 * any_passed / len(tasks),
        "pass_k": all_passed,
        "pass_k_percent": 100 * all_passed / len(tasks),
        "total_scenarios": len(tasks),
        "avg_run_duration": fmean(durations) if durations else None,
        "avg_run_duration_std": _deviation(durations),
    }


def _rate(name: str, rows: Sequence[Row], rate_of: Callable[[Sequence[Row]], float]) -> dict[str, float | None]:
    scored = [row for row in rows if row.passed is not None]
    if not scored:
        return dict.fromkeys((name, f"{name}_std", f"{name}_sem"))
    by_repeat = list(map(rate_of, _grouped(scored, lambda row: row.repeat)))
    deviation = _deviation(by_repeat)
    return {name: rate_of(scored), f"{name}_std": deviation, f"{name}_sem": deviation / sqrt(len(by_repeat))}


def _micro(scored: Sequence[Row]) -> float:
    return 100 * sum(row.passed is True for row in scored) / len(scored)


def _deviation(values: Sequence[float]) -> float:
    return stdev(values) if len(values) > 1 else 0.0


def _grouped(rows: Sequence[Row], key: Callable[[Row], object]) -> Iterable[list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups.values()
