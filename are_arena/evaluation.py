"""Running an experiment from start to finish."""

import os
import time as clock
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import networkx as nx
from pydantic import ValidationError
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from are_arena.arms import AgentChoice, AppExperts, build_arms
from are_arena.executor import Executor
from are_arena.experiment import Experiment
from are_arena.plan import Plan
from are_arena.run import Run, open_run
from are_arena.run_writer import append_row, create_folder
from are_arena.summary import plain
from are_core.episode.settings import EpisodeSettings, Limits
from are_core.errors import InputError, describe_invalid, suggest
from are_core.models.provider import ModelSpec

Source = str | os.PathLike[str]

_CONCURRENCY_WITH_REAL_MODELS = 4
_WARNINGS_SHOWN = 10
_SATURATED_CPU_SHARE = 0.7


def evaluate(
    sources: Source | Sequence[Source],
    *,
    agent: "AgentChoice | Sequence[AgentChoice]" = "react",
    model: str | Sequence[str] = (),
    api_base: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    a2a: float | None = None,
    a2a_agent: str | None = None,
    a2a_model: str | None = None,
    a2a_api_base: str | None = None,
    judge: str | None = None,
    judge_api_base: str | None = None,
    rules: str = "gaia2",
    time: str | float = "measured",
    notifications: str = "medium",
    limits: Limits | None = None,
    retry_seconds: float = 60.0,
    repeats: int | None = None,
    seed: int = 0,
    limit: int | None = None,
    concurrency: int | None = None,
    out: Source | None = None,
    progress: bool = True,
) -> Run:
    """Run every agent with every model on the scenarios, as `are run` does.

    The arguments are the command's flags, which docs/running.md describes. `parameters` holds the sampling settings
    and anything else to send to the model. An agent may also be a topology file or a `networkx.DiGraph`.

    Raises:
        InputError: A file or setting cannot be used. This is found before any model is called.
    """
    try:
        experts = _experts(a2a, a2a_agent, a2a_model, a2a_api_base)
        arms = build_arms(
            _listed(agent), _listed(model), {"api_base": api_base, "parameters": parameters or {}}, experts
        )
        models = [arm.model for arm in arms]
        is_scripted = all(spec.is_scripted for spec in models)
        settings = EpisodeSettings(
            seed=seed,
            time=time,
            notifications=notifications,
            rules=rules,
            judge=_judge(judge, judge_api_base, models),
            limits=limits or Limits(),
            retry_seconds=retry_seconds,
        )
        experiment = Experiment(
            sources=[Path(source).expanduser() for source in _listed(sources)],
            arms=[arm.model_copy(update={"settings": settings}) for arm in arms],
            settings=settings,
            repeats=repeats,
            limit=limit,
            concurrency=(1 if is_scripted else _CONCURRENCY_WITH_REAL_MODELS) if concurrency is None else concurrency,
        )
        plan = Plan(experiment)
    except ValidationError as error:
        raise InputError(f"{describe_invalid(error)}.") from None
    return _run(plan, None if out is None else Path(out).expanduser(), progress)


def _listed(one_or_many: Any) -> list[Any]:
    return [one_or_many] if isinstance(one_or_many, str | os.PathLike | nx.Graph) else list(one_or_many)


def _experts(ratio: float | None, agent: str | None, model: str | None, api_base: str | None) -> AppExperts | None:
    if ratio is None and (agent or model or api_base):
        raise InputError(
            "the settings for sub-agents have no effect without --a2a RATIO. Pass it too, such as --a2a 1."
        )
    return None if ratio is None else AppExperts(a2a=ratio, agent=agent, model=model, api_base=api_base)


def _judge(name: str | None, api_base: str | None, models: Sequence[ModelSpec]) -> ModelSpec | None:
    if name is None and (real := next((spec.name for spec in models if not spec.is_scripted), None)):
        raise InputError(
            f"{real!r} is taken for a real model, which needs a judge.{suggest(real, ['oracle', 'idle'])} Pass --judge "
            "MODEL (in Python, judge=...), or --judge exact to accept only text that equals the oracle's."
        )
    return None if name is None or name.lower() == "exact" else ModelSpec(name=name, api_base=api_base)


def _run(plan: Plan, out: Path | None, shows_progress: bool) -> Run:
    console = Console(stderr=True)
    folder = create_folder(out, plan.record())
    for warning in plan.warnings[:_WARNINGS_SHOWN]:
        console.print(plain(f"Warning: {warning}", "yellow"), soft_wrap=True)
    if len(plan.warnings) > _WARNINGS_SHOWN:
        console.print(f"All {len(plan.warnings)} warnings are in run.json.")

    columns = (BarColumn(), MofNCompleteColumn(), TextColumn("episodes"), TimeElapsedColumn())
    bar = Progress(*columns, console=console, disable=not shows_progress, redirect_stdout=False)
    started, cpu_before = clock.monotonic(), clock.process_time()
    try:
        with bar, Executor(min(plan.experiment.concurrency, plan.episode_count)) as executor:
            task = bar.add_task("", total=plan.episode_count)
            for row in executor.rows(plan.jobs(folder)):
                append_row(folder, row)
                bar.advance(task)
    except KeyboardInterrupt:
        console.print(plain(f"Interrupted. The finished episodes are in {folder}."), soft_wrap=True)
        raise
    if _latency_is_inflated(plan.experiment, clock.monotonic() - started, clock.process_time() - cpu_before):
        advice = "Warning: this host was saturated, which inflates measured latency. Lower --concurrency."
        console.print(plain(advice, "yellow"), soft_wrap=True)
    return open_run(folder)


def _latency_is_inflated(experiment: Experiment, wall_seconds: float, cpu_seconds: float) -> bool:
    """Episodes share one interpreter, so when it is busy, replies wait to be read and seem slower than they were."""
    is_measured = experiment.settings.time == "measured" and not all(arm.model.is_scripted for arm in experiment.arms)
    return is_measured and experiment.concurrency > 1 and cpu_seconds > max(_SATURATED_CPU_SHARE * wall_seconds, 5)
