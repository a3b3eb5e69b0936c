"""What `--dry-run` prints."""

from collections import Counter

from rich import box
from rich.console import Group
from rich.table import Table

from are_arena.arms import Arm
from are_arena.commands.estimate_view import describe_estimate
from are_arena.planning.plan import Plan
from are_arena.text import plain


def describe_plan(plan: Plan) -> Group:
    """Lay out the arms, the tasks and the number of episodes."""
    from are_arena.comparison.power import detectable_difference  # It imports scipy, which is slow.

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    for column in ("arm", "agent", "models", "noise", "time", "episodes"):
        table.add_column(column, overflow="fold", justify="right" if column == "episodes" else "left")
    for arm in plan.experiment.arms:
        episodes = sum(task.repeats[arm.name] for task in plan.tasks)
        cells = (arm.name, _agents(arm), _models(arm), arm.settings.noise or "off", arm.settings.time, f"{episodes:,}")
        table.add_row(*map(plain, cells))
    capabilities = ", ".join(f"{count} {name}" for name, count in Counter(t.capability for t in plan.tasks).items())
    settings = plan.experiment.arms[0].settings
    lines = [
        f"Tasks: {len(plan.tasks):,} ({capabilities}).",
        f"Episodes: {plan.episode_count:,}.",
        f"Judge: {settings.judge.name if settings.judge else 'exact'}. Rules: {settings.rules}.",
        detectable_difference(plan.tasks).sentence,
        *([plan.stopping.sentence] if plan.stopping else []),
        "Nothing was run or written.",
    ]
    return Group(table, "", *describe_estimate(plan), *map(plain, lines))


def _agents(arm: Arm) -> str:
    frameworks = ", ".join(arm.frameworks)
    return f"team of {len(arm.team.topology.agents)}: {frameworks}" if arm.team else frameworks


def _models(arm: Arm) -> str:
    names = ", ".join(dict.fromkeys(model.name for model in arm.models))
    return f"{names} (scripted)" if arm.model.is_scripted else names
