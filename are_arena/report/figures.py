"""Which figures a comparison calls for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes

from are_arena.comparison.formats import Comparison
from are_arena.comparison.result import ArmResult, Contrast, Resource
from are_arena.comparison.trade_offs import mean_use
from are_arena.report import plots, team_plots
from are_arena.report.canvas import label, plot_style, to_file, to_svg, with_footnote, without_folders

_MOST_FOREST_ROWS = 28
_MOST_GRIDS = 6
_MOST_TEAMS = 12


@dataclass(frozen=True)
class Figure:
    """A plot, the section of the overview that shows it, and the name of its files. `files` go by suffix."""

    section: str
    name: str
    title: str
    svg: str
    files: dict[str, bytes]


def draw_figures(comparison: Comparison, further_formats: Sequence[str] = ()) -> list[Figure]:
    """Draw every plot for which the comparison has numbers, as SVG and in the further formats."""
    arms = [arm for arm in comparison.arms if arm.overall.pass_at_1]
    # A saved figure leaves the page, so it carries the warning itself.
    footnote = "Scripted model: a test of the wiring, not a result." if all(arm.scripted for arm in arms) else ""
    figures = []
    with plot_style():
        for section, name, title, axes in _plots(comparison, arms) if arms else ():
            drawn = with_footnote(axes, footnote)
            svg = to_svg(drawn, name)
            files = {"svg": svg.encode()} | {suffix: to_file(drawn, suffix) for suffix in further_formats}
            figures.append(Figure(section, name, title, svg, files))
    return figures


def failure_kinds(arms: Sequence[ArmResult]) -> list[str]:
    """Return the kinds of failure that occurred, the commonest first."""
    kinds = sorted({kind for arm in arms for kind in arm.overall.failures})
    return sorted(kinds, key=lambda kind: -sum(arm.overall.failures.get(kind, 0) for arm in arms))


def _plots(comparison: Comparison, arms: list[ArmResult]) -> Iterator[tuple[str, str, str, Axes]]:
    yield "rates", "pass-rates", "Pass rate by arm and capability", plots.rates(arms, comparison.capabilities)
    if differences := _differences(comparison):
        shown = "" if len(comparison.pairs) <= _MOST_FOREST_ROWS else f": the first {_MOST_FOREST_ROWS} pairs"
        yield "differences", "differences", f"Paired differences{shown}", plots.forest(differences)
    if effects := [each for each in comparison.effects if each.contrast.estimate][:_MOST_FOREST_ROWS]:
        names = without_folders([each.label for each in effects])
        rows = [(label(name, 56), each.contrast) for name, each in zip(names, effects, strict=True)]
        yield "effects", "effects", "The effect of each factor", plots.forest(rows)
    for number, grid in enumerate(comparison.grids[:_MOST_GRIDS], start=1):
        title = f"{grid.row_factor} \N{MULTIPLICATION SIGN} {grid.column_factor}"
        yield "grids", f"grid-{number}", title, plots.heat_map(grid)
    spending: Resource = "cost_usd" if any(arm.overall.mean.cost_usd is not None for arm in arms) else "tokens"
    resources: list[Resource] = [spending, "sim_seconds"]
    for resource in resources:
        amounts = {arm.name: amount for arm in arms if (amount := mean_use(arm, resource)) is not None}
        if len(arms) > 1 and amounts:
            noun = plots.RESOURCES[resource]
            title = f"Success against {noun}{_left_out(len(arms) - len(amounts))}"
            best = front.arms if (front := comparison.pareto_front) and front.resource == resource else []
            axes = plots.success_against(arms, resource, amounts, best)
            yield "use", f"success-{noun.replace(' ', '-')}", title, axes
    for curves in comparison.budget_curves:
        if curves.budgets and (known := sum(arm.name in curves.rates for arm in arms)):
            noun = plots.RESOURCES[curves.resource]
            title = f"Within a budget of {noun}{_left_out(len(arms) - known)}"
            yield "budgets", f"budget-{noun.replace(' ', '-')}", title, plots.budget(arms, curves)
    if kinds := failure_kinds(arms):
        yield "failures", "failure-kinds", "Kinds of failure by arm", plots.failure_kinds(arms, kinds)
    if sweeps := comparison.ratio_sweeps:
        yield "ratios", "ratio-sweep", "Success by Agent2Agent ratio", team_plots.ratio_curves(arms, sweeps)
    if failing := [team for team in comparison.teams if team.failures]:
        title = "Causes of failure by node" + f": the first {_MOST_TEAMS} teams" * (len(failing) > _MOST_TEAMS)
        yield "causes", "failure-causes", title, team_plots.failure_causes(arms, failing[:_MOST_TEAMS])


def _differences(comparison: Comparison) -> list[tuple[str, Contrast]]:
    """A single pair has room for its capabilities."""
    names = {arm.name: plots.arm_label(arm, comparison.arms, 56) for arm in comparison.arms}
    rows = []
    for pair in comparison.pairs[:_MOST_FOREST_ROWS]:
        first, second = names[pair.first], f"\N{MINUS SIGN} {names[pair.second]}"
        rows.append((f"{first}{' ' if len(first + second) < 50 else chr(10)}{second}", pair.overall))
        if len(comparison.pairs) == 1 and len(pair.by_capability) > 1:
            rows += pair.by_capability.items()
    return [(name, contrast) for name, contrast in rows if contrast.estimate]


def _left_out(arms: int) -> str:
    return f" (unknown for {arms} of the arms)" if arms else ""
