"""The way in from Python and from the command line: from what was asked for to a finished run."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from are_arena.execution.runner import run_plan
from are_arena.planning.env_file import EnvVariables
from are_arena.planning.experiment import Experiment
from are_arena.planning.experiment_file import is_experiment_file, read_experiment
from are_arena.planning.keywords import Keywords
from are_arena.planning.plan import Plan
from are_arena.planning.run_settings import canonical_keys, from_flags
from are_arena.planning.sources import BuiltScenario
from are_arena.store.rows import Row
from are_arena.store.run import Run
from are_core.errors import InputError

Source = str | os.PathLike[str] | BuiltScenario


def evaluate(
    sources: Source | Sequence[Source],
    *,
    progress: bool = True,
    on_row: Callable[[Row], object] | None = None,
    **settings: Unpack[Keywords],
) -> Run:
    """Run every agent with every model on the scenarios, as `are run` does.

    Args:
        sources: Files, folders, `builtin[:SUBSET]`, `composed[:SUBSET]`, `gaia2:CONFIG` or built scenarios; or one
            experiment file.
        progress: Whether to show passes, errors and spending by arm on standard error.
        on_row: Called in this thread with each episode's row, once it is stored. Rows that a resumed run already has
            are not passed. If it raises, the run stops and can be resumed.
        **settings: The command's flags, such as `agent`, `model`, `judge`, `repeats` and `out`. They are listed in
            docs/reference/settings.md. An agent may also be a `networkx.DiGraph`, or a function that builds your own.

    Raises:
        InputError: A file or setting cannot be used. All but a server's broken set-up are found before
            any model is called.
    """
    return run_plan(plan_run(sources, settings), shows_progress=progress, on_row=on_row)


def _signature_with_keywords() -> inspect.Signature:
    """`help` and notebooks do not look inside `Unpack`."""
    signature = inspect.signature(evaluate)
    *own, others = signature.parameters.values()
    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in Keywords.__annotations__.items()
    ]
    return signature.replace(parameters=[*own, *keywords, others.replace(annotation=Any)])


vars(evaluate)["__signature__"] = _signature_with_keywords()


def plan_run(sources: Source | Sequence[Source], given: Mapping[str, Any], *, is_dry_run: bool = False) -> Plan:
    """Check everything that a run needs, and list its episodes. Raises `InputError`."""
    plan = _checked_plan(sources, given)
    if len(plan.experiment.arms) > 1 and (is_dry_run or plan.experiment.waits_for_models):
        from are_arena.profile.rehearsal import identical_arms_warnings  # A run of one arm starts sooner without it.

        # First, since only the first warnings are printed.
        plan.warnings[:0] = identical_arms_warnings(plan.experiment.arms)
    return plan


def _checked_plan(sources: Source | Sequence[Source], given: Mapping[str, Any]) -> Plan:
    listed = list(sources) if isinstance(sources, list | tuple) else [sources]
    overrides = canonical_keys(given)
    file = next((Path(str(each)).expanduser() for each in listed if is_experiment_file(each)), None)
    variables = EnvVariables(Path(), *([file.parent] if file else []))
    with variables.applied():
        if file is None:
            return Plan(Experiment.from_settings(from_flags(overrides | {"sources": listed})), variables)
        others = [each for each in listed if not is_experiment_file(each)]
        if len(listed) - len(others) > 1:
            raise InputError("a run takes one experiment file. Run each by itself, and compare their folders.")
        settings = read_experiment(file, overrides | ({"sources": others} if others else {}))
        try:
            return Plan(Experiment.from_settings(settings), variables)
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
