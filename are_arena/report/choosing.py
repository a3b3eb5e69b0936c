"""Finding the episode that a user means."""

from collections.abc import Callable

from are_arena.comparison.wording import listed
from are_arena.report.episode_files import episode_key
from are_arena.store.arm_names import short_names
from are_arena.store.rows import Row
from are_arena.store.run import Run, why_unreadable
from are_core.errors import InputError, shorten, suggest


def choose_episodes(
    run: Run, scenario: str | None, *, arm: str | None, capability: str | None, repeat: int | None
) -> list[Row]:
    """Return the episodes that fit, the one to show first. Raises `InputError` if there is none.

    That is the first that did not pass, of those that can be read.

    Args:
        scenario: A scenario's id or a part of it, a trace's path, or an episode's link in the report.
        arm: An arm's name, a part of it, or the short name that the report shows.
    """
    if not run.rows:
        raise InputError(f"{run.folder}: no episode has finished yet.")
    named = [
        row for row in run.rows if scenario and (episode_key(row.trace) in scenario or scenario.endswith(row.trace))
    ]
    rows = named or _narrowed(run.rows, "scenario", scenario, lambda row: row.scenario_id)
    arms = [each.name for each in run.record.arms]
    if arm is not None and arm not in arms:
        arm = dict(zip(map(short_names(arms), arms), arms, strict=True)).get(arm, arm)
    rows = _narrowed(rows, "arm", arm, lambda row: row.arm)
    rows = _narrowed(rows, "capability", capability, lambda row: row.capability)
    if repeat is not None and all(row.repeat != repeat for row in rows):
        raise InputError(f"there is no repeat {repeat}. They run from 1 to {max(row.repeat for row in rows)}.")
    rows = [row for row in rows if repeat in (None, row.repeat)]
    rows.sort(key=lambda row: (row.passed is True, row.scenario_id, row.arm, row.capability, row.repeat))
    shown = next((row for row in rows if not why_unreadable(run, row)), rows[0])
    return [shown, *(row for row in rows if row is not shown)]


def _narrowed(rows: list[Row], what: str, wanted: str | None, value: Callable[[Row], str]) -> list[Row]:
    if wanted is None:
        return rows
    part = wanted.strip().casefold()
    fitting = (
        [row for row in rows if value(row) == wanted]
        or [row for row in rows if value(row).casefold() == part]
        or [row for row in rows if part in value(row).casefold()]
    )
    if not fitting:
        known = sorted(set(map(value, rows)))
        raise InputError(f"no {what} fits {shorten(wanted)!r}.{suggest(wanted, known)} Accepted: {listed(known, 8)}.")
    return fitting
