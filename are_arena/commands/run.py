"""`are run`."""

import shlex
import sys
from typing import Annotated, Any

import typer
from rich.console import Console

from are_arena.commands.gate_options import FailUnder, least_rate
from are_arena.commands.setting_options import given_settings, with_flags
from are_arena.evaluation import plan_run
from are_arena.execution.runner import run_plan, show_warnings
from are_arena.report.episode_files import REPORT_FOLDER
from are_arena.text import plain
from are_core.base.redaction import redact
from are_core.errors import InputError


@with_flags()
def command(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="SOURCE",
            help="Scenario files or folders, builtin:SUBSET, composed:SUBSET, gaia2:CONFIG, or an experiment file.",
        ),
    ],
    *,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check and print the plan, and run nothing.", rich_help_panel="Run")
    ] = False,
    fail_under: FailUnder = None,
    **flags: Any,
) -> None:
    """Run scenarios through one or more agents and print how each did. The same command resumes a run that stopped.

    Exits with 0 if every episode was scored, whatever the scores; 1 if some were not; 2 for bad input; 4 if
    --fail-under is not met.
    """
    required_rate = least_rate(fail_under)
    console = Console(width=None if sys.stdout.isatty() else 200)
    with Console(stderr=True).status("Checking the scenarios, agents and models"):
        plan = plan_run(sources, given_settings(flags), is_dry_run=dry_run)
    if required_rate is not None and plan.stopping:
        raise InputError(
            "--fail-under needs all the tasks, and --stop-when-clear may leave some out. Pass one of them."
        )
    if dry_run:
        from are_arena.commands.plan_view import describe_plan  # A real run starts sooner without it.

        show_warnings(Console(stderr=True, soft_wrap=True), list(dict.fromkeys(plan.warnings)), "There are more.")
        console.print(describe_plan(plan))
        return
    run = run_plan(plan, command=redact(shlex.join(["are", *sys.argv[1:]])))
    console.print(run)
    if len(run.record.arms) > 1 and not all(row.scripted for row in run.rows):
        from are_arena.comparison import compare  # The run starts sooner without it.

        console.print(plain(compare(run).answer, "bold"))
    if plan.experiment.settings.report:
        console.print(plain(f"Report: {run.folder / REPORT_FOLDER / 'index.html'}"))
    if required_rate is not None:
        from are_arena.comparison.gating import gate  # It imports scipy, which is slow.

        console.print(found := gate([run], fail_under=required_rate))
        raise typer.Exit(found.exit_status)
    raise typer.Exit(0 if sum(row.passed is not None for row in run.rows) == run.record.episode_count else 1)
