"""The overview's plots. Each draws numbers of a `Comparison`, and computes none."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator, PercentFormatter

from are_arena.comparison import wording
from are_arena.comparison.result import ArmResult, BudgetCurves, Contrast, Estimate, Grid, Resource
from are_arena.report.canvas import (
    ACCENT,
    FAINT,
    INK,
    LINE_INCHES,
    MUTED,
    PAPER,
    RULE,
    SERIES,
    label,
    label_inches,
    new_axes,
    without_folders,
    write,
)

RESOURCES: dict[Resource, str] = {
    "cost_usd": "cost",
    "tokens": "tokens",
    "sim_seconds": "simulated time",
    "model_calls": "model calls",
}

_WIDE, _HALF = 11.4, 5.5
_MARKERS = "osD^vPX"
_DASHES: tuple[Any, ...] = ("solid", (0, (4, 1.5)), (0, (1, 1.2)))
_PANEL_STEP = 1.22


def arm_label(arm: ArmResult, arms: Sequence[ArmResult], width: int = 36) -> str:
    """Name an arm, and mark it if it is scripted among real ones. If all are, the figure's footnote says so."""
    name = without_folders([each.name for each in arms])[arms.index(arm)]
    return label(name + (" (scripted)" if arm.scripted and not all(each.scripted for each in arms) else ""), width)


def rates(arms: Sequence[ArmResult], capabilities: Sequence[str]) -> Axes:
    """A row for each arm and a panel for each capability. The panels share one axes, which is far quicker to draw."""
    panels = ["overall", *capabilities] if len(capabilities) > 1 else list(capabilities)
    axes = _rows([arm_label(arm, arms) for arm in arms], row_inches=0.44, top=0.35)
    for position, panel in enumerate(panels):
        left, colour = position * _PANEL_STEP, INK if position else ACCENT
        write(axes, label(panel), (left + 0.5, -0.5), shift=(0, 12), ha="center")
        tracks = [row + 0.14 for row in range(len(arms))]
        axes.hlines(tracks, left, left + 1, color=RULE, linewidth=0.8, zorder=0)
        axes.vlines(left, -0.3, len(arms) - 0.6, color=FAINT, linewidth=0.8, zorder=0)
        measures = [arm.by_capability.get(panel) if position else arm.overall for arm in arms]
        estimates = {row: each.pass_at_1 for row, each in enumerate(measures) if each and each.pass_at_1}
        _intervals(axes, {row + 0.14: each for row, each in estimates.items()}, colour, offset=left)
        for row, estimate in estimates.items():
            middle = left + min(max(estimate.value, 0.015 * len(panels)), 1 - 0.01 * len(panels))
            axes.text(middle, row - 0.06, f"{estimate.value:.0%}", ha="center", fontsize=8.5, color=colour)
    ticks = {"0": 0.0, "50": 0.5, "100": 1.0}
    places = [position * _PANEL_STEP + tick for position in range(len(panels)) for tick in ticks.values()]
    axes.set_xticks(places, list(ticks) * len(panels), fontsize=8)
    axes.set_xlim(-0.1, (len(panels) - 1) * _PANEL_STEP + 1.05)
    axes.set_xlabel("pass@1 (%), with its 95% interval")
    axes.spines["bottom"].set_visible(False)
    return axes


def forest(contrasts: Sequence[tuple[str, Contrast]]) -> Axes:
    """Differences with their intervals. Those that support a conclusion are filled and in colour."""
    axes = _rows([name for name, _ in contrasts], row_inches=0.3, right=3.6)
    axes.axvline(0, color=MUTED, linewidth=0.9)
    estimates = {row: contrast.estimate for row, (_, contrast) in enumerate(contrasts) if contrast.estimate}
    decided = {row for row in estimates if contrasts[row][1].conclusion in ("higher", "lower")}
    _intervals(axes, {row: each for row, each in estimates.items() if row in decided}, ACCENT)
    _intervals(axes, {row: each for row, each in estimates.items() if row not in decided}, MUTED, is_hollow=True)
    for row, estimate in estimates.items():
        beside: dict[str, Any] = {"xycoords": axes.get_yaxis_transform(), "color": INK if row in decided else MUTED}
        write(axes, wording.points(estimate), (1, row), shift=(14, 0), **beside)
        write(axes, wording.conclusion(contrasts[row][1]), (1, row), shift=(125, 0), **beside)
    ends = [0, *(end or 0 for each in estimates.values() for end in (each.value, each.low, each.high))]
    margin = max(0.08 * (max(ends) - min(ends)), 0.02)
    axes.set_xlim(min(ends) - margin, max(ends) + margin)
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(
        lambda value, _: f"{100 * value:+g}".replace("-", "\N{MINUS SIGN}") if round(value, 6) else "0"
    )
    axes.set_xlabel("Difference in pass@1 (points), with its 95% interval")
    axes.grid(axis="x")
    return axes


def success_against(
    arms: Sequence[ArmResult], resource: Resource, amounts: Mapping[str, float], front: Sequence[str] = ()
) -> Axes:
    """Each arm's pass@1 against its mean use of a resource, with a line through the arms of the Pareto front."""
    axes = _keyed(arms, set(amounts), has_lines=False)
    for position, arm in enumerate(arms):
        if arm.name in amounts and (estimate := arm.overall.pass_at_1):
            look = _look(position)
            if estimate.low is not None and estimate.high is not None:
                axes.plot([amounts[arm.name]] * 2, [estimate.low, estimate.high], color=look["color"], linewidth=1.1)
            axes.plot(amounts[arm.name], estimate.value, **look, markersize=6, clip_on=False)
    if heights := {arm.name: each.value for arm in arms if arm.name in front and (each := arm.overall.pass_at_1)}:
        steps = [amounts[name] for name in front], [heights[name] for name in front]
        axes.plot(*steps, drawstyle="steps-post", color=MUTED, linestyle=_DASHES[1], linewidth=1, zorder=1)
        axes.plot(*steps, "o", color=MUTED, markerfacecolor="none", markersize=12, clip_on=False)
        axes.set_title("Circled: the Pareto front", loc="right", y=0.02, pad=4, fontsize=8.5, color=MUTED)
    _resource_axis(axes, resource, list(amounts.values()), f"Mean {RESOURCES[resource]} for each episode")
    return axes


def budget(arms: Sequence[ArmResult], curves: BudgetCurves) -> Axes:
    """The share of tasks passed within each budget."""
    axes = _keyed(arms, set(curves.rates), has_lines=True)
    for position, arm in enumerate(arms):
        if arm.name in curves.rates:
            look: dict[str, Any] = line_look(position) | {"markevery": [-1]}
            axes.plot(curves.budgets, curves.rates[arm.name], drawstyle="steps-post", linewidth=1.5, **look)
    _resource_axis(axes, curves.resource, curves.budgets, f"Budget of {RESOURCES[curves.resource]} for each episode")
    return axes


def heat_map(grid: Grid) -> Axes:
    """Pass@1 for each pairing of two factors' levels."""
    columns = [label(name, max(8, 44 // len(grid.columns))) for name in without_folders(grid.columns)]
    rows = [label(name, 24) for name in without_folders(grid.rows)]
    names_width, names_height = label_inches(rows)[0], label_inches(columns)[1]
    left, bottom = names_width + 0.2, names_height + 0.6
    axes = new_axes(max(_HALF, left + 1.1 * len(columns)), 0.85 * len(rows), left=left, bottom=bottom)
    for row, cells in enumerate(grid.cells):
        for column, cell in enumerate(cells):
            value = cell.pass_at_1.value if cell.pass_at_1 else None
            shade = "#eeeeee" if value is None else colormaps["Blues"](0.05 + 0.9 * value)
            axes.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, facecolor=shade, edgecolor=PAPER, linewidth=3))
            # These two are not themed, as the shades are not.
            ink: dict[str, Any] = {"ha": "center", "color": "#fefefe" if (value or 0) > 0.62 else "#111111"}
            headline, _, interval = wording.rate(cell.pass_at_1).partition(" ")
            details = [interval, "" if cell.cost_usd is None else f"{wording.money(cell.cost_usd)} each"]
            axes.text(column, row - 0.06, headline, fontsize=13, fontweight="bold", **ink)
            write(axes, "\n".join(filter(None, details)), (column, row + 0.17), fontsize=8, **ink)
    _name_rows(axes, rows)
    for column, name in enumerate(columns):
        write(axes, name, (column, len(rows) - 0.5), shift=(0, -4 - 36 * names_height), ha="center")
    axes.set(xticks=[], xlim=(-0.5, len(columns) - 0.5))
    axes.set_xlabel(label(grid.column_factor, 60), labelpad=10 + 72 * names_height)
    axes.set_ylabel(label(grid.row_factor, 60), labelpad=72 * names_width - 6)
    axes.spines[:].set_visible(False)
    return axes


def failure_kinds(arms: Sequence[ArmResult], kinds: Sequence[str]) -> Axes:
    """A row for each arm, and a panel for each kind of failure."""
    shares = [{kind: count / arm.overall.scored for kind, count in arm.overall.failures.items()} for arm in arms]
    return share_panels([arm_label(arm, arms) for arm in arms], shares, kinds)


def share_panels(names: list[str], shares: Sequence[Mapping[str, float]], kinds: Sequence[str]) -> Axes:
    """Shares of scored episodes by row, in a panel for each kind, so that no kind is told apart by colour."""
    headings = [label(kind.replace("_", " "), 36 if len(kinds) < 5 else 12) for kind in kinds]
    heading_inches = label_inches(headings)[1]
    axes = _rows(names, row_inches=0.3, top=0.18 + heading_inches)
    scale = (0.62 if len(kinds) < 6 else 0.4) / max(share for each in shares for share in each.values())
    for row, each in enumerate(shares):
        for kind, share in each.items():
            left = kinds.index(kind)
            axes.add_patch(Rectangle((left, row - 0.28), share * scale, 0.56, facecolor=SERIES[5], linewidth=0))
            axes.text(left + share * scale + 0.02, row, f"{share:.1%}", va="center", fontsize=8.5)
    for position, heading in enumerate(headings):
        write(axes, heading, (position, -0.5), shift=(0, 4 + 36 * heading_inches))
    axes.vlines(range(len(kinds)), -0.5, len(names) - 0.5, color=FAINT, linewidth=0.8)
    axes.set(xlim=(-0.02, len(kinds)), xticks=[], xlabel="Share of the arm's scored episodes")
    axes.spines["bottom"].set_visible(False)
    return axes


def _rows(labels: list[str], *, row_inches: float, top: float = 0.1, right: float = 0.2) -> Axes:
    width, height = label_inches(labels)
    inches = len(labels) * max(row_inches, height + 0.08)
    axes = new_axes(_WIDE, inches, left=width, bottom=0.68, top=top, right=right)
    _name_rows(axes, labels)
    axes.spines["left"].set_visible(False)
    return axes


def _name_rows(axes: Axes, labels: list[str]) -> None:
    axes.set(yticks=[], ylim=(len(labels) - 0.5, -0.5))
    for row, name in enumerate(labels):
        write(axes, name, (0, row), shift=(-8, 0), xycoords=axes.get_yaxis_transform(), ha="right")


def _intervals(
    axes: Axes, estimates: Mapping[Any, Estimate], colour: str, *, offset: float = 0, is_hollow: bool = False
) -> None:
    spans = [(row, each.low, each.high) for row, each in estimates.items()]
    ends = [(row, offset + low, offset + high) for row, low, high in spans if low is not None and high is not None]
    if ends:
        axes.hlines(*zip(*ends, strict=True), color=colour, linewidth=5, alpha=0.35)
    values, face = [offset + each.value for each in estimates.values()], PAPER if is_hollow else colour
    axes.plot(values, list(estimates), "o", color=colour, markerfacecolor=face, markersize=4.5)


def _look(position: int) -> dict[str, Any]:
    return {"color": SERIES[position % len(SERIES)], "marker": _MARKERS[position % len(_MARKERS)]}


def line_look(position: int) -> dict[str, Any]:
    return _look(position) | {"linestyle": _DASHES[position % len(_DASHES)]}


def _keyed(arms: Sequence[ArmResult], shown: set[str], *, has_lines: bool) -> Axes:
    """An arm looks the same in every plot."""
    names = {position: arm_label(arm, arms, 68) for position, arm in enumerate(arms) if arm.name in shown}
    return keyed_axes(arms, names, has_lines=has_lines)


def keyed_axes(arms: Sequence[ArmResult], names: Mapping[int, str], *, has_lines: bool) -> Axes:
    """Return axes that hold the arms' pass@1, with a key below. `names` go by the position that gives their look."""
    width, height = label_inches(list(names.values()))
    columns = max(1, min(int((_HALF - 0.3) // (width + 0.45)), len(names)))
    key_inches = -(-len(names) // columns) * (height + 0.2 * LINE_INCHES)
    axes = new_axes(_HALF, 2.5, left=0.7, bottom=0.78 + key_inches)
    dashes: dict[int, Any] = {position: _DASHES[position % len(_DASHES)] if has_lines else "none" for position in names}
    handles = [Line2D([], [], linestyle=dashes[position], **_look(position)) for position in names]
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (-0.12, -0.2), "columnspacing": 1.2}
    # Matplotlib hides a label that starts with an underscore.
    axes.legend(
        handles,
        [f"\u200b{name}" if name[:1] == "_" else name for name in names.values()],
        ncols=columns,
        fontsize=9,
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
        axes.set_xscale("log")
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
