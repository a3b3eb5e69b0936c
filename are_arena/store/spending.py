"""Saying what a run really paid, and which replies it had without paying."""

from collections.abc import Iterator, Sequence

from are_arena.store.rows import Row

_UNITS = (("days", 86_400), ("hours", 3_600), ("minutes", 60))


def describe_spending(rows: Sequence[Row], spent_usd: float) -> Iterator[str]:
    """Yield a sentence for each thing that there is to say."""
    alone = sum((row.cost_usd or 0.0) + (row.judge_cost_usd or 0.0) for row in rows)
    if spent_usd or alone:
        saving = f" Without the journal, these episodes would have cost ${alone:,.4f}." * (alone - spent_usd >= 5e-5)
        yield f"Spent: ${spent_usd:,.4f}.{saving}"
    if shared := sum(row.shared_replies or 0 for row in rows):
        yield f"Shared: {_replies(shared)} that another arm had asked for. --no-share turns this off."
    if resumed := sum(row.resumed_replies or 0 for row in rows):
        yield f"Resumed: {_replies(resumed)} from attempts that were cut short."
    if any(row.reused_replies for row in rows):
        yield describe_reuse(rows)


def describe_reuse(rows: Sequence[Row]) -> str:
    reused, calls = sum(row.reused_replies or 0 for row in rows), sum(row.model_calls or 0 for row in rows)
    seconds = max(row.reused_age_seconds or 0 for row in rows)
    age = next((f"{round(seconds / size)} {unit}" for unit, size in _UNITS if seconds >= 2 * size), f"{seconds} s")
    return f"Reused: {reused:,} of {_replies(max(calls, reused))} came from an earlier run, and were up to {age} old."


def _replies(count: int) -> str:
    return f"{count:,} {'reply' if count == 1 else 'replies'}"
