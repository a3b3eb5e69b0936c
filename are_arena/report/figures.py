"""Which figures a comparison calls for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes

from are_arena.comparison.answer import contenders
from are_arena.comparison.formats import Comparison
from are_arena.comparison.result import ArmResult, Contrast, Resource
from are_arena.comparison.trade_offs import mean_use
from are_arena.report import plots, series_plots, team_plots
from are_arena.report.canvas import add_note, label, plot_style, render
from are_arena.store.arm_names import short_names

_MOST_LEADING_ARMS = 8
_MOST_FOREST_ROWS = 28
_MOST_GRIDS = 6
_MOST_TEAMS = 12

_Plot = tuple[str, str, str, Axes]


@dataclass(frozen=True)
class Figure:
    """A plot, the section of the overview that shows it, and the name of its files. `files` go by suffix."""

    section: str
    name: str
    title: str
    files: dict[str, bytes]

    @property
    def svg(self) -> str:
        return self.files["svg"].decode()


def draw_figures(comparison: Comparison, further_formats: Sequence[str] = ()) -> list[Figure]:
    """Draw every plot for which the comparison has numbers, as SVG and in the further formats."""
    arms = [arm for arm in comparison.arms if arm.overall.pass_at_1]
    figures = []
    with plot_style():
        for section, name, title, axes in _plots(comparison, arms) if arms else ():
            # A saved figure leaves the page, so it carries the warning itself.
            if all(arm.scripted for arm in arms):
                add_note(axes, "Scripted model: a test of the wiring, not a result.")
            figures.append(Figure(section, name, title, render(axes, name, further_formats)))
    return figures


def failure_kinds(arms: Sequence[ArmResult]) -> list[str]:
    """Return the kinds of failure that occurred, the commonest first."""
    kinds = sorted({kind for arm in arms for kind in arm.overall.failures})
    return sorted(kinds, key=lambda kind: -sum(arm.overall.failures.get(kind, 0) for arm in arms))


def _plots(comparison: Comparison, arms: list[ArmResult]) -> Iterator[_Plot]:
    short = short_names([arm.name for arm in comparison.arms])
    is_mixed = not all(arm.scripted for arm in arms)
    names = {arm.name: short(arm.name) + " (scripted)" * (arm.scripted and is_mixed) for arm in comparison.arms}
    is_large = len(arms) > _MOST_LEADING_ARMS
    if is_large:
        # Scripted arms and rubrics' scores are not what the answer is about.
        leading = contenders(arms)[:_MOST_LEADING_ARMS]
        title = f"Pass rate by capability: the leading {len(leading)} of {len(comparison.arms)} arms"
        yield "lead", "leading-arms", title, plots.rates(leading, names, comparison.capabilities)
    axes = plots.rates(arms, names, comparison.capabilities)
    yield "rates" if is_large else "lead", "pass-rates", "Pass rate by arm and capability", axes
    if differences := _differences(comparison, names):
        shown = "" if len(comparison.pairs) <= _MOST_FOREST_ROWS else f": the first {_MOST_FOREST_ROWS} pairs"
        yield "differences", "differences", f"Paired differences{shown}", plots.forest(differences)
    if effects := [each for each in comparison.effects if each.contrast.estimate][:_MOST_FOREST_ROWS]:
        rows = [(label(short(each.label), 56), each.contrast) for each in effects]
        yield "effects", "effects", "The effect of each factor", plots.forest(rows)
    for number, grid in enumerate(comparison.grids[:_MOST_GRIDS], start=1):
        title = f"{grid.row_factor} \N{MULTIPLICATION SIGN} {grid.column_factor}"
        yield "grids", f"grid-{number}", title, plots.heat_map(grid, short)
    yield from _plots_of_use(comparison, arms, names)
    if kinds := failure_kinds(arms):
        yield "failures", "failure-kinds", "Kinds of failure by arm", plots.failure_kinds(arms, names, kinds)
    if sweeps := comparison.ratio_sweeps:
        yield "ratios", "ratio-sweep", "Success by Agent2Agent ratio", team_plots.ratio_curves(arms, sweeps, short)
    if failing := [team for team in comparison.teams if team.failures]:
        title = "Causes of failure by node" + f": the first {_MOST_TEAMS} teams" * (len(failing) > _MOST_TEAMS)
        yield "causes", "failure-causes", title, team_plots.failure_causes(arms, names, failing[:_MOST_TEAMS])


def _plots_of_use(comparison: Comparison, all_arms: list[ArmResult], names: plots.Names) -> Iterator[_Plot]:
    front = comparison.pareto_front
    on_front = front.arms if front else []
    # If there are too many to tell apart, the Pareto front is kept first and then the best.
    arms = sorted(all_arms, key=lambda arm: arm.name not in on_front)[: series_plots.MOST_SERIES]
    arms.sort(key=all_arms.index)

    def caveat(known: int) -> str:
        parts = [f"{len(arms)} of {len(all_arms)} arms"] * (len(arms) < len(all_arms))
        parts += [f"unknown for {len(arms) - known} of the arms"] * (known < len(arms))
        return f" ({'; '.join(parts)})" if parts else ""

    spending: Resource = "cost_usd" if any(arm.overall.mean.cost_usd is not None for arm in arms) else "tokens"
    resources: list[Resource] = [spending, "sim_seconds"]
    for resource in resources:
        amounts = {arm.name: amount for arm in arms if (amount := mean_use(arm, resource)) is not None}
        if len(arms) > 1 and amounts:
            noun, best = series_plots.RESOURCES[resource], on_front if front and front.resource == resource else []
            axes = series_plots.success_against(arms, names, resource, amounts, best)
            yield "use", f"success-{noun.replace(' ', '-')}", f"Success against {noun}{caveat(len(amounts))}", axes
    for curves in comparison.budget_curves:
        if curves.budgets and (known := sum(arm.name in curves.rates for arm in arms)):
            noun, axes = series_plots.RESOURCES[curves.resource], series_plots.budget(arms, names, curves)
            yield "budgets", f"budget-{noun.replace(' ', '-')}", f"Within a budget of {noun}{caveat(known)}", axes


def _differences(comparison: Comparison, names: plots.Names) -> list[tuple[str, Contrast]]:
    """A single pair has room for its capabilities."""
    rows = []
    for pair in comparison.pairs[:_MOST_FOREST_ROWS]:
        first, second = label(names[pair.first], 60), f"\N{MINUS SIGN} {label(names[pair.second], 60)}"
        rows.append((f"{first}{' ' if len(first + second) < 50 else chr(10)}{second}", pair.overall))
        if len(comparison.pairs) == 1 and len(pair.by_capability) > 1:
            rows += pair.by_capability.items()
    return [(name, contrast) for name, contrast in rows if contrast.estimate]
