"""Runs with chosen outcomes, made without playing anything. They have no traces."""

import random
from pathlib import Path

from are_arena.arms import Arm
from are_arena.store.record import RunRecord, SourceRecord, Task
from are_arena.store.rows import Row, RowFailure
from are_arena.store.run import Run
from are_arena.store.run_folder import ATTEMPTS_FILE, RECORD_FILE, RESULTS_FILE
from are_core.episode.settings import EpisodeSettings
from are_core.models.provider import ModelSpec
from are_core.scenario.scenario import CAPABILITIES


def arm(name, model="openai/small", factors=None, parameters=None, **settings):
    factors = factors or {"agent": name, "model": model}
    return Arm(
        name=name,
        agent=factors.get("agent", name),
        model=ModelSpec(name=factors.get("model", model), parameters=parameters or {}),
        settings=EpisodeSettings(**{"time": "fixed", "judge": ModelSpec(name="openai/judge")} | settings),
        factors=factors,
    )


def synthetic_run(
    arms, outcome, *, folder="run", tasks=100, clusters=10, capabilities=CAPABILITIES, repeats=1, **record
):
    """Make a run in memory.

    `outcome(arm's name, task's number, repeat)` gives whether the episode passed, or its status, or fields of its row,
    or None if it has no row.
    """
    arms = [arm(each) if isinstance(each, str) else each for each in arms]
    planned = [
        Task(
            scenario_id=f"scenario_{number}",
            capability=capabilities[number % len(capabilities)],
            cluster=f"universe_{number * clusters // tasks}",
            origin=f"scenario_{number}.json",
            digest=f"{number:064x}",
            repeats={each.name: repeats for each in arms},
        )
        for number in range(tasks)
    ]
    rows = [
        row(each, task, repeat, result)
        for number, task in enumerate(planned)
        for repeat in range(1, repeats + 1)
        for each in arms
        if (result := outcome(each.name, number, repeat)) is not None
    ]
    defaults = {
        "wall_started_at": "2026-01-01T00:00:00+00:00",
        "command": f"are run scenarios --out {folder}",
        "versions": {"are-arena": "0.1.0", "litellm": "1.114.0"},
        "sources": [SourceRecord(name="scenarios")],
        "concurrency": 4,
    }
    return Run(Path(folder), rows, RunRecord(arms=arms, tasks=planned, **defaults | record))


def row(arm, task, repeat, result):
    fields = dict(result) if isinstance(result, dict) else {"status": result}
    status = fields.pop("status")
    status = {True: "passed", False: "failed"}.get(status, status)
    stop_reason = {"passed": "last_turn_closed", "failed": "gate_failed", "budget": "model_call_limit"}.get(
        status, status
    )
    calls = random.Random(f"{arm.name} {task.scenario_id} {repeat}").randint(3, 40)
    kind = "unmatched" if status == "failed" else stop_reason
    defaults = {
        "scenario_id": task.scenario_id,
        "capability": task.capability,
        "cluster": task.cluster,
        "arm": arm.name,
        "agent": arm.agent,
        "model": arm.model.name,
        "scripted": arm.model.is_scripted,
        "repeat": repeat,
        "a2a_apps": None,
        "status": status,
        "stop_reason": stop_reason,
        "passed": None if status in ("infra_error", "judge_error") else status == "passed",
        "failure": None if status == "passed" else RowFailure(kind=kind, message="It went wrong."),
        "rules_disagree": False,
        "used_judge": calls % 2 == 0,
        "trace": "traces/absent.json",
        "model_calls": calls,
        "tool_calls": calls,
        "failed_tool_calls": 0,
        "input_tokens": 9000 * calls,
        "output_tokens": 100 * calls,
        "cached_tokens": 0,
        "tokens_estimated": False,
        "cost_usd": None if arm.model.is_scripted else calls / 200,
        "judge_cost_usd": 0.001,
        "sim_seconds": 2.0 * calls,
        "wall_seconds": 1.5 * calls,
    }
    return Row(**defaults | fields)


def by_chance(rates, seed=0):
    """An outcome in which each arm passes at its rate, and the arms find the same tasks hard."""

    def outcome(name, number, repeat):
        is_shared = random.Random(f"{seed} {name} {number} {repeat}").random() < 0.7
        return (
            random.Random(f"{seed} {number}" if is_shared else f"{seed} {number} {repeat} {name}").random()
            < rates[name]
        )

    return outcome


def save(run):
    """Write a run into its folder, and return the folder."""
    run.folder.mkdir(parents=True)
    (run.folder / RECORD_FILE).write_text(run.record.model_dump_json(), encoding="utf-8")
    for name, rows in ((RESULTS_FILE, run.rows), (ATTEMPTS_FILE, run.attempts)):
        (run.folder / name).write_text("".join(f"{each.model_dump_json()}\n" for each in rows), encoding="utf-8")
    return run.folder
