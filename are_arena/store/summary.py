"""The tables printed at the end of a run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from are_arena.arms import CONDITIONS
from are_arena.store.arm_names import short_names
from are_arena.store.bad_replies import describe_bad_replies
from are_arena.store.model_use import ModelUse, describe_requests
from are_arena.store.record import RunRecord
from are_arena.store.rows import NodeUse, Row
from are_arena.store.run_folder import RESULTS_FILE
from are_arena.store.source_names import GENERATED_SUITES
from are_arena.store.spending import describe_spending
from are_arena.text import plain
from are_core.errors import shorten
from are_core.scenario.scenario import CAPABILITIES
from are_core.servers.accommodations import ACCOMMODATIONS
from are_core.servers.repairs import REPAIRS

_EXAMPLES_SHOWN = 3
_USAGE_COLUMNS = ("model calls", "tokens in", "tokens out", "cost", "sim. time")


def summarise(rows: Sequence[Row], record: RunRecord, folder: Path, spent_usd: float) -> Group:
    """Lay out passes by arm and capability, what each arm used, and what a reader must know about those numbers."""
    by_arm: dict[str, list[Row]] = {}
    for row in sorted(rows, key=lambda row: row.arm):
        by_arm.setdefault(row.arm, []).append(row)
    short = short_names(list(by_arm))
    by_arm = {short(arm): arm_rows for arm, arm_rows in by_arm.items()}
    scripted = " (scripted model)" if all(row.scripted for row in rows) else ""
    labelled = {
        f"{arm} (scripted)" if arm_rows[0].scripted and not scripted else arm: arm_rows
        for arm, arm_rows in by_arm.items()
    }
    usage = _table("Mean for each episode", *_USAGE_COLUMNS)
    for label, arm_rows in labelled.items():
        usage.add_row(plain(label), *_means(arm_rows, arm_rows))
    teams = [part for arm, arm_rows in by_arm.items() for part in _by_node(arm, arm_rows)]
    return Group(
        *_pass_tables(labelled, scripted),
        usage,
        "",
        *teams,
        *(part for arm, arm_rows in by_arm.items() for part in _by_model(arm, arm_rows)),
        *_about_the_run(rows, record),
        *map(plain, describe_spending(rows, spent_usd)),
        *_about_the_servers(rows),
        *_about_the_requests(by_arm, record),
        *_notes(rows, by_arm),
        *_crashes(by_arm),
        plain(f"Results: {folder / RESULTS_FILE}"),
    )


def _table(title: str, *columns: str, first: str = "arm") -> Table:
    table = Table(
        title=plain(title, "italic"), title_justify="left", box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0)
    )
    table.min_width = len(title)
    table.add_column(first, overflow="fold")
    for column in columns:
        table.add_column(column, justify="right", no_wrap=True)
    return table


def _pass_tables(by_arm: dict[str, list[Row]], scripted: str) -> Iterator[Table | str]:
    """Yield one table for the oracle's verdicts and one for the rubrics'. A scenario with both counts in each."""
    by_oracle = {arm: [row for row in rows if row.scoring == "oracle"] for arm, rows in by_arm.items()}
    reviewed = {row.scenario_id for rows in by_arm.values() for row in rows if row.rubric_passed is not None}
    by_rubric = {arm: _as_reviewed(rows, reviewed) for arm, rows in by_arm.items()}
    has_rubrics = any(by_rubric.values())
    for scorer, scored in ((" by oracle" * has_rubrics, by_oracle), (" by rubric", by_rubric)):
        present = {row.capability for rows in scored.values() for row in rows}
        capabilities = [each for each in (*CAPABILITIES, *CONDITIONS, "other") if each in present]
        table = _table(f"Passed / scored episodes{scorer}{scripted}", *capabilities, "all", "overall")
        for arm, rows in scored.items():
            by_capability = [_passes([row for row in rows if row.capability == each]) for each in capabilities]
            table.add_row(plain(arm), *by_capability, _passes(rows), _overall(rows))
        if present or not scorer:
            yield from (table, "")


def _as_reviewed(rows: Sequence[Row], scenario_ids: set[str]) -> list[Row]:
    """Give rows the rubric's outcome. An agent that crashed or ran out of real time was not reviewed, and fails."""
    return [
        row.model_copy(update={"passed": None if row.passed is None else bool(row.rubric_passed)})
        for row in rows
        if row.scoring == "rubric" or row.scenario_id in scenario_ids
    ]


def _passes(rows: Sequence[Row]) -> str:
    scored = [row.passed for row in rows if row.passed is not None]
    return (f"{sum(scored)}/{len(scored)}" if scored else "-") + _mark_if_unscored(rows)


def _overall(rows: Sequence[Row]) -> str:
    """Weigh capabilities equally, and tasks within one, as `are compare` does."""
    outcomes: defaultdict[str, defaultdict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if row.passed is not None:
            outcomes[row.capability][row.scenario_id].append(row.passed)
    rates = [fmean(map(fmean, tasks.values())) for tasks in outcomes.values()]
    return (f"{fmean(rates):.0%}" if rates else "-") + _mark_if_unscored(rows)


def _mark_if_unscored(rows: Sequence[Row]) -> str:
    return "*" if any(row.passed is None for row in rows) else ""


def _by_node(arm: str, rows: Sequence[Row]) -> Iterator[Table | str]:
    """Yield a table of what each node of a team used, if the arm is one. Nodes that never worked are left out."""
    team_rows = [row for row in rows if row.nodes]
    uses: dict[str, list[NodeUse]] = {}
    for row in team_rows:
        for name, use in (row.nodes or {}).items():
            uses.setdefault(name, []).append(use)
    if uses:
        table = _table(f"By node: {arm}", "tasks", "handoffs", *_USAGE_COLUMNS, first="node")
        for name, node_uses in uses.items():
            if any(use.model_calls for use in node_uses):
                tasks = f"{sum(use.delegations for use in node_uses) / len(team_rows):.1f}"
                handoffs = f"{sum(use.handoffs for use in node_uses) / len(team_rows):.1f}"
                table.add_row(plain(name), tasks, handoffs, *_means(node_uses, team_rows))
        yield from (table, "")


def _by_model(arm: str, rows: Sequence[Row]) -> Iterator[Table | str]:
    """Yield a table of what each model was used for, if the arm called several."""
    measured = [row for row in rows if row.models is not None]
    uses: dict[str, list[ModelUse]] = {}
    for row in measured:
        for model, use in (row.models or {}).items():
            uses.setdefault(model, []).append(use)
    if len(uses) > 1:
        table = _table(f"By model: {arm}", *_USAGE_COLUMNS, first="model")
        for model, model_uses in uses.items():
            names = ", ".join(sorted({name for use in model_uses for name in use.asked_as}))
            table.add_row(plain(f"{model} (as {names})" if names else model), *_means(model_uses, measured))
        yield from (table, "")


def _about_the_requests(by_arm: dict[str, list[Row]], record: RunRecord) -> Iterator[Text]:
    arms_by_remark: dict[str, list[str]] = {}
    for arm, rows in by_arm.items():
        uses = [use for row in rows for use in (row.models or {}).values()]
        unused = record.arm(rows[0].arm).model_for.keys() - {name for use in uses for name in use.asked_as}
        overruled = {setting for row in rows for setting in row.overruled or ()}
        for remark in describe_requests(overruled, unused if uses else set()):
            arms_by_remark.setdefault(remark, []).append(arm)
    for remark, arms in arms_by_remark.items():
        yield plain(f"{shorten(', '.join(arms), 200)}: {remark}", "yellow")


def _means(uses: Sequence[Row | NodeUse | ModelUse], rows: Sequence[Row]) -> list[str]:
    """Spread what was used over the episodes that were measured."""

    def mean(field: str, template: str) -> str:
        episodes = sum(getattr(row, field) is not None for row in rows)
        return template.format(sum(getattr(use, field) or 0 for use in uses) / episodes) if episodes else "unknown"

    tokens = "~{:,.0f}" if any(row.tokens_estimated for row in rows) else "{:,.0f}"
    is_priced = all(use.cost_usd is not None for use in uses)
    return [
        mean("model_calls", "{:.1f}"),
        mean("input_tokens", tokens),
        mean("output_tokens", tokens),
        "-" if rows[0].scripted else mean("cost_usd", "${:.4f}") if is_priced else "unknown",
        mean("sim_seconds", "{:.0f} s"),
    ]


def _about_the_run(rows: Sequence[Row], record: RunRecord) -> Iterator[Text]:
    if len(rows) < record.episode_count:
        missing = f"{record.episode_count - len(rows):,} of the {record.episode_count:,} planned episodes"
        yield plain(f"Incomplete: {missing} have not been played. The same command resumes the run.", "red")
    if record.stopping and record.stopping.ending:
        yield plain(record.stopping.sentence)
    if record.failed_in:
        yield plain(f"Only tasks that failed in {record.failed_in} were played, which is a biased sample.", "yellow")
    for suite in {source.kind: source for source in record.sources if source.kind in GENERATED_SUITES}.values():
        identity = f"version {suite.version}, seed {suite.suite_seed}, digest {(suite.digest or '')[:12]}"
        identity += f", level {' and '.join(map(str, suite.levels))}" if suite.levels else ""
        yield plain(f"{GENERATED_SUITES[suite.kind].capitalize()} ({identity}). Its scores are not Gaia2 scores.")
    if real := sum(not row.deterministic for row in rows):
        yield plain(f"{real:,} of the episodes ran on real apps, so they are not deterministic.", "yellow")
    if any(row.unmetered for row in rows):
        yield plain(
            "An agent used its own model, so its calls, tokens and cost are unknown. "
            "--intercept meters OpenAI, Anthropic and Gemini clients.",
            "yellow",
        )


def _about_the_servers(rows: Sequence[Row]) -> Iterator[Text]:
    repairs = sum((Counter(row.repairs) for row in rows), Counter[str]())
    for name, count in repairs.items():
        replies = f"{count:,} {'reply' if count == 1 else 'replies'}"
        yield plain(f"Repaired: {replies} {REPAIRS.get(name, name)}.", "yellow")
    needed = {name for row in rows for name in row.accommodations or ()}
    if effects := [each.effect for name, each in ACCOMMODATIONS.items() if name in needed]:
        yield plain(f"Requests were changed to suit the server, in all arms alike: {'; '.join(effects)}.")


def _crashes(by_arm: dict[str, list[Row]]) -> Iterator[Text]:
    """A crash is scored, so it leaves the exit status at 0. This line is what keeps it from passing for a result."""
    for arm, rows in by_arm.items():
        if crashed := [row for row in rows if row.status == "agent_error"]:
            cause = shorten(crashed[0].failure.message, 200) if crashed[0].failure else ""
            count = f"{len(crashed):,} of its {len(rows):,} episodes"
            yield plain(f"CRASHED: {arm} in {count}, which count as failures. The first: {cause}", "bold red")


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
        if sentence := describe_bad_replies(sum((Counter(row.bad_replies) for row in arm_rows), Counter[str]())):
            yield plain(f"{arm}: {sentence}")
    if disagreements := sum(bool(row.rules_disagree) for row in rows):
        yield plain(f"The gaia2 and strict rules disagree on {disagreements} of the episodes.")
    # Faults that are not the agent's come first, and each message once.
    failures: dict[str, Row] = {}
    for row in sorted(rows, key=lambda row: row.passed is not None):
        if row.failure:
            failures.setdefault(row.failure.message, row)
    names = {arm_rows[0].arm: name for name, arm_rows in by_arm.items()}
    for message, row in list(failures.items())[:_EXAMPLES_SHOWN]:
        yield plain(f"{row.status}: {names[row.arm]}, {row.scenario_id}: {shorten(message, 600)}", "dim")
    if len(failures) > _EXAMPLES_SHOWN:
        yield plain("The other failures are explained in the results.", "dim")
