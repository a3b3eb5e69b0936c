"""The overview's plots of teams."""

from collections import Counter
from collections.abc import Sequence

from matplotlib.axes import Axes

from are_arena.comparison.result import ArmResult, RatioSweep, Teamwork
from are_arena.comparison.team_tables import causes_by_node
from are_arena.report.canvas import PAPER, label, write
from are_arena.report.plots import Names, share_panels
from are_arena.report.series_plots import explain_intervals, keyed_axes, line_look, mark_points
from are_arena.store.arm_names import Shorten


def ratio_curves(arms: Sequence[ArmResult], sweeps: Sequence[RatioSweep], short: Shorten) -> Axes:
    """Pass@1 against the share of apps behind sub-agents. Curves are shifted a little, to part their intervals."""
    rates = {arm.name: arm.overall.pass_at_1 for arm in arms}
    axes = keyed_axes(arms, {at: short(sweep.label) for at, sweep in enumerate(sweeps)}, has_lines=True)
    ratios = sorted({ratio for sweep in sweeps for ratio in sweep.ratios})
    axes.set_xticks(ratios, [f"{ratio:g}" for ratio in ratios])
    axes.set(xlim=(ratios[0] - 0.05, ratios[-1] + 0.05), xlabel="Share of apps behind sub-agents")
    points = []
    for position, sweep in enumerate(sweeps):
        pairs = zip(sweep.ratios, map(rates.get, sweep.arms), strict=True)
        shift = 0.04 * (position - (len(sweeps) - 1) / 2) / len(sweeps)
        curve = {ratio + shift: rate for ratio, rate in pairs if rate}
        axes.plot(list(curve), [rate.value for rate in curve.values()], **line_look(position))
        points += [(position, ratio, rate) for ratio, rate in curve.items()]
    mark_points(axes, points)
    explain_intervals(axes, [rate for _, _, rate in points])
    return axes


def failure_causes(arms: Sequence[ArmResult], names: Names, teams: Sequence[Teamwork]) -> Axes:
    """Under each team's name a row for each node, and a panel for each cause."""
    by_name = {arm.name: arm for arm in arms}
    rows: list[tuple[str, dict[str, float]]] = []
    headings, totals = {}, Counter[str]()
    for team in teams:
        arm = by_name[team.arm]
        headings[len(rows)] = label(names[arm.name], 130)
        rows.append(("", {}))
        for node, causes in causes_by_node(team).items():
            rows.append((label(node), {cause: count / arm.overall.scored for cause, count in causes.items()}))
            totals += causes
    axes = share_panels(
        [name for name, _ in rows], [each for _, each in rows], [name for name, _ in totals.most_common()]
    )
    for row, heading in headings.items():
        axes.axhspan(row - 0.5, row + 0.5, color=PAPER, linewidth=0, zorder=2.5)
        write(axes, heading, (0, row + 0.1), fontweight="bold")
    return axes
