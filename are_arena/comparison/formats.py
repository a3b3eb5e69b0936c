"""Writing a comparison for a terminal, as Markdown and as CSV."""

import io
import re
from collections.abc import Iterator
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table

from are_arena.comparison.result import ArmResult, Contrast, Estimate, Findings, Measures
from are_arena.comparison.tables import INDENT, TextTable, commands, provenance, tables_of
from are_arena.text import as_printed, plain, write_csv

# An underscore inside a word and a lone pair of brackets are not markup, and read better unescaped.
_MARKUP = re.compile(r"[\\`*|&~]|<(?!\d+\.\d+$)|^>|(?<![^\W_])_|_(?![^\W_])|(?<=\])[(:\[]|^[#+-](?=[# ])")


def for_terminal(comparison: Findings, *, brief: bool = False, width: int = 80) -> Group:
    """The answer comes last, where it is still on the screen."""
    parts: list[RenderableType] = []
    for table in tables_of(comparison, brief=brief, width=width):
        parts += [plain(table.title, "italic"), terminal_table(table), ""]
    parts += [plain(line, "dim") for line in (comparison.method, *provenance(comparison))]
    for command in commands(comparison):
        line = plain(f"$ {command}", "dim")
        line.overflow = "ignore"  # A command has to be copied in one piece.
        parts.append(line)
    notes = [plain(f"Note: {note}", "yellow") for note in comparison.notes]
    return Group(*parts, "", *notes, *([""] if notes else []), plain(comparison.answer, "bold"))


def as_markdown(comparison: Findings, *, brief: bool = False) -> str:
    blocks = [
        f"**{markdown_text(comparison.answer)}**",
        "\n".join(f"- {markdown_text(note)}" for note in comparison.notes),
        *map(markdown_table, tables_of(comparison, brief=brief)),
        "### Method",
        comparison.method,
        "\n".join(f"- {markdown_text(line)}" for line in provenance(comparison)),
        "To reproduce it:",
        "\n".join(f"    {plain(command).plain}" for command in commands(comparison)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_csv(comparison: Findings) -> str:
    """One table, in which `kind` tells the lines for arms, pairs, effects and teams apart."""
    lines = [{"suite": comparison.suite} | line for line in _lines(comparison)]
    first = ["kind", "name", "versus", "capability", "value", "low", "high"]
    text = io.StringIO()
    write_csv(text, list(dict.fromkeys([*first, *(column for line in lines for column in line)])), lines)
    return text.getvalue()


def markdown_text(text: str) -> str:
    return _MARKUP.sub(lambda found: f"\\{found[0]}", plain(text).plain)


def markdown_table(table: TextTable) -> str:
    def cell(text: str) -> str:
        return ("&emsp;" if text.startswith(INDENT) else "") + markdown_text(text.strip())

    heading, *rows = (f"| {' | '.join(map(cell, row))} |" for row in (table.columns, *table.rows))
    rule = "|" + "".join("---|" if index in table.prose else "--:|" for index in range(len(table.columns)))
    return "\n".join([f"### {markdown_text(table.title)}", "", heading, rule, *rows])


def terminal_table(table: TextTable) -> Table:
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    for index, column in enumerate(table.columns):
        if index in table.prose:
            drawn.add_column(plain(column), overflow="fold")
        else:
            # Headings and names wrap, so that no figure has to.
            heading = [column] if table.fits else column.split()
            width = max(map(len, [*heading, *(row[index] for row in table.rows)]))
            drawn.add_column(plain(column), justify="right", width=width, min_width=width)
    has_parts = any(row[0].startswith(INDENT) for row in table.rows)
    for row in table.rows:
        drawn.add_row(*map(plain, row), style="bold" if has_parts and not row[0].startswith(INDENT) else None)
    return drawn


def _lines(comparison: Findings) -> Iterator[dict[str, Any]]:
    for arm in comparison.arms:
        for capability, measures in {"overall": arm.overall, **arm.by_capability}.items():
            yield {"kind": "arm", "name": arm.name, "capability": capability} | _of_arm(arm, measures)
    for pair in comparison.pairs:
        for capability, contrast in {"overall": pair.overall, **pair.by_capability}.items():
            names = {"name": pair.first, "versus": pair.second, "capability": capability}
            yield {"kind": "pair"} | names | _of_contrast(contrast)
    for effect in comparison.effects:
        yield {"kind": "effect", "name": effect.label, "capability": "overall"} | _of_contrast(effect.contrast)
    for team in comparison.teams:
        line = {"kind": "team", "name": team.arm, "versus": team.single, "capability": "overall"}
        figures = team.model_dump(exclude={"arm", "single", "gain", "failures"})
        yield line | figures | (_of_contrast(team.gain) if team.gain else {})


def _of_arm(arm: ArmResult, measures: Measures) -> dict[str, Any]:
    return {
        **_of_estimate(measures.pass_at_1, measures.bounds),
        **arm.model_dump(include={"agent", "model", "judge", "scoring", "scripted", "unmetered", "tokens_estimated"}),
        **measures.model_dump(include={"tasks", "clusters", "planned", "scored", "passed", "retried", "judged"}),
        "unscored": measures.planned - measures.scored,
        "limit_hits": sum(measures.limit_hits.values()),
        **{f"pass@{each.k}": each.pass_at_k for each in measures.repeated},
        **{f"pass^{each.k}": each.pass_hat_k for each in measures.repeated},
        **{f"mean_{name}": value for name, value in measures.mean},
        **{f"spent_{name}": value for name, value in measures.spent},
    }


def _of_contrast(contrast: Contrast) -> dict[str, Any]:
    return {
        **_of_estimate(contrast.estimate, contrast.bounds),
        **contrast.model_dump(exclude={"estimate", "bounds"}),
        "obstacles": " ".join(contrast.obstacles),
    }


def _of_estimate(estimate: Estimate | None, bounds: tuple[float, float]) -> dict[str, Any]:
    return (estimate.model_dump() if estimate else {}) | {"least": bounds[0], "most": bounds[1]}


class Comparison(Findings):
    """The result of `compare`. Printing it shows the tables that docs/reference/statistics.md explains."""

    def __rich__(self) -> Group:
        return for_terminal(self)

    def __repr__(self) -> str:
        return as_printed(self)

    __str__ = __repr__
