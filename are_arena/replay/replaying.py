"""Replaying a run's episodes, each held against its trace."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from adapters.registry import runs_foreign_code
from are_arena.arms import Arm
from are_arena.execution.job import Job
from are_arena.execution.worker import Worker, WorkerLost
from are_arena.replay.divergence import Divergence, first_divergence, was_interrupted
from are_arena.replay.recording import RecordedModels
from are_arena.rescoring.flips import FIRST_VERDICTS_FILE
from are_arena.store.rows import EpisodeResult, Row
from are_arena.store.run import Run
from are_core.base.agent_names import is_named
from are_core.errors import InputError, shorten, unknown
from are_core.trace.trace import Trace


@dataclass(frozen=True)
class Replay:
    """What came of replaying one episode. With neither a divergence nor an obstacle, it is identical.

    Attributes:
        obstacle: Why it cannot be replayed.
        is_partial: Whether only its steps were compared, because something that no replay meets again ended it.
    """

    row: Row
    divergence: Divergence | None = None
    obstacle: str | None = None
    is_partial: bool = False


def choose_rows(run: Run, arms: Sequence[str], scenarios: Sequence[str], repeats: Sequence[int]) -> list[Row]:
    """Return the episodes that match every filter that is given. Raises `InputError`."""
    if (run.folder / FIRST_VERDICTS_FILE).exists():
        raise InputError(
            f"{run.folder}: was judged again or reviewed, and its turns were played under the first verdicts. "
            "Replay the run that it came from."
        )
    rows = sorted(run.rows, key=lambda row: row.episode)
    for what, field, wanted in (
        ("arm", "arm", arms),
        ("scenario", "scenario_id", scenarios),
        ("repeat", "repeat", repeats),
    ):
        known = dict.fromkeys(getattr(row, field) for row in run.rows)
        if stranger := [each for each in wanted if each not in known]:
            raise InputError(shorten(f"{run.folder}: {unknown(what, str(stranger[0]), map(str, known))}", 600))
        rows = [row for row in rows if not wanted or getattr(row, field) in wanted]
    if not rows:
        raise InputError(f"{run.folder}: has no such finished episode.")
    return rows


def replay(run: Run, rows: Sequence[Row], *, may_run_code: bool, wall_seconds: float) -> Iterator[Replay]:
    """Replay episodes one after another. No model is called and nothing is written.

    Args:
        may_run_code: Whether to run the agents, commands and generated code that the folder names.
        wall_seconds: The real time after which a replay is ended.
    """
    replayer = _Replayer(run, may_run_code, wall_seconds)
    try:
        for row in rows:
            try:
                yield replayer.replay(row)
            except InputError as error:
                yield Replay(row, obstacle=str(error))
    finally:
        replayer.close()


class _Replayer:
    def __init__(self, run: Run, may_run_code: bool, wall_seconds: float) -> None:
        self._run = run
        self._may_run_code = may_run_code
        self._wall_seconds = wall_seconds
        self._worker: Worker | None = None

    def replay(self, row: Row) -> Replay:
        """Raises `InputError` if the episode cannot be replayed."""
        arm = self._run.record.arm(row.arm).under(row.capability)
        if not row.deterministic:
            raise InputError("it was played on real apps, which a replay never starts.")
        if row.unmetered:
            raise InputError("its agent used a model that the gateway did not see, so no replies were recorded.")
        if row.tool_calls is None:
            raise InputError(f"its trace was lost, or it never began ({row.stop_reason}).")
        foreign = _foreign_agents(arm)
        if foreign and not self._may_run_code:
            raise InputError(
                f"{shorten(foreign[0])!r} runs code that the folder names or holds. If you trust it, pass --run-code."
            )
        recorded = self._run.trace(row)
        if not _is_whole(recorded):
            raise InputError(f"{row.trace}: its requests refer to messages or tools that it does not hold.")
        job = Job(
            document=self._run.document(row),
            capability=row.capability,
            arm=self._limited(arm),
            repeat=row.repeat,
            attempt=row.attempt,
            models=RecordedModels(recorded),
            has_report=False,
            starts_real_apps=False,
        )
        try:
            result = self._in_worker(job) if foreign else job.run(lambda _episode: None)
        except WorkerLost as lost:
            raise InputError(
                "its process stopped answering, and was killed."
                if lost.exit_status is None
                else f"its process died with exit status {lost.exit_status}."
            ) from None
        replayed = Trace.model_validate_json(result.files[result.row.trace])
        if result.row.tool_calls is None:
            raise InputError(replayed.stop_detail)
        return Replay(row, first_divergence(recorded, replayed), is_partial=was_interrupted(recorded))

    def close(self) -> None:
        if self._worker is not None:
            self._worker.close()
        self._worker = None

    def _limited(self, arm: Arm) -> Arm:
        limits = arm.settings.limits.model_copy(update={"wall_seconds": self._wall_seconds})
        return arm.model_copy(update={"settings": arm.settings.model_copy(update={"limits": limits})})

    def _in_worker(self, job: Job) -> EpisodeResult:
        worker = self._worker = self._worker or Worker()
        try:
            return worker.run(job)
        finally:
            if worker.has_leftovers or not worker.is_alive:
                self.close()


def _foreign_agents(arm: Arm) -> list[str]:
    """Every agent that the record names is looked at, even in combinations that no run writes."""
    nodes = [node.framework_label for node in arm.team.topology.agents.values()] if arm.team else []
    return [each for each in (*arm.frameworks, *nodes) if runs_foreign_code(each) or not is_named(each)]


def _is_whole(trace: Trace) -> bool:
    messages, toolsets = range(len(trace.messages)), range(len(trace.toolsets))
    return all(
        all(index is None or index in messages for index in (*call.messages, call.reply))
        and (call.toolset is None or call.toolset in toolsets)
        for call in trace.model_calls
    )
