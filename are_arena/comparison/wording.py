"""How a comparison's numbers are written, the same in every table, sentence and page."""

from collections.abc import Mapping, Sequence

from are_arena.amounts import UNKNOWN
from are_arena.comparison.result import Contrast, Estimate, Obstacle, RequestOverlap

DIFFICULTY = {
    "level": "level",
    "hops": "hops",
    "writes": "writes",
    "apps": "apps",
    "reading_tokens": "tokens to read",
    "parallel_share": "parallel share",
}
NO_INTERVAL = "A value without an interval rests on one cluster of tasks, and an interval needs at least two."
OVERLAP_COLUMNS = ("throughout", "until replies differed")

_OBSTACLES: dict[Obstacle, str] = {
    "scripted": "scripted",
    "biased_sample": "biased sample",
    "undeclared": "settings differ",
    "clock": "clocks differ",
    "limits": "limits differ",
    "unscored": "unscored episodes",
    "few_clusters": "few clusters",
}


def percent(share: float | None) -> str:
    return UNKNOWN if share is None else f"{share:.1%}"


def rate(estimate: Estimate | None) -> str:
    """Write `41.7% [35.0, 48.6]`."""
    return UNKNOWN if estimate is None else percent(estimate.value) + _interval(estimate, "{:.1f}")


def points(estimate: Estimate | None) -> str:
    """Write a difference in percentage points, as `+6.2 [-0.4, +12.9]`."""
    return UNKNOWN if estimate is None else f"{100 * estimate.value:+.1f}" + _interval(estimate, "{:+.1f}")


def p_value(value: float | None) -> str:
    return UNKNOWN if value is None else "<0.001" if value < 0.001 else f"{value:.3f}"


def conclusion(contrast: Contrast) -> str:
    """Write the conclusion, with the first obstacle to one."""
    return contrast.conclusion + (f": {first_obstacle(contrast)}" if contrast.obstacles else "")


def first_obstacle(contrast: Contrast) -> str:
    return _OBSTACLES[contrast.obstacles[0]]


def overlap_shares(overlap: RequestOverlap) -> list[str]:
    """Write the shares for `OVERLAP_COLUMNS`. The second includes the first."""
    counts = (overlap.identical, overlap.identical + overlap.identical_until_replies_differed)
    return [percent(count / overlap.episodes) for count in counts]


def amount(value: float | None) -> str:
    return UNKNOWN if value is None else f"{value:,.0f}" if value >= 100 else f"{value:.1f}"


def counts(by_name: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {name}" for name, count in by_name.items()) or "0"


def listed(names: Sequence[str], most: int = 4) -> str:
    """Write `a, b and c`, or the first few of many."""
    shown = list(names) if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _interval(estimate: Estimate, template: str) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f" [{template.format(100 * estimate.low)}, {template.format(100 * estimate.high)}]"
