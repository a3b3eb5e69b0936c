"""The tables of a comparison that has teams. docs/team-study.md explains them."""

from collections import Counter
from collections.abc import Mapping

from are_arena.amounts import UNKNOWN, money
from are_arena.comparison import wording
from are_arena.comparison.result import Findings, Teamwork
from are_arena.comparison.text_table import TextTable
from are_arena.comparison.wording import amount, percent
from are_arena.store.arm_names import short_names

_Labels = Mapping[str, str]

_MOST_NODES = 4


def team_tables(comparison: Findings, labels: _Labels, *, brief: bool = False) -> list[TextTable]:
    """Return none if no arm is a team, and with `brief` only the gains."""
    if not comparison.teams:
        return []
    details = (_costs, _front, _sweeps, _causes)
    tables = [make(comparison, labels) for make in (_gains, *(() if brief else details))]
    return [table for table in tables if table.rows]


def causes_by_node(team: Teamwork) -> dict[str, Counter[str]]:
    """Count causes for the nodes at which most failures began, and for the rest together."""
    totals = Counter(each.node for each in team.failures if each.node for _ in range(each.count))
    named = [node for node, _ in totals.most_common(None if len(totals) <= _MOST_NODES else _MOST_NODES - 1)]
    rest, nobody = f"{len(totals) - len(named)} other nodes", "no single node"
    counts: dict[str, Counter[str]] = {node: Counter() for node in (*named, rest, nobody)}
    for each in team.failures:
        counts[nobody if each.node is None else each.node if each.node in named else rest][each.cause] += each.count
    return {node: causes for node, causes in counts.items() if causes}


def _gains(comparison: Findings, labels: _Labels) -> TextTable:
    rows = [
        [
            labels[team.arm],
            labels[team.single],
            wording.points(team.gain.estimate),
            wording.p_value(team.gain.p_holm),
            wording.conclusion(team.gain),
        ]
        for team in comparison.teams
        if team.gain and team.single
    ]
    columns = ["team", "single agent", "gain [95%]", "p (Holm)", "conclusion"]
    return TextTable("Teams against a single agent", columns, rows, prose=(0, 1, 4))


def _costs(comparison: Findings, labels: _Labels) -> TextTable:
    rows = [
        [
            labels[team.arm],
            UNKNOWN if team.overhead is None else f"{team.overhead:+.0%}",
            percent(team.efficiency),
            UNKNOWN if team.passes_per_million_tokens is None else f"{team.passes_per_million_tokens:,.2f}",
            UNKNOWN
            if team.coordination_tokens is None
            else f"{team.coordination_tokens:,.0f} ({team.coordination_share or 0:.0%})",
            amount(team.repeated_reads),
        ]
        for team in comparison.teams
    ]
    columns = ["arm", "overhead", "efficiency", "passes/M tokens", "coordination tokens", "repeated reads"]
    return TextTable("What working together costs", columns, rows)


def _front(comparison: Findings, labels: _Labels) -> TextTable:
    front, rates = comparison.pareto_front, _rates(comparison)
    if front is None:
        return TextTable("", [], [])
    noun, write = ("cost", money) if front.resource == "cost_usd" else ("tokens", amount)
    rows = [
        [labels[arm], write(used), rates[arm], "yes" if arm in front.arms else ""]
        for arm, used in front.amounts.items()
    ]
    return TextTable(f"Success against {noun}", ["arm", noun, "pass@1 [95%]", "Pareto front"], rows)


def _sweeps(comparison: Findings, labels: _Labels) -> TextTable:
    rates, short = _rates(comparison), short_names(list(labels))
    rows = [
        ["" if at else short(sweep.label), labels[arm], f"{ratio:g}", rates[arm]]
        for sweep in comparison.ratio_sweeps
        for at, (ratio, arm) in enumerate(zip(sweep.ratios, sweep.arms, strict=True))
    ]
    columns = ["with", "arm", "ratio", "pass@1 [95%]"]
    return TextTable("Success by the share of apps behind sub-agents", columns, rows, prose=(0, 1))


def _causes(comparison: Findings, labels: _Labels) -> TextTable:
    rows = [
        ["" if at else labels[team.arm], node, wording.counts(dict(causes.most_common())).replace("_", " ")]
        for team in comparison.teams
        for at, (node, causes) in enumerate(causes_by_node(team).items())
    ]
    return TextTable("Causes of failure by node", ["team", "node", "episodes"], rows, prose=(0, 1, 2))


def _rates(comparison: Findings) -> dict[str, str]:
    return {arm.name: wording.rate(arm.overall.pass_at_1) for arm in comparison.arms}
