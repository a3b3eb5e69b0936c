"""The plots in which each arm is a point or a curve, with a key below."""

from collections.abc import Mapping, Sequence
from math import dist
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator, PercentFormatter

from are_arena.comparison.result import ArmResult, BudgetCurves, Estimate, Resource
from are_arena.report.canvas import HALF_INCHES, LINE_INCHES, MUTED, SERIES, add_note, label, label_inches, new_axes
from are_arena.report.plots import Names, explain_missing_intervals

RESOURCES: dict[Resource, str] = {
    "cost_usd": "cost",
    "tokens": "tokens",
    "sim_seconds": "simulated time",
    "model_calls": "model calls",
}

_MARKERS = "osD^vPX"
_DASHES: tuple[Any, ...] = ("solid", (0, (4, 1.5)), (0, (1, 1.2)))
_MARKER_POINTS = 6
_GAP_POINTS = 8.5

MOST_SERIES = len(SERIES) * len(_MARKERS)
"""Past this many, two would have the same colour and marker."""


def success_against(
    arms: Sequence[ArmResult], names: Names, resource: Resource, amounts: Mapping[str, float], front: Sequence[str]
) -> Axes:
    """Each arm's pass@1 against its mean use of a resource, with a line through the arms of the Pareto front."""
    rates = {arm.name: rate for arm in arms if arm.name in amounts and (rate := arm.overall.pass_at_1)}
    shown = {position: arm.name for position, arm in enumerate(arms) if arm.name in rates}
    axes = keyed_axes(arms, {position: names[name] for position, name in shown.items()}, has_lines=False)
    _resource_axis(axes, resource, list(amounts.values()), f"Mean {RESOURCES[resource]} for each episode")
    # The first to be drawn keep their true places.
    shown = dict(sorted(shown.items(), key=lambda each: each[1] not in front))
    places = mark_points(axes, [(position, amounts[name], rates[name]) for position, name in shown.items()])
    if front := [name for name in front if name in rates]:
        heights, marked = [rates[name].value for name in front], dict(zip(shown.values(), places, strict=True))
        line: dict[str, Any] = {"drawstyle": "steps-post", "linestyle": _DASHES[1], "linewidth": 1, "zorder": 1}
        axes.plot([amounts[name] for name in front], heights, color=MUTED, **line)
        ring: dict[str, Any] = {"markerfacecolor": "none", "markersize": 12, "clip_on": False}
        axes.plot([marked[name] for name in front], heights, "o", color=MUTED, **ring)
        add_note(axes, "Circled: the Pareto front.")
    explain_intervals(axes, list(rates.values()))
    return axes


def budget(arms: Sequence[ArmResult], names: Names, curves: BudgetCurves) -> Axes:
    """The share of tasks passed within each budget."""
    shown = {position: arm.name for position, arm in enumerate(arms) if arm.name in curves.rates}
    axes = keyed_axes(arms, {position: names[name] for position, name in shown.items()}, has_lines=True)
    _resource_axis(axes, curves.resource, curves.budgets, f"Budget of {RESOURCES[curves.resource]} for each episode")
    for position, name in shown.items():
        axes.plot(curves.budgets, curves.rates[name], drawstyle="steps-post", **line_look(position))
    ends = {position: Estimate(value=curves.rates[name][-1], low=None, high=None) for position, name in shown.items()}
    mark_points(axes, [(position, curves.budgets[-1], end) for position, end in ends.items()])
    return axes


def mark_points(axes: Axes, points: Sequence[tuple[int, float, Estimate]]) -> list[float]:
    """Draw each (series, x, rate) with its interval, beside any point that it would hide. Returns where, along x.

    The axes' limits must be final.
    """
    gap = _GAP_POINTS * axes.figure.dpi / 72
    taken: list[tuple[float, float]] = []
    places = []
    for position, amount, rate in points:
        x, y = axes.transData.transform((amount, rate.value))
        beside = [x + step * gap / 2 for step in range(-4 * len(taken), 4 * len(taken) + 1)]
        beside.sort(key=lambda each: (each != x and not axes.bbox.containsx(each), abs(each - x)))
        free = next(each for each in beside if all(dist((each, y), other) > 0.99 * gap for other in taken))
        taken.append((free, y))
        places.append(place := float(axes.transData.inverted().transform((free, y))[0]))
        look = _look(position)
        if rate.low is not None and rate.high is not None:
            axes.plot([place] * 2, [rate.low, rate.high], color=look["color"], linewidth=1.1, alpha=0.6)
        axes.plot(place, rate.value, **look, markersize=_MARKER_POINTS, zorder=3, clip_on=False)
        if free != x:
            add_note(axes, "A point that would hide another is moved sideways.")
    return places


def explain_intervals(axes: Axes, rates: Sequence[Estimate]) -> None:
    if any(rate.low is not None for rate in rates):
        add_note(axes, "Vertical lines are 95% intervals.")
    explain_missing_intervals(axes, rates)


def line_look(position: int) -> dict[str, Any]:
    return {"color": _look(position)["color"], "linestyle": _DASHES[position % len(_DASHES)], "linewidth": 1.5}


def _look(position: int) -> dict[str, Any]:
    return {"color": SERIES[position % len(SERIES)], "marker": _MARKERS[position % len(_MARKERS)]}


def keyed_axes(arms: Sequence[ArmResult], names: Mapping[int, str], *, has_lines: bool) -> Axes:
    """Return axes that hold the arms' pass@1, with a key below. `names` go by the position that gives their look."""
    names = {position: label(name, 64) for position, name in names.items()}
    width, height = label_inches(list(names.values()))
    columns = max(1, min(int((HALF_INCHES - 0.3) // (width + 0.35)), len(names)))
    key_inches = -(-len(names) // columns) * (height + 0.1 * LINE_INCHES)
    axes = new_axes(HALF_INCHES, 2.5, left=0.7, bottom=0.62 + key_inches)
    dashes: dict[int, Any] = {position: _DASHES[position % len(_DASHES)] if has_lines else "none" for position in names}
    handles = [Line2D([], [], linestyle=dashes[position], **_look(position)) for position in names]
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (-0.12, -0.2), "columnspacing": 1.2}
    # Matplotlib hides a label that starts with an underscore.
    axes.legend(
        handles,
        [f"\u200b{name}" if name[:1] == "_" else name for name in names.values()],
        ncols=columns,
        **place,
    )
    highest = max(each.high or each.value for arm in arms if (each := arm.overall.pass_at_1))
    top = min(max(1.12 * highest, 0.1), 1)
    axes.set(ylim=(-0.02 * top, 1.03 * top), ylabel="pass@1")
    axes.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.spines["left"].set_visible(False)
    axes.grid(axis="y")
    return axes


def _resource_axis(axes: Axes, resource: Resource, amounts: Sequence[float], title: str) -> None:
    if min(amounts) > 0 and max(amounts) > 30 * min(amounts):
        axes.set(xscale="log", xlim=(min(amounts) / 1.3, max(amounts) * 1.3))
        axes.xaxis.set_minor_locator(NullLocator())
        title += " (log scale)"
    else:
        axes.set_xlim(0, 1.08 * max(amounts) or 1)
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=resource in ("tokens", "model_calls")))
    template = {"cost_usd": "${}", "sim_seconds": "{} s"}.get(resource, "{}")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: template.format(_short_number(value))))
    axes.set_xlabel(title)


def _short_number(value: float) -> str:
    if value >= 1e4:
        return f"{value / 1e6:g}M" if value >= 1e6 else f"{value / 1e3:g}k"
    return f"{value:,.8f}".rstrip("0").rstrip(".")
