"""The plots with a row for each arm, pair or level. Each draws numbers of a `Comparison`, and computes none."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from are_arena.amounts import money
from are_arena.comparison import wording
from are_arena.comparison.result import ArmResult, Contrast, Estimate, Grid
from are_arena.report.canvas import (
    ACCENT,
    FAINT,
    HALF_INCHES,
    INK,
    MUTED,
    PAPER,
    RULE,
    SERIES,
    WIDE_INCHES,
    add_note,
    label,
    label_inches,
    new_axes,
    write,
)
from are_arena.store.arm_names import Shorten

Names = Mapping[str, str]
"""What the figures call each arm, by its full name."""

_PANEL_STEP = 1.22


def explain_missing_intervals(axes: Axes, estimates: Iterable[Estimate | None]) -> None:
    if any(each and each.low is None for each in estimates):
        add_note(axes, wording.NO_INTERVAL)


def rates(arms: Sequence[ArmResult], names: Names, capabilities: Sequence[str]) -> Axes:
    """A row for each arm and a panel for each capability. The panels share one axes, which is far quicker to draw."""
    panels = ["overall", *capabilities] if len(capabilities) > 1 else list(capabilities)
    labels = [label(names[arm.name], 48) for arm in arms]
    axes = _rows(labels, least_inches=1.05 * len(panels), row_inches=0.44, top=0.35)
    for position, panel in enumerate(panels):
        left, colour = position * _PANEL_STEP, INK if position else ACCENT
        write(axes, label(panel), (left + 0.5, -0.5), shift=(0, 12), ha="center")
        tracks = [row + 0.14 for row in range(len(arms))]
        axes.hlines(tracks, left, left + 1, color=RULE, linewidth=0.8, zorder=0)
        axes.vlines(left, -0.3, len(arms) - 0.6, color=FAINT, linewidth=0.8, zorder=0)
        measures = [arm.by_capability.get(panel) if position else arm.overall for arm in arms]
        estimates = {row: each.pass_at_1 for row, each in enumerate(measures) if each and each.pass_at_1}
        _intervals(axes, {row + 0.14: each for row, each in estimates.items()}, colour, offset=left)
        for row in sorted(set(range(len(arms))) - set(estimates)):
            axes.text(left + 0.5, row - 0.06, "no score", ha="center", fontsize=8, color=MUTED)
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
    axes = _rows([name for name, _ in contrasts], least_inches=3.5, row_inches=0.3, right=3.8)
    axes.axvline(0, color=MUTED, linewidth=0.9)
    estimates = {row: contrast.estimate for row, (_, contrast) in enumerate(contrasts) if contrast.estimate}
    decided = {row for row in estimates if contrasts[row][1].conclusion in ("higher", "lower")}
    _intervals(axes, {row: each for row, each in estimates.items() if row in decided}, ACCENT)
    _intervals(axes, {row: each for row, each in estimates.items() if row not in decided}, MUTED, is_hollow=True)
    for row, estimate in estimates.items():
        beside: dict[str, Any] = {"xycoords": axes.get_yaxis_transform(), "color": INK if row in decided else MUTED}
        write(axes, wording.points(estimate), (1, row), shift=(14, 0), **beside)
        write(axes, wording.conclusion(contrasts[row][1]), (1, row), shift=(136, 0), **beside)
    ends = [0, *(end or 0 for each in estimates.values() for end in (each.value, each.low, each.high))]
    margin = max(0.08 * (max(ends) - min(ends)), 0.02)
    axes.set_xlim(min(ends) - margin, max(ends) + margin)
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(
        lambda value, _: f"{100 * value:+g}".replace("-", "\N{MINUS SIGN}") if round(value, 6) else "0"
    )
    axes.set_xlabel("Difference in pass@1 (points), with its 95% interval")
    axes.grid(axis="x")
    if len(estimates) > 1:
        add_note(axes, "A conclusion allows for the number of comparisons, and an interval does not.")
    return axes


def heat_map(grid: Grid, short: Shorten) -> Axes:
    """Pass@1 for each pairing of two factors' levels."""
    columns = [label(short(name), max(14, 44 // len(grid.columns))) for name in grid.columns]
    rows = [label(short(name), 24) for name in grid.rows]
    names_width, names_height = label_inches(rows)[0], label_inches(columns)[1]
    left, bottom = names_width + 0.3, names_height + 0.4
    width = max(HALF_INCHES, left + 0.2 + max(1.1, label_inches(columns)[0]) * len(columns))
    axes = new_axes(width, 0.85 * len(rows), left=left, bottom=bottom)
    for row, cells in enumerate(grid.cells):
        for column, cell in enumerate(cells):
            value = cell.pass_at_1.value if cell.pass_at_1 else None
            shade = "#eeeeee" if value is None else colormaps["Blues"](0.05 + 0.9 * value)
            axes.add_patch(Rectangle((column - 0.5, row - 0.5), 1, 1, facecolor=shade, edgecolor=PAPER, linewidth=3))
            # These two are not themed, as the shades are not.
            ink: dict[str, Any] = {"ha": "center", "color": "#fefefe" if (value or 0) > 0.62 else "#111111"}
            headline, _, interval = wording.rate(cell.pass_at_1).partition(" ")
            details = [interval, "" if cell.cost_usd is None else f"{money(cell.cost_usd)} each"]
            axes.text(column, row - 0.06, headline, fontsize=13, fontweight="bold", **ink)
            write(axes, "\n".join(filter(None, details)), (column, row + 0.17), fontsize=8, **ink)
    _name_rows(axes, rows)
    for column, name in enumerate(columns):
        write(axes, name, (column, len(rows) - 0.5), shift=(0, -4 - 36 * names_height), ha="center")
    axes.set(xticks=[], xlim=(-0.5, len(columns) - 0.5))
    axes.set_xlabel(label(grid.column_factor, 60), labelpad=10 + 72 * names_height)
    axes.set_ylabel(label(grid.row_factor, 60), labelpad=72 * names_width + 2)
    axes.spines[:].set_visible(False)
    explain_missing_intervals(axes, (cell.pass_at_1 for cells in grid.cells for cell in cells))
    return axes


def failure_kinds(arms: Sequence[ArmResult], names: Names, kinds: Sequence[str]) -> Axes:
    """A row for each arm, and a panel for each kind of failure."""
    shares = [{kind: count / arm.overall.scored for kind, count in arm.overall.failures.items()} for arm in arms]
    return share_panels([label(names[arm.name], 48) for arm in arms], shares, kinds)


def share_panels(names: list[str], shares: Sequence[Mapping[str, float]], kinds: Sequence[str]) -> Axes:
    """Shares of scored episodes by row, in a panel for each kind, so that no kind is told apart by colour."""
    headings = [label(kind.replace("_", " "), 24 if len(kinds) < 5 else 12) for kind in kinds]
    heading_width, heading_inches = label_inches(headings)
    axes = _rows(names, least_inches=max(heading_width, 1) * len(kinds), row_inches=0.3, top=0.18 + heading_inches)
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


def _rows(labels: list[str], *, least_inches: float, row_inches: float, top: float = 0.1, right: float = 0.2) -> Axes:
    """Return axes with a named row for each label. Long labels widen the figure, leaving the plot `least_inches`."""
    width, height = label_inches(labels)
    inches = len(labels) * max(row_inches, height + 0.08)
    axes = new_axes(
        max(WIDE_INCHES, width + least_inches + right), inches, left=width, bottom=0.48, top=top, right=right
    )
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
    explain_missing_intervals(axes, estimates.values())
