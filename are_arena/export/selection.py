"""Choosing the arms to export."""

from collections.abc import Sequence
from dataclasses import replace

from are_arena.comparison.entries import require_planned_rows
from are_arena.store.run import Run
from are_core.errors import InputError, unknown


def selected(run: Run, arms: Sequence[str]) -> Run:
    """Return the run with only these arms, or all if none is named, and its rows in the plan's order."""
    require_planned_rows(run)
    known = [arm.name for arm in run.record.arms]
    for name in arms:
        if name not in known:
            raise InputError(f"--arm: {unknown('arm', name, known)}")
    kept = [name for name in known if name in arms or not arms]
    tasks = [
        task.model_copy(update={"repeats": repeats})
        for task in run.record.tasks
        if (repeats := {name: task.repeats[name] for name in kept if task.repeats.get(name)})
    ]
    places = {(task.scenario_id, task.capability): place for place, task in enumerate(tasks)}
    rows = [row for row in run.rows if row.arm in kept]
    return replace(
        run,
        rows=sorted(rows, key=lambda row: (places[row.scenario_id, row.capability], kept.index(row.arm), row.repeat)),
        attempts=[row for row in run.attempts if row.arm in kept],
        unfinished={episode: paid for episode, paid in run.unfinished.items() if episode[2] in kept},
        record=run.record.model_copy(update={"arms": list(map(run.record.arm, kept)), "tasks": tasks}),
    )
