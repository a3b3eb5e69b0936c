"""The places on this machine where an episode can be played."""

import threading
from typing import Protocol

from are_arena.execution.job import INTERRUPTED, Job
from are_arena.execution.libraries import libraries_of
from are_arena.execution.template import Template
from are_arena.execution.worker import Worker, WorkerLost
from are_arena.store.rows import EpisodeResult
from are_core.episode.episode import Episode
from are_core.episode.wall_clock import wall_limit_message

# A worker that many episodes share can be slow to answer without being stuck.
_SHARED_GRACE_SECONDS = 60.0
_IDLE_WORKERS = 16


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
    """Plays episodes on threads, and code that we did not write in workers: one each, so a kill hits no other.

    A worker only ever plays the same agents, so that what their code does to the process affects no others.
    """

    def __init__(self, template: Template | None = None) -> None:
        self._template = template or Template()
        self._episodes: dict[int, Episode] = {}
        self._idle: dict[Worker, object] = {}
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
        # First, since a template that is still importing would keep the workers from closing.
        self._template.close()
        for worker in list(self._workers):
            worker.close()

    def _run_trusted(self, job: Job) -> EpisodeResult:
        try:
            return job.run(lambda episode: self._episodes.update({id(job): episode}))
        finally:
            self._episodes.pop(id(job), None)

    def _run_isolated(self, job: Job) -> EpisodeResult:
        agents = (job.arm.frameworks, job.arm.code_digest)
        worker = self._take_idle(agents) or self._fork_worker(job)
        try:
            result = worker.run(job)
        except WorkerLost as lost:
            if not lost.has_started:
                raise BackendLost("The worker process ended before the episode began.") from None
            if lost.exit_status is not None:
                return job.give_up("agent_error", f"The agent's process died with exit status {lost.exit_status}.")
            return job.give_up("wall_limit", wall_limit_message(job.arm.settings.limits.wall_seconds))
        if worker.has_leftovers:
            worker.close()
        else:
            self._keep_idle(worker, agents)
        return result

    def _take_idle(self, agents: object) -> Worker | None:
        with self._lock:
            for worker, played in self._idle.items():
                if played == agents:
                    del self._idle[worker]
                    return worker
        return None

    def _keep_idle(self, worker: Worker, agents: object) -> None:
        with self._lock:
            self._idle[worker] = agents
            if len(self._idle) > _IDLE_WORKERS:
                oldest = next(iter(self._idle))
                del self._idle[oldest]
                oldest.close()

    def _fork_worker(self, job: Job) -> Worker:
        try:
            process = self._template.start_process(libraries_of(job.arm))
        except (OSError, EOFError) as error:
            raise BackendLost(f"No worker process could be started: {error!r}.") from None
        with self._lock:
            return self._watch(Worker(process))

    def _watch(self, worker: Worker) -> Worker:
        self._workers = {each for each in self._workers if each.is_alive} | {worker}
        return worker


class SharedWorker(ThisProcess):
    """Plays the episodes that need no isolation in one further process, to use another core."""

    def __init__(self, template: Template) -> None:
        super().__init__(template)
        self._shared: Worker | None = None

    def _run_trusted(self, job: Job) -> EpisodeResult:
        with self._lock:
            worker = self._shared = self._shared if self._shared and self._shared.is_alive else self._watch(Worker())
        try:
            return worker.run(job, _SHARED_GRACE_SECONDS)
        except WorkerLost:
            raise BackendLost("The worker process that played it was lost.") from None
