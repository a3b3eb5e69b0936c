"""The tables printed at the end of a run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from are_arena.rows import Row, total_cost
from are_arena.run_folder import RESULTS_FILE
from are_core.errors import shorten
from are_core.scenario.scenario import CAPABILITIES

_EXAMPLES_SHOWN = 3


def summarise(rows: Sequence[Row], folder: Path) -> Group:
    """Lay out passes by arm and capability, what each arm used, and what a reader must know about those numbers."""
    by_arm: dict[str, list[Row]] = {}
    for row in sorted(rows, key=lambda row: row.arm):
        by_arm.setdefault(row.arm, []).append(row)
    capabilities = [each for each in (*CAPABILITIES, "other") if any(row.capability == each for row in rows)]
    scripted = " (scripted model)" if all(row.scripted for row in rows) else ""

    passes = _table(f"Passed / scored episodes{scripted}", *capabilities, "all")
    usage = _table("Mean for each episode", "model calls", "tokens in", "tokens out", "cost", "sim. time")
    for arm, arm_rows in by_arm.items():
        label = plain(f"{arm} (scripted)" if arm_rows[0].scripted and not scripted else arm)
        by_capability = [_passes([row for row in arm_rows if row.capability == each]) for each in capabilities]
        passes.add_row(label, *by_capability, _passes(arm_rows, with_rate=True))
        usage.add_row(label, *_usage(arm_rows))
    return Group(passes, "", usage, "", *_notes(rows, by_arm), plain(f"Results: {folder / RESULTS_FILE}"))


def plain(text: str, style: str = "") -> Text:
    """Show text from a scenario or a model as it is, with no markup and no terminal control codes."""
    return Text("".join(char if char.isprintable() else " " for char in text), style)


def _table(title: str, *columns: str) -> Table:
    table = Table(title=title, title_justify="left", box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    table.min_width = len(title)
    table.add_column("arm", overflow="fold")
    for column in columns:
        table.add_column(column, justify="right", no_wrap=True)
    return table


def _passes(rows: Sequence[Row], *, with_rate: bool = False) -> str:
    scored = [row.passed for row in rows if row.passed is not None]
    count = f"{sum(scored)}/{len(scored)}" if scored else "-"
    rate = f" {sum(scored) / len(scored):4.0%}" if scored and with_rate else ""
    return count + rate + ("*" if len(scored) < len(rows) else "")


def _usage(rows: Sequence[Row]) -> list[str]:
    def mean(field: str, template: str) -> str:
        values = [value for row in rows if (value := getattr(row, field)) is not None]
        return template.format(sum(values) / len(values)) if values else "unknown"

    tokens = "~{:,.0f}" if any(row.tokens_estimated for row in rows) else "{:,.0f}"
    cost = total_cost([row.cost_usd for row in rows])
    return [
        mean("model_calls", "{:.1f}"),
        mean("input_tokens", tokens),
        mean("output_tokens", tokens),
        "-" if rows[0].scripted else "unknown" if cost is None else f"${cost / len(rows):.4f}",
        mean("sim_seconds", "{:.0f} s"),
    ]


def _notes(rows: Sequence[Row], by_arm: dict[str, list[Row]]) -> Iterator[Text]:
    if any(row.scripted for row in rows):
        yield plain(
            "A scripted model tests the wiring. It says nothing about which framework or model is better.", "yellow"
        )
    if any(row.tokens_estimated for row in rows):
        yield plain("~ Estimated from the size of the requests and replies.", "dim")
    if any(row.passed is None for row in rows):
        yield plain("* Leaves out episodes that could not be scored, so the arms may not be comparable.", "red")
    for arm, arm_rows in by_arm.items():
        if statuses := Counter(row.status for row in arm_rows if row.status not in ("passed", "failed")):
            yield plain(f"{arm}: {', '.join(f'{count} {status}' for status, count in sorted(statuses.items()))}")
    if disagreements := sum(bool(row.rules_disagree) for row in rows):
        yield plain(f"The gaia2 and strict rules disagree on {disagreements} of the episodes.")
    # Faults that are not the agent's come first, and each message once.
    failures: dict[str, Row] = {}
    for row in sorted(rows, key=lambda row: row.passed is not None):
        if row.failure:
            failures.setdefault(row.failure.message, row)
    for message, row in list(failures.items())[:_EXAMPLES_SHOWN]:
        yield plain(f"{row.status}: {row.arm}, {row.scenario_id}: {shorten(message, 600)}", "dim")
    if len(failures) > _EXAMPLES_SHOWN:
        yield plain("The other failures are explained in the results.", "dim")
