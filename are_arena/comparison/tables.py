"""A comparison as tables of text, for the terminal and for Markdown."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from string import ascii_uppercase
from typing import TypeVar

from are_arena.amounts import UNKNOWN, money
from are_arena.comparison import wording
from are_arena.comparison.result import ArmResult, BudgetCurves, Contrast, Findings, Grid, Measures, RequestOverlap
from are_arena.comparison.team_tables import team_tables
from are_arena.comparison.text_table import TextTable as TextTable
from are_arena.comparison.wording import amount, percent
from are_arena.store.arm_names import Shorten, short_names
from are_core.errors import shorten

_Part = TypeVar("_Part")
_Labels = Mapping[str, str]

INDENT = "  "
_BUDGETS_SHOWN = 4
_MOST_CLUSTERS_SHOWN = 12
_MOST_ARMS_BY_CLUSTER = 10
# What the widest table needs beside an arm's name.
_WIDTH_OF_FIGURES = 68
_LEAST_ROOM_FOR_A_NAME = 20
_MOST_PAIRS_BY_CAPABILITY = 6
_RESOURCES = {"cost_usd": "cost", "tokens": "tokens", "model_calls": "model calls", "sim_seconds": "simulated seconds"}
_CONTRAST_COLUMNS = ("points [95%]", "tasks", "p (Holm)", "conclusion")


_NOTHING = TextTable("", [], [])


def tables_of(comparison: Findings, *, brief: bool = False, width: float = math.inf) -> list[TextTable]:
    """Lay out everything, or with `brief` only the overall figures. Empty tables are left out."""
    arms = comparison.arms
    short = short_names([arm.name for arm in arms])
    labels, key = _labels(arms, short, max(width - _WIDTH_OF_FIGURES, _LEAST_ROOM_FOR_A_NAME))
    is_split = not brief and len(comparison.capabilities) > 1
    pairs_are_split = is_split and len(comparison.pairs) <= _MOST_PAIRS_BY_CAPABILITY
    measures = [
        (arm, *part) for arm in arms for part in _parts(labels[arm.name], arm.overall, arm.by_capability, is_split)
    ]
    pairs = [
        part
        for pair in comparison.pairs
        for part in _parts(
            f"{labels[pair.first]} - {labels[pair.second]}", pair.overall, pair.by_capability, pairs_are_split
        )
    ]
    tables = [
        key,
        _scores(comparison.suite, measures),
        _use(measures),
        _spending(arms, labels),
        _contrasts("Paired differences in pass@1", "arms", pairs),
        _requests(comparison.requests, labels),
        *(() if brief else [_first_differences(comparison.requests, labels)]),
        _contrasts("Factor effects", "effect", [(short(each.label), each.contrast) for each in comparison.effects]),
        *(_grid(grid, short) for grid in comparison.grids),
        _by_difficulty(comparison, labels, brief=brief),
        *(
            ()
            if brief
            else [*_budgets(comparison.budget_curves, labels), _clusters(arms, labels), _endings(arms, labels)]
        ),
        *team_tables(comparison, labels, brief=brief),
        _differences(comparison, labels),
    ]
    return [table for table in tables if table.rows]


def provenance(comparison: Findings) -> Iterator[str]:
    """Yield a line for each run: what it played, with which judge and versions."""
    for index, run in enumerate(comparison.runs):
        judges = dict.fromkeys(arm.judge for arm in comparison.arms if arm.run == index)
        versions = ", ".join(f"{name} {version}" for name, version in run.versions.items() if version)
        sources = wording.listed(run.sources)
        yield f"{run.folder}: {sources}; judge {', '.join(judges)}; started {run.wall_started_at}; {versions}."


def commands(comparison: Findings) -> list[str]:
    return [*(run.command for run in comparison.runs if run.command), comparison.command]


def _labels(arms: Sequence[ArmResult], short: Shorten, room: float) -> tuple[_Labels, TextTable]:
    """Return what the tables call each arm, and a table of the full names. Letters stand in where names do not fit."""
    is_mixed = not all(arm.scripted for arm in arms)
    marks = {arm.name: " (scripted)" * (arm.scripted and is_mixed) for arm in arms}
    labels = {name: short(name) + mark for name, mark in marks.items()}
    if any(len(label) > room for label in labels.values()):
        letters = ("".join(each) for length in count(1) for each in product(ascii_uppercase, repeat=length))
        labels = {name: letter + mark for (name, mark), letter in zip(marks.items(), letters, strict=False)}
    elif all(short(name) == name for name in marks):
        return labels, _NOTHING
    return labels, TextTable("Arms", ["arm", "name"], [[label, name] for name, label in labels.items()], prose=(0, 1))


def _parts(name: str, overall: _Part, by_capability: Mapping[str, _Part], is_split: bool) -> list[tuple[str, _Part]]:
    return [(name, overall), *((INDENT + capability, each) for capability, each in by_capability.items() if is_split)]


def _scores(suite: str, measures: Sequence[tuple[ArmResult, str, Measures]]) -> TextTable:
    # The largest k that every arm with repeats has, so that a column means one thing.
    k = min((arm.overall.repeated[-1].k for arm, _, _ in measures if arm.overall.repeated), default=None)

    def repeated(each: Measures) -> list[str]:
        at_k = next((one for one in each.repeated if one.k == k), None)
        return [percent(at_k.pass_at_k), percent(at_k.pass_hat_k)] if at_k else [UNKNOWN] * 2 if k else []

    return TextTable(
        f"Scores on {suite}" + " (scripted model)" * all(arm.scripted for arm, _, _ in measures),
        [
            "arm",
            "pass@1 [95%]",
            *([f"pass@{k}", f"pass^{k}"] if k else []),
            "matched",
            "scored",
            "limit hits",
            "by judge",
        ],
        [
            [
                label,
                wording.rate(each.pass_at_1),
                *repeated(each),
                percent(each.matched_share),
                f"{each.scored}/{each.planned}",
                str(sum(each.limit_hits.values())),
                str(each.judged),
            ]
            for _, label, each in measures
        ],
    )


def _use(measures: Sequence[tuple[ArmResult, str, Measures]]) -> TextTable:
    return TextTable(
        "Mean for each scored episode, and cost for each pass",
        ["arm", "model calls", "tokens in", "tokens out", "cost", "cost/pass", "sim. sec.", "real sec."],
        [
            [
                label,
                amount(each.mean.model_calls),
                _tokens(arm, each.mean.input_tokens),
                _tokens(arm, each.mean.output_tokens),
                money(each.mean.cost_usd),
                money(each.spent.per_pass_usd, is_complete=each.spent.is_complete),
                amount(each.mean.sim_seconds),
                amount(each.mean.wall_seconds),
            ]
            for arm, label, each in measures
        ],
    )


def _tokens(arm: ArmResult, tokens: float | None) -> str:
    return UNKNOWN if tokens is None else f"{'~' if arm.tokens_estimated else ''}{tokens:,.0f}"


def _spending(arms: Sequence[ArmResult], labels: _Labels) -> TextTable:
    return TextTable(
        "Spent on all attempts",
        ["arm", "tokens", "cost", "judge's cost", "retried", "unscored"],
        [
            [
                labels[arm.name],
                _tokens(arm, arm.overall.spent.tokens),
                money(arm.overall.spent.cost_usd, is_complete=arm.overall.spent.is_complete),
                money(arm.overall.spent.judge_cost_usd),
                str(arm.overall.retried),
                wording.counts(arm.overall.unscored),
            ]
            for arm in arms
        ],
        prose=(0, 5),
    )


def _contrasts(title: str, first: str, contrasts: Sequence[tuple[str, Contrast]]) -> TextTable:
    rows = [
        [name, wording.points(each.estimate), str(each.tasks), wording.p_value(each.p_holm), wording.conclusion(each)]
        for name, each in contrasts
    ]
    return TextTable(title, [first, *_CONTRAST_COLUMNS], rows, prose=(0, 4))


def _requests(overlaps: Sequence[RequestOverlap], labels: _Labels) -> TextTable:
    rows = [
        [f"{labels[each.first]} - {labels[each.second]}", str(each.episodes), *wording.overlap_shares(each)]
        for each in overlaps
    ]
    return TextTable("Episodes with identical requests", ["arms", "episodes", *wording.OVERLAP_COLUMNS], rows)


def _first_differences(overlaps: Sequence[RequestOverlap], labels: _Labels) -> TextTable:
    """Show a pair only if it brings in a further arm, or the table would grow with the square of the arms."""
    rows, shown = [], set[str]()
    for each in overlaps:
        if (found := each.first_difference) and not {each.first, each.second} <= shown:
            rows += [
                [f"{found.scenario_id}, {found.where}", labels[each.first], shorten(found.first, 90)],
                ["", labels[each.second], shorten(found.second, 90)],
            ]
        shown |= {each.first, each.second} if found else set()
    return TextTable("The first difference in requests", ["where", "arm", "sent"], rows, prose=(0, 1, 2))


def _grid(grid: Grid, short: Shorten) -> TextTable:
    title, columns = f"pass@1 by {grid.row_factor} and {grid.column_factor}", list(map(short, grid.columns))
    rows = [
        [short(row), *(wording.rate(cell.pass_at_1) for cell in cells)]
        for row, cells in zip(grid.rows, grid.cells, strict=True)
    ]
    if (crossed := TextTable(title, [grid.row_factor, *columns], rows)).fits:
        return crossed
    rows = [[row, column, rate] for row, *rates in rows for column, rate in zip(columns, rates, strict=True)]
    return TextTable(title, [grid.row_factor, grid.column_factor, "pass@1 [95%]"], rows, prose=(0, 1))


def _by_difficulty(comparison: Findings, labels: _Labels, *, brief: bool) -> TextTable:
    bands = {
        f"{wording.DIFFICULTY[measure]} {band.label}": band
        for measure, each in comparison.by_difficulty.items()
        for band in each
        if measure == "level" or not brief
    }
    rates = {name: [wording.rate(band.pass_at_1[arm]) for arm in labels] for name, band in bands.items()}
    title = "pass@1 [95%] by difficulty"
    rows = [[name, str(bands[name].tasks), *each] for name, each in rates.items()]
    if (crossed := TextTable(title, ["with", "tasks", *labels.values()], rows)).fits:
        return crossed
    rows = [
        [*(["", ""] if at else [name, str(bands[name].tasks)]), label, rate]
        for name, each in rates.items()
        for at, (label, rate) in enumerate(zip(labels.values(), each, strict=True))
    ]
    return TextTable(title, ["with", "tasks", "arm", "pass@1"], rows, prose=(0, 2))


def _budgets(all_curves: Sequence[BudgetCurves], labels: _Labels) -> Iterator[TextTable]:
    """Yield one table, for the resource that is known for the most arms: money before tokens before calls."""
    order = list(_RESOURCES)
    usable = [each for each in all_curves if each.resource != "sim_seconds"] or all_curves
    for curves in sorted(usable, key=lambda each: (-len(each.rates), order.index(each.resource)))[:1]:
        last = len(curves.budgets) - 1
        shown = sorted({last * step // _BUDGETS_SHOWN for step in range(1, _BUDGETS_SHOWN + 1)})
        write = money if curves.resource == "cost_usd" else "{:,.0f}".format
        yield TextTable(
            f"pass@1 within a budget of {_RESOURCES[curves.resource]} for each episode",
            ["arm", *(write(curves.budgets[index]) for index in shown)],
            [
                [label, *(percent(curves.rates[name][index]) for index in shown)]
                for name, label in labels.items()
                if name in curves.rates
            ],
        )


def _clusters(arms: Sequence[ArmResult], labels: _Labels) -> TextTable:
    clusters = sorted({cluster for arm in arms for cluster in arm.by_cluster})
    is_informative = 1 < len(clusters) < max(arm.overall.tasks for arm in arms)
    if not is_informative or len(clusters) > _MOST_CLUSTERS_SHOWN or len(arms) > _MOST_ARMS_BY_CLUSTER:
        return _NOTHING
    title = "Passes by cluster"
    rows = [[name, *(percent(arm.by_cluster.get(name)) for arm in arms)] for name in clusters]
    if (crossed := TextTable(title, ["cluster", *labels.values()], rows)).fits:
        return crossed
    rows = [
        ["" if at else name, label, rate]
        for name, *rates in rows
        for at, (label, rate) in enumerate(zip(labels.values(), rates, strict=True))
    ]
    return TextTable(title, ["cluster", "arm", "passes"], rows, prose=(0, 1))


def _endings(arms: Sequence[ArmResult], labels: _Labels) -> TextTable:
    rows = [
        [labels[arm.name], wording.counts(arm.overall.failures), wording.counts(arm.overall.limit_hits)]
        for arm in arms
        if arm.overall.failures or arm.overall.limit_hits
    ]
    return TextTable("Why episodes failed or were stopped", ["arm", "failures", "limits hit"], rows, prose=(0, 1, 2))


def _differences(comparison: Findings, labels: _Labels) -> TextTable:
    rows = []
    for difference in sorted(comparison.differences, key=lambda each: each.declared):
        holders: dict[str, list[str]] = {}
        for name, value in difference.values.items():
            holders.setdefault(value, []).append(labels[name])
        heading = [difference.setting, "yes" if difference.declared else "NO"]
        for index, (value, names) in enumerate(holders.items()):
            rows.append([*(["", ""] if index else heading), shorten(value, 80), wording.listed(sorted(names), most=8)])
    return TextTable("What differs", ["setting", "declared", "value", "arms"], rows, prose=(0, 1, 2, 3))
