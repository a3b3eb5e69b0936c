"""The places on this machine where an episode can be played."""

import threading
from typing import Protocol

from are_arena.execution.job import INTERRUPTED, Job
from are_arena.execution.worker import Worker, WorkerLost
from are_arena.store.rows import EpisodeResult
from are_core.episode.episode import Episode

# A worker that many episodes share can be slow to answer without being stuck.
_SHARED_GRACE_SECONDS = 60.0


class BackendLost(Exception):
    """The process or machine that had an episode went away through no fault of the agent's."""


class Backend(Protocol):
    """Plays any number of jobs at once, each for the thread that calls `run`."""

    def run(self, job: Job) -> EpisodeResult:
        """Play an episode. Raises `BackendLost`."""

    def interrupt(self) -> None:
        """Make the episodes in flight end soon, unscored."""

    def close(self) -> None:
        """End everything that it has started."""


class ThisProcess:
    """Plays episodes on threads, and code that we did not write in workers: one each, so a kill hits no other."""

    def __init__(self) -> None:
        self._episodes: dict[int, Episode] = {}
        self._idle: list[Worker] = []
        self._workers: set[Worker] = set()
        self._lock = threading.Lock()

    def run(self, job: Job) -> EpisodeResult:
        return self._run_isolated(job) if job.arm.runs_foreign_code else self._run_trusted(job)

    def interrupt(self) -> None:
        for episode in list(self._episodes.values()):
            episode.stop("infra_error", INTERRUPTED)
        for worker in list(self._workers):
            worker.interrupt()

    def close(self) -> None:
        for episode in list(self._episodes.values()):
            episode.stop("infra_error", INTERRUPTED)
        for worker in list(self._workers):
            worker.close()

    def _run_trusted(self, job: Job) -> EpisodeResult:
        try:
            return job.run(lambda episode: self._episodes.update({id(job): episode}))
        finally:
            self._episodes.pop(id(job), None)

    def _run_isolated(self, job: Job) -> EpisodeResult:
        with self._lock:
            worker = self._idle.pop() if self._idle else self._start_worker()
        try:
            result = worker.run(job)
        except WorkerLost as lost:
            if not lost.has_started:
                raise BackendLost("The worker process ended before the episode began.") from None
            if lost.exit_status is not None:
                return job.give_up("agent_error", f"The agent's process died with exit status {lost.exit_status}.")
            limit = job.arm.settings.limits.wall_seconds
            return job.give_up("wall_limit", f"The limit of {limit:g} s of real time was reached.")
        if worker.has_leftovers:
            worker.close()
        else:
            self._idle.append(worker)
        return result

    def _start_worker(self) -> Worker:
        worker = Worker()
        self._workers = {each for each in self._workers if each.is_alive} | {worker}
        return worker


class SharedWorker(ThisProcess):
    """Plays the episodes that need no isolation in one further process, to use another core."""

    def __init__(self) -> None:
        super().__init__()
        self._shared: Worker | None = None

    def _run_trusted(self, job: Job) -> EpisodeResult:
        with self._lock:
            worker = self._shared = self._shared if self._shared and self._shared.is_alive else self._start_worker()
        try:
            return worker.run(job, _SHARED_GRACE_SECONDS)
        except WorkerLost:
            raise BackendLost("The worker process that played it was lost.") from None
