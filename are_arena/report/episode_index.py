"""What the list of episodes shows and searches: a short record of each, without its trace."""

from collections.abc import Callable, Sequence

from are_arena.comparison.formats import Comparison
from are_arena.report.episode_files import data_script, episode_key
from are_arena.store.arm_names import short_names
from are_arena.store.rows import Row
from are_arena.store.run import Run
from are_core.errors import shorten

MARKS: dict[str, Callable[[Row], object]] = {
    "missed_window": lambda row: row.failure and row.failure.missed_window,
    "injected_fault": lambda row: row.failure and row.failure.injected_fault,
    "rules_disagree": lambda row: row.rules_disagree,
    "repaired_reply": lambda row: row.repairs,
    "bad_reply": lambda row: row.bad_replies,
}
"""What the list can be narrowed to, with `mark=NAME` in its address. episodes.js words each."""

_LONGEST_MESSAGE = 500
_FROM_ROW = (
    *("scenario_id", "capability", "repeat", "status", "passed", "model", "scripted", "model_calls", "tool_calls"),
    *("input_tokens", "output_tokens", "tokens_estimated", "cost_usd", "sim_seconds", "level", "matched_share"),
)


def index_script(runs: Sequence[Run], data_folders: Sequence[str], comparison: Comparison) -> bytes:
    """List every episode, under the name that the comparison gives its arm."""
    names = {(arm.run, arm.arm, arm.scoring): arm.name for arm in comparison.arms}
    episodes = [(number, row) for number, run in enumerate(runs) for row in run.rows]
    episodes.sort(key=lambda each: (each[1].scenario_id, each[1].capability, each[0], each[1].arm, each[1].repeat))
    rows = [
        (
            episode_key(row.trace) + (f"-{number}" if number else ""),
            number,
            names.get((number, row.arm, row.scoring), row.arm),
            row.failure.kind if row.failure else None,
            row.failure.cause if row.failure else None,
            shorten(row.failure.message, _LONGEST_MESSAGE) if row.failure else None,
            [name for name, applies in MARKS.items() if applies(row)],
            *(getattr(row, column) for column in _FROM_ROW),
        )
        for number, row in episodes
    ]
    columns = ("id", "run", "arm", "kind", "cause", "message", "marks", *_FROM_ROW)
    short = short_names(list(names.values()))
    arms = [(name, short(name)) for name in names.values()]
    failures = (row.failure for _, row in episodes if row.failure and row.passed is False and row.scoring == "oracle")
    unmarked = sum(failure.missed_window is None for failure in failures)
    return data_script({"columns": columns, "rows": rows, "folders": data_folders, "arms": arms, "unmarked": unmarked})
