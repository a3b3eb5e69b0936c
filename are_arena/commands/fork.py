"""`are fork`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import track

from are_arena.commands.source_options import OwnApps
from are_arena.forking.changes import Change, Point
from are_arena.forking.plan import Cost, ForkPlan
from are_arena.forking.playing import FORKS_FILE, new_folder, play_forks
from are_arena.planning.env_file import EnvVariables
from are_arena.planning.own_apps import load_own_apps
from are_arena.replay.replaying import choose_rows
from are_arena.store.run import open_run
from are_arena.text import plain
from are_core.errors import InputError

if TYPE_CHECKING:
    from are_arena.forking.effects import Effect, Estimate


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A run's folder. Its scores are not changed.")],
    arm: Annotated[list[str] | None, typer.Option(help="Only this arm. Repeatable.")] = None,
    scenario: Annotated[list[str] | None, typer.Option(help="Only this scenario. Repeatable.", metavar="ID")] = None,
    repeat: Annotated[list[int] | None, typer.Option(help="Only this repeat. Repeatable.", metavar="N")] = None,
    passed_too: Annotated[bool, typer.Option("--passed-too", help="Also fork episodes that passed.")] = False,
    at_step: Annotated[
        int | None, typer.Option(help="The first model call to make afresh, from 1.", metavar="N", min=1)
    ] = None,
    at_delegation: Annotated[
        int | None, typer.Option(help="Fork where work on this task begins, from 0.", metavar="ID", min=0)
    ] = None,
    model: Annotated[
        list[str] | None,
        typer.Option(
            help="Give nodes another model: names with commas, entry, others or all. Each use is a change of its own.",
            metavar="NODES=MODEL",
        ),
    ] = None,
    api_base: Annotated[str | None, typer.Option(help="The URL of that model's server.", metavar="URL")] = None,
    task: Annotated[str | None, typer.Option(help="Another text for the task of --at-delegation.")] = None,
    answer: Annotated[str | None, typer.Option(help="Another answer to the task of --at-delegation.")] = None,
    times: Annotated[int, typer.Option(help="Forks for each episode and change.", metavar="N", min=1, max=1000)] = 5,
    yes: Annotated[bool, typer.Option("--yes", help="Go on after showing the cost, without asking.")] = False,
    run_code: Annotated[
        bool, typer.Option("--run-code", help="Run the agent files, commands and generated code that DIR names.")
    ] = False,
    concurrency: Annotated[int, typer.Option(help="Forks played at once.", metavar="N", min=1, max=256)] = 4,
    own_app: OwnApps = None,
) -> None:
    """Replay failed episodes up to a point, change one thing, go on several times, and count how often they pass.

    Exits with 0 if every fork was scored; 1 if some were not; 2 for bad input.
    """
    point = Point(at_step, at_delegation)
    changes = _changes(point, model or (), api_base, task, answer)
    run = replace(open_run(folder), own_apps=load_own_apps(own_app or ()))
    chosen = choose_rows(run, arm or (), scenario or (), repeat or ())
    rows = [row for row in chosen if row.passed is False or (passed_too and row.passed)]
    if not rows:
        raise InputError(f"{run.folder}: none of these episodes failed. --passed-too forks those that passed.")
    if (task is not None or answer is not None) and len(rows) > 1:
        raise InputError(
            f"a task or answer belongs to one episode, not {len(rows)}. Use --arm, --scenario and --repeat."
        )
    errors, console = Console(stderr=True), Console(soft_wrap=True)
    with EnvVariables(Path()).applied():
        plan = ForkPlan(run, changes, point, times, run_code)
        plan.add(rows)
        for line in _plan_lines(plan):
            console.print(plain(line))
        if not (yes or (sys.stdin.isatty() and typer.confirm("Play them?"))):
            console.print("Nothing was played. Pass --yes to go on.")
            return
        out = new_folder(run.folder)
        playing, total = play_forks(plan, out, concurrency), len(plan.variants) * times
        forks = list(track(playing, "", total, console=errors, transient=True, disable=not errors.is_terminal))

    from are_arena.forking.effects import effects  # It imports scipy, which is slow.

    for effect in effects(forks, changes):
        console.print()
        for line in _effect_lines(effect):
            console.print(plain(line))
    console.print()
    problems = Counter(fork.row.problem for fork in forks if fork.row.problem)
    for problem, count in problems.most_common(10):
        console.print(plain(f"Not scored: {count} forks: {problem}", "yellow"))
    console.print(plain(f"Used: {_cost(sum((fork.cost for fork in forks), Cost()))}."))
    console.print(plain(f"The forks are in {out / FORKS_FILE}. They count towards no score."))
    raise typer.Exit(1 if problems or plan.obstacles else 0)


def _changes(
    point: Point, models: Sequence[str], api_base: str | None, task: str | None, answer: str | None
) -> list[Change]:
    if point.step is not None and point.delegation is not None:
        raise InputError("give --at-step or --at-delegation, not both.")
    if api_base and not models:
        raise InputError("--api-base is the server of --model, which is not given.")
    changes = [Change.of_model(each, api_base) for each in dict.fromkeys(models)]
    if task is None and answer is None:
        return changes or [Change()]
    if changes or (task is not None and answer is not None):
        raise InputError("a fork changes one thing. Give only one of --model, --task and --answer.")
    if point.delegation is None or not (task or answer or "").strip():
        raise InputError("--task and --answer need a text, and --at-delegation ID. A failure's message cites the ids.")
    return [Change(task=task, answer=answer)]


def _plan_lines(plan: ForkPlan) -> Iterator[str]:
    episodes = len({each.row.episode for each in plan.variants})
    unchanged = sum(each.change == Change() for each in plan.variants) * plan.times
    yield f"Episodes: {episodes:,}. Forks: {len(plan.variants) * plan.times:,}, of which {unchanged:,} change nothing."
    for (arm, obstacle), count in plan.obstacles.items():
        yield f"Not forked: {count} of {arm}: {obstacle}"
    # The folder may be someone else's, so the user is shown where requests and keys would go.
    for model in plan.models:
        key = f", with the key in {model.api_key_env}" if model.api_key_env else ""
        yield f"Model: {model.name}{f' at {model.api_base}' if model.api_base else ''}{key}."
    yield f"Estimated cost: {_cost(plan.estimate)}. That is if forks run as long as their episodes, with no judge."


def _cost(cost: Cost) -> str:
    money = "price unknown" if cost.usd is None else f"${cost.usd:,.{2 if cost.usd >= 1 else 4}f}"
    return f"{cost.calls:,} model calls, {cost.tokens:,} tokens, {money}"


def _effect_lines(effect: "Effect") -> Iterator[str]:
    label = " (scripted, so it does not react to a change)" if effect.is_scripted else ""
    episodes = f"{effect.episodes:,} episode{'s' * (effect.episodes != 1)}"
    yield f"{effect.arm}{label}: {episodes}, changing {effect.change.label}"
    yield f"  pass unchanged    {_scaled(effect.unchanged, 100, '.0f', '%')}"
    if effect.changed:
        difference = effect.changed - effect.unchanged
        yield f"  pass changed      {_scaled(effect.changed, 100, '.0f', '%')}"
        yield f"  difference        {_scaled(difference, 100, '+.0f', ' points')}"
        if effect.episodes > 1:
            yield f"  episodes saved    {_scaled(difference, effect.episodes, '.1f', '')}"


def _scaled(estimate: "Estimate", scale: int, form: str, unit: str) -> str:
    value, low, high = (format(each * scale, form) for each in (estimate.value, estimate.low, estimate.high))
    return f"{value}{unit} (95% interval {low} to {high})"
