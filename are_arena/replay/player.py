"""Playing a stored episode again, with replies from any source."""

from adapters.registry import runs_foreign_code
from are_arena.arms import Arm
from are_arena.execution.job import Job, ModelSource
from are_arena.execution.worker import Worker, WorkerLost
from are_arena.store.rows import EpisodeResult, Row
from are_arena.store.run import Run
from are_core.base.agent_names import is_named
from are_core.errors import InputError, shorten
from are_core.trace.trace import Trace


class Player:
    """Plays one episode at a time, in a worker process if its agents are foreign code.

    Args:
        may_run_code: Whether to run the agents, commands and generated code that the folder names.
        wall_seconds: The real time after which an episode is ended; None for the run's own limit.
    """

    def __init__(self, run: Run, *, may_run_code: bool, wall_seconds: float | None = None) -> None:
        self._run = run
        self._may_run_code = may_run_code
        self._wall_seconds = wall_seconds
        self._worker: Worker | None = None

    def recording(self, row: Row) -> Trace:
        """Read an episode's trace. Raises `InputError` if the episode cannot be played again."""
        if not row.deterministic:
            raise InputError("it was played on real apps, which a replay never starts.")
        if row.unmetered:
            raise InputError("its agent used a model that the gateway did not see, so no replies were recorded.")
        if row.tool_calls is None:
            raise InputError(f"its trace was lost, or it never began ({row.stop_reason}).")
        foreign = _foreign_agents(self._arm(row))
        if foreign and not self._may_run_code:
            raise InputError(
                f"{shorten(foreign[0])!r} runs code that the folder names or holds. If you trust it, pass --run-code."
            )
        recorded = self._run.trace(row)
        if not _is_whole(recorded):
            raise InputError(f"{row.trace}: its requests refer to messages or tools that it does not hold.")
        return recorded

    def play(self, row: Row, models: ModelSource) -> Trace:
        """Play an episode whose `recording` could be read, and return the new trace. Raises `InputError`."""
        job = Job(
            document=self._run.document(row),
            capability=row.capability,
            arm=self._arm(row),
            repeat=row.repeat,
            attempt=row.attempt,
            models=models,
            has_report=False,
            starts_real_apps=False,
        )
        try:
            result = self._in_worker(job) if _foreign_agents(job.arm) else job.run(lambda _episode: None)
        except WorkerLost as lost:
            raise InputError(
                "its process stopped answering, and was killed."
                if lost.exit_status is None
                else f"its process died with exit status {lost.exit_status}."
            ) from None
        trace = Trace.model_validate_json(result.files[result.row.trace])
        if result.row.tool_calls is None:
            raise InputError(trace.stop_detail)
        return trace

    def close(self) -> None:
        if self._worker is not None:
            self._worker.close()
        self._worker = None

    def _arm(self, row: Row) -> Arm:
        arm = self._run.record.arm(row.arm).under(row.capability)
        if self._wall_seconds is None:
            return arm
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
