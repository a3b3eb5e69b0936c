"""Playing planned forks into a folder of their own, which holds no run and so is never read as one."""

import itertools
import queue
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from are_arena.forking.changes import took_effect
from are_arena.forking.models import NO_LONGER_REPLAYS, ForkedModels
from are_arena.forking.plan import Cost, ForkPlan, Variant, fresh_usage
from are_arena.replay.player import Player
from are_arena.store.files import write_whole
from are_core.errors import InputError
from are_core.trace.trace import Status

FORKS_FOLDER = "forks"
FORKS_FILE = "forks.jsonl"


class ForkRow(BaseModel):
    """A line of `forks.jsonl`. docs/blame.md describes each field."""

    format: Literal["are-arena-fork"] = "are-arena-fork"
    version: Literal[1] = 1
    scenario_id: str
    capability: str
    arm: str
    repeat: int
    scripted: bool
    change: str
    step: int
    status: Status | None = None
    passed: bool | None = None
    problem: str | None = None
    cost_usd: float | None = None
    trace: str | None = None


@dataclass(frozen=True)
class Fork:
    """A fork that has been played."""

    variant: Variant
    row: ForkRow
    cost: Cost


def new_folder(run_folder: Path) -> Path:
    """Make the next of `forks/1`, `forks/2` and so on."""
    for number in itertools.count(1):
        folder = run_folder / FORKS_FOLDER / str(number)
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        break
    return folder


def play_forks(plan: ForkPlan, folder: Path, concurrency: int) -> Iterator[Fork]:
    """Yield each fork once it is stored. Variants take turns, so that a server's bad hour meets all of them alike."""
    players = [Player(plan.run, may_run_code=plan.may_run_code) for _ in range(concurrency)]
    idle: queue.LifoQueue[Player] = queue.LifoQueue()
    for player in players:
        idle.put(player)

    def play(number: int, variant: Variant) -> Fork:
        player = idle.get()
        try:
            return _play(plan, variant, player, folder, f"traces/{number}.json")
        finally:
            idle.put(player)

    pool = ThreadPoolExecutor(concurrency)
    try:
        futures = [pool.submit(play, *each) for each in enumerate(plan.variants * plan.times, start=1)]
        with (folder / FORKS_FILE).open("a", encoding="utf-8") as lines:
            for future in as_completed(futures):
                fork = future.result()
                print(fork.row.model_dump_json(), file=lines, flush=True)
                yield fork
    finally:
        pool.shutdown(cancel_futures=True)
        for player in players:
            player.close()


def _play(plan: ForkPlan, variant: Variant, player: Player, folder: Path, trace_path: str) -> Fork:
    episode = variant.row.model_dump(include={"scenario_id", "capability", "arm", "repeat", "scripted"})
    row = ForkRow(**episode, change=variant.change.label, step=variant.branch.replayed + 1)
    try:
        models = ForkedModels(player.recording(variant.row), variant.branch, folder)
        trace = player.play(variant.row, models)
    except InputError as error:
        row.problem = str(error)
        return Fork(variant, row, Cost())
    write_whole(folder / trace_path, trace.to_json())
    cost = Cost.of([usage for _node, usage in fresh_usage(trace, variant.branch)])
    row.status, row.trace, row.cost_usd = trace.status, trace_path, cost.usd
    if not models.was_followed(trace):
        row.problem = NO_LONGER_REPLAYS
    elif trace.status in ("infra_error", "judge_error"):
        row.problem = f"{trace.status}: {trace.stop_detail}"
    elif not took_effect(variant.change, plan.point, trace):
        row.problem = f"the changed {variant.change.label} did not reach its reader."
    else:
        row.passed = trace.status == "passed"
    return Fork(variant, row, cost)
