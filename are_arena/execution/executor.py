"""Keeping several episodes in flight."""

import os
import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from adapters.custom.code_files import file_digest
from are_arena.execution.backends import Backend, BackendLost, SharedWorker, ThisProcess
from are_arena.execution.job import Job
from are_arena.execution.template import Template
from are_arena.planning.experiment import Experiment
from are_arena.store.rows import EpisodeResult
from are_core.base.extras import require_extra

_TRIES_WHEN_BACKENDS_ARE_LOST = 3
_UNWIND_SECONDS = 3.0
_CONCURRENCY_WITH_REAL_MODELS = 4
# A worker takes seconds to import litellm and a framework, and an episode a few hundredths of one.
_EPISODES_THAT_REPAY_A_WORKER = 150
# About as many episodes as one interpreter serves before replies wait to be read.
_REAL_EPISODES_FOR_A_PROCESS = 16


@dataclass(frozen=True)
class Attempt:
    """A finished attempt. If it is not final, its backend was lost and the episode is being played again."""

    result: EpisodeResult
    is_final: bool = True


class Executor:
    """Gives each episode in flight a thread, which has a backend play it."""

    def __init__(self, backends: Sequence[Backend], concurrency: int) -> None:
        self._backends = backends
        self._free = [backends[slot % len(backends)] for slot in reversed(range(concurrency))]
        self._concurrency = concurrency
        self._finished: queue.SimpleQueue[tuple[Backend, Attempt | BaseException]] = queue.SimpleQueue()
        self._is_interrupted = False

    def play(self, jobs: Iterator[Job], store: Callable[[Attempt], None]) -> None:
        """Play the jobs, drawing each only when there is room for it. `store` is called in this thread."""
        while True:
            while self._free and (job := next(jobs, None)):
                threading.Thread(target=self._run, args=(self._free.pop(), job), daemon=True).start()
            if len(self._free) == self._concurrency:
                return
            # With a timeout, since on some systems Ctrl-C cannot end a wait that has none.
            self._collect(store, 1.0)

    def interrupt(self, store: Callable[[Attempt], object]) -> None:
        """End the episodes in flight, and store those that come back soon, so that their cost is known."""
        self._is_interrupted = True
        deadline = time.monotonic() + _UNWIND_SECONDS
        while len(self._free) < self._concurrency and time.monotonic() < deadline:
            for backend in self._backends:
                backend.interrupt()
            self._collect(store, 0.25)

    def _collect(self, store: Callable[[Attempt], object], timeout_seconds: float) -> None:
        try:
            backend, outcome = self._finished.get(timeout=timeout_seconds)
        except queue.Empty:
            return
        if not isinstance(outcome, Attempt) or outcome.is_final:
            self._free.append(backend)
        if isinstance(outcome, BaseException):
            raise outcome
        store(outcome)

    def _run(self, backend: Backend, job: Job) -> None:
        try:
            for tries in range(1, _TRIES_WHEN_BACKENDS_ARE_LOST + 1):
                try:
                    attempt = Attempt(_refusal_if_edited(job) or backend.run(job))
                except BackendLost as lost:
                    is_last = tries == _TRIES_WHEN_BACKENDS_ARE_LOST or self._is_interrupted
                    attempt = Attempt(job.give_up("infra_error", str(lost)), is_final=is_last)
                self._finished.put((backend, attempt))
                if attempt.is_final:
                    return
                job = replace(job, attempt=job.attempt + 1)
        except BaseException as error:  # noqa: BLE001 - raised again in the caller's thread
            self._finished.put((backend, error))


def _refusal_if_edited(job: Job) -> EpisodeResult | None:
    """Leave an episode unscored rather than play it with other code than the run's earlier ones."""
    for path, digest in job.arm.code_paths.items():
        if file_digest(path) != digest:
            return job.give_up("infra_error", f"{path} was changed during the run. Change it back to resume.")
    return None


def choose_concurrency(experiment: Experiment, episodes: int) -> int:
    """Return how many episodes to keep in flight. A scripted one never waits, so more only help on more cores."""
    settings = experiment.settings
    if settings.concurrency:
        return settings.concurrency
    if experiment.waits_for_models:
        return _CONCURRENCY_WITH_REAL_MODELS
    return settings.workers or (_cores() if settings.executor == "ray" else max(_workers_repaid(episodes), 1))


@contextmanager
def open_executor(experiment: Experiment, concurrency: int, episodes: int) -> Iterator[Executor]:
    """Start the backends that suit a run, and end them and all their episodes afterwards."""
    settings, concurrency = experiment.settings, min(concurrency, episodes)
    if settings.executor == "ray":
        require_extra("ray", "ray", "--executor ray")
        from are_arena.execution.ray_cluster import ray_backends

        with ray_backends(settings.address, settings.workers, concurrency) as backends, _closing(backends):
            yield Executor(backends, concurrency)
        return
    useful = -(-concurrency // _REAL_EPISODES_FOR_A_PROCESS) if experiment.waits_for_models else concurrency
    automatic = min(useful, _workers_repaid(episodes))
    workers = (automatic if automatic > 1 else 0) if settings.workers is None else min(settings.workers, concurrency)
    template = Template()
    local: list[Backend] = [SharedWorker(template) for _ in range(workers)] if workers else [ThisProcess(template)]
    with _closing(local):
        yield Executor(local, concurrency)


@contextmanager
def _closing(backends: Sequence[Backend]) -> Iterator[None]:
    try:
        yield
    finally:
        for backend in backends:
            backend.close()


def _workers_repaid(episodes: int) -> int:
    return min(_cores(), episodes // _EPISODES_THAT_REPAY_A_WORKER)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
