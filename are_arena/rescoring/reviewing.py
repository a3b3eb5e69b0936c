"""Grading a saved run against a rubric."""

from collections import defaultdict

from rich import box
from rich.console import Group
from rich.table import Table

from are_arena.rescoring.rescore import Rescoring, rescore
from are_arena.store.run import Run, was_given_up, why_unreadable
from are_arena.text import plain
from are_core.errors import InputError
from are_core.scenario.loading import load_scenario

_CRITERIA_SHOWN = 50


def review_run(run: Run, rescoring: Rescoring) -> Run:
    """Write the run to a new folder, with a rubric's verdicts in place of its own. Raises `InputError`."""
    if rescoring.scoring["rubric"] == "own":
        for row in {row.scenario_id: row for row in run.rows}.values():
            is_lost = was_given_up(row) or why_unreadable(run, row)
            if not is_lost and load_scenario(run.document(row)).rubric is None:
                raise InputError(
                    f"{rescoring.origin}: {row.scenario_id!r} has no rubric of its own. Pass --rubric FILE."
                )
    return rescore(run, rescoring).run


def criteria_table(run: Run) -> Group:
    """Lay out how often each arm met each criterion, and in how many reviews the judge did not see everything."""
    outcomes: dict[str, dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    partial = 0
    for row in sorted(run.rows, key=lambda row: row.episode):
        if row.passed is not None and (review := run.trace(row).review):
            partial += bool(review.left_out)
            for decision in review.decisions:
                outcomes[decision.criterion][row.arm].append(decision.passed)
    table = Table("criterion", "arm", "met", box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    scripted = {row.arm for row in run.rows if row.scripted}
    for criterion, by_arm in list(outcomes.items())[:_CRITERIA_SHOWN]:
        for position, (arm, met) in enumerate(by_arm.items()):
            label = f"{arm} (scripted)" if arm in scripted else arm
            table.add_row(plain("" if position else criterion), plain(label), f"{sum(met)}/{len(met)}")
    notes = {
        "The other criteria are in the traces.": len(outcomes) > _CRITERIA_SHOWN,
        f"In {partial} of the reviews the judge did not see all of the run. Each says what was left out.": partial,
    }
    return Group(*([table] if outcomes else []), *(plain(note, "yellow") for note, holds in notes.items() if holds), "")
