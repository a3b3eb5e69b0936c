"""The part of `--dry-run` that says what the run would cost."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table

from are_arena.comparison.wording import listed
from are_arena.planning.plan import Plan
from are_arena.profile import estimate
from are_arena.profile.estimate import ArmEstimate, Bound
from are_arena.text import plain


def describe_estimate(plan: Plan) -> Iterator[RenderableType]:
    """Yield a table of ranges and their assumptions; nothing if every model is scripted."""
    if all(model.is_scripted for arm in plan.experiment.arms for model in arm.models):
        return
    if not (arms := estimate.estimate_arms(plan)):
        yield plain("No estimate of the cost: none of the first tasks has a solution that can be rehearsed.")
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    for column in ("estimate", "tokens in", "tokens out", "cost"):
        table.add_column(column, overflow="fold", justify="left" if column == "estimate" else "right")
    for arm in arms:
        table.add_row(plain(arm.arm), *_ranges([arm.low], [arm.high]))
    if len(arms) > 1:
        table.add_row("all arms", *_ranges([arm.low for arm in arms], [arm.high for arm in arms]), style="bold")
    yield Group(table, "", *map(plain, _assumptions(plan, arms)), "")


def _ranges(lows: Sequence[Bound], highs: Sequence[Bound]) -> list[str]:
    ends = (lows, highs)
    is_priced = all(each.usd is not None for each in lows)
    return [
        " to ".join(_rough(sum(each.input_tokens for each in end)) for end in ends),
        " to ".join(_rough(sum(each.output_tokens for each in end)) for end in ends),
        " to ".join(f"${_rough(sum(each.usd or 0 for each in end))}" for end in ends) if is_priced else "unknown",
    ]


def _rough(amount: float) -> str:
    """Two significant digits, since more would claim a precision that is not there."""
    rounded = float(f"{amount:.2g}")
    return f"{rounded:,.0f}" if rounded >= 10 else f"{rounded:.2f}" if rounded >= 0.1 else f"{rounded:.4f}"


def _assumptions(plan: Plan, arms: Sequence[ArmEstimate]) -> Iterator[str]:
    tasks = min(estimate.TASKS_REHEARSED, len(plan.tasks))
    yield (
        f"Low: each episode is like the scripted solutions of the first {f'{tasks} tasks' if tasks > 1 else 'task'}, "
        "with nothing looked up, and a prompt cache holds each request's start."
    )
    yield (
        f"High: {estimate.FURTHER_CALLS} further calls that each add {estimate.TOKENS_FOR_A_RESULT:,} tokens to the "
        f"history, replies of {estimate.TOKENS_FOR_A_REPLY:,} tokens, and no cache. An agent that loops can use more."
    )
    yield "Both count 4 bytes as a token, keep to the limits, and leave out the judge and the savings of the journal."
    if stand_ins := [arm.arm for arm in arms if arm.has_stand_in]:
        yield f"react stood in for {listed(stand_ins)}, since a dry run starts none of your code."
    if any(arm.low.usd is None for arm in arms):
        yield "To price a model, pass --param input_cost_per_token=USD --param output_cost_per_token=USD."
