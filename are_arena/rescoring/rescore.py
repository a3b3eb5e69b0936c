"""Judging a run's traces again, into a new run folder."""

import hashlib
import itertools
import re
import shutil
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from are_arena.arms import Arm
from are_arena.rescoring.flips import FIRST_VERDICTS_FILE, LOST, FirstVerdict, Rescored
from are_arena.rescoring.judges import stored_judge
from are_arena.rescoring.verdicts import judged_again
from are_arena.store.files import write_whole
from are_arena.store.rows import EpisodeResult, Measurements, Row, RowFailure, row_from, total_cost
from are_arena.store.run import Run, open_run, was_given_up
from are_arena.store.run_folder import JUDGE_CACHE_FILE, read_record
from are_arena.store.run_writer import RunWriter
from are_core.base.json_text import dump_json
from are_core.episode.providers import open_judge
from are_core.errors import InputError
from are_core.scenario.loading import load_scenario
from are_core.servers.faults import setup_fault_in
from are_core.trace.trace import Trace
from are_core.verifier.judge import Judge

_load_recent = lru_cache(maxsize=2)(load_scenario)


@dataclass(frozen=True)
class Rescoring:
    """How to judge a run again.

    Attributes:
        scoring: New values for `judge`, `rules` and `rubric`. Only a judge that is named here is ever called: the
            run's own could send a key wherever its folder says, so that one answers from the traces alone.
        origin: What the user named, which the default folder is put beside.
    """

    scoring: Mapping[str, Any]
    origin: Path
    out: Path | None = None
    concurrency: int = 4
    on_episode: Callable[[], None] = lambda: None


def rescore(run: Run, rescoring: Rescoring) -> Rescored:
    """Write the run with new verdicts to a folder of its own, or finish an earlier try at that. Raises `InputError`."""
    if not run.rows:
        raise InputError(f"{rescoring.origin}: has no finished episode to judge.")
    if run.record.own_apps and not run.own_apps:
        raise InputError(
            f"{rescoring.origin}: was played with {', '.join(run.record.own_apps)}. Pass it with --own-app."
        )
    arms = [
        arm.model_copy(update={"settings": arm.settings.model_copy(update=rescoring.scoring)})
        for arm in run.record.arms
    ]
    if rescoring.scoring.get("judge"):
        open_judge(arms[0].settings, Path())  # A wrong name is refused before a folder is made.
    if arms[0].settings.judge is None and any(
        row.scoring == "rubric" or row.rubric_passed is not None for row in run.rows
    ):
        raise InputError(f"{rescoring.origin}: has rubrics, which the exact judge cannot decide. Pass --judge MODEL.")
    rows = sorted(run.rows, key=lambda row: row.episode)
    first = [FirstVerdict(**row.model_dump(), trace_digest=_digest(run, row)) for row in rows]
    first_lines = b"".join(dump_json(each.model_dump()) + b"\n" for each in first)
    folder = _folder(rescoring, arms[0], first_lines)
    note = f"These are the episodes of {rescoring.origin}, judged again."
    record = run.record.model_copy(update={"arms": arms, "warnings": [*run.record.warnings, note]})
    with RunWriter(folder, record) as writer, ThreadPoolExecutor(rescoring.concurrency) as pool:
        write_whole(folder / FIRST_VERDICTS_FILE, first_lines)
        _carry_over(run, writer)
        judging = _Judging(run, {arm.name: arm for arm in arms}, folder, bool(rescoring.scoring.get("judge")))
        pending = (row for row in rows if row.episode not in writer.scored)
        # In batches, so that memory stays flat and Ctrl-C has little to wait for.
        while batch := list(itertools.islice(pending, 4 * rescoring.concurrency)):
            for row, played in zip(batch, pool.map(judging.judge, batch), strict=True):
                _stop_if_refused(played.row, folder)
                with suppress(InputError):  # The row already says so if the scenario's copy is lost.
                    writer.keep_scenario(run.document(row))
                writer.add(played)
                rescoring.on_episode()
    return Rescored(open_run(folder), first)


@dataclass(frozen=True)
class _Judging:
    run: Run
    arms: Mapping[str, Arm]
    folder: Path
    may_call_judge: bool

    def judge(self, row: Row) -> EpisodeResult:
        if was_given_up(row):
            return _unchanged(self.run, row)
        try:
            saved, document = self.run.trace(row), self.run.document(row)
        except InputError as error:
            return _unscored(row, f"{LOST} {error}")
        arm = self.arms[row.arm].under(row.capability)
        judge = self._open_judge(arm, saved)
        trace = judged_again(saved, _load_recent(document), arm, judge)
        judged = row_from(trace, arm, row.cluster, judge.spent if judge else (), row.attempt)
        measured = {name: getattr(row, name) for name in Measurements.model_fields}
        is_same_judge = judge is not None and arm.settings.judge == self.run.record.arm(row.arm).settings.judge
        measured["judge_cost_usd"] = total_cost([judged.judge_cost_usd, row.judge_cost_usd if is_same_judge else 0.0])
        return EpisodeResult.of(trace, judged.model_copy(update=measured))

    def _open_judge(self, arm: Arm, saved: Trace) -> Judge | None:
        judge = open_judge(arm.settings, self.folder / JUDGE_CACHE_FILE) if self.may_call_judge else None
        if judge is None:
            return stored_judge(arm.settings.judge, saved.judge_answers)
        judge.recall(saved.judge_answers)
        return judge


def _unchanged(run: Run, row: Row) -> EpisodeResult:
    """Copy an attempt that has nothing to judge, with its trace if that is still there."""
    try:
        return EpisodeResult.of(run.trace(row), row)
    except InputError:
        return EpisodeResult(row, {})


def _unscored(row: Row, message: str) -> EpisodeResult:
    """The first verdict cannot stand in, since it came from another judge or other rules."""
    outcome = {"status": "infra_error", "failure": RowFailure(kind="infra_error", message=message), "used_judge": False}
    cleared = dict.fromkeys(("passed", "rules_disagree", "rubric_passed"))
    return EpisodeResult(row.model_copy(update=outcome | cleared), {})


def _digest(run: Run, row: Row) -> str | None:
    try:
        return hashlib.sha256(run.trace(row).to_json()).hexdigest()
    except InputError:
        return None


def _folder(rescoring: Rescoring, arm: Arm, first_lines: bytes) -> Path:
    def is_usable(folder: Path) -> bool:
        kept = folder / FIRST_VERDICTS_FILE
        is_empty = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
        return is_empty or (kept.is_file() and kept.read_bytes() == first_lines and has_same_rubric(folder))

    def has_same_rubric(folder: Path) -> bool:
        return read_record(folder).arms[0].settings.rubric == arm.settings.rubric

    if rescoring.out is not None:
        if not is_usable(rescoring.out) or rescoring.out.resolve() == rescoring.origin.resolve():
            raise InputError(f"{rescoring.out}: is in use. The new verdicts need a new or empty folder.")
        return rescoring.out
    origin = rescoring.origin if rescoring.origin.name not in ("", "..") else rescoring.origin.resolve()
    judge = arm.settings.judge
    label = re.sub(r"[^\w.-]+", "-", judge.name)[-60:] if judge else "exact"
    scorer = "rubric" if arm.settings.rubric else arm.settings.rules
    name = f"{origin.name if origin.is_dir() else origin.stem}.{label}.{scorer}"
    names = (f"{name}.{number}" if number > 1 else name for number in itertools.count(1))
    return next(filter(is_usable, map(origin.with_name, names)))


def _carry_over(run: Run, writer: RunWriter) -> None:
    """Keep the cost of earlier attempts, and the answers that the same judge has given in other episodes."""
    for row in sorted(run.attempts, key=lambda row: row.attempt):
        if row.attempt >= writer.next_attempt(row.episode):
            writer.add(_unchanged(run, row), is_final=False)
    cache, copy = run.folder / JUDGE_CACHE_FILE, writer.folder / JUDGE_CACHE_FILE
    if cache.is_file() and not cache.is_symlink() and not copy.exists():
        shutil.copyfile(cache, copy)


def _stop_if_refused(row: Row, folder: Path) -> None:
    message = row.failure.message if row.status == "judge_error" and row.failure else ""
    if (fault := setup_fault_in(message)) and fault.repeats == 1:
        raise InputError(f"{message} Judging has stopped; {folder} holds what was done.")
