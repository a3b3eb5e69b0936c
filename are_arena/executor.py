"""Keeping several episodes in flight."""

import itertools
import queue
import threading
from collections.abc import Iterator
from types import TracebackType

from adapters.registry import runs_foreign_code
from are_arena.job import Job
from are_arena.rows import Row
from are_arena.worker import Worker
from are_core.episode.episode import Episode


class _Slot:
    """Plays one episode at a time: in this process, or in its own worker if the code may have to be killed."""

    def __init__(self) -> None:
        self._worker = Worker()
        self._episode: Episode | None = None

    def run(self, job: Job) -> Row:
        needs_worker = any(map(runs_foreign_code, job.arm.frameworks))
        return self._worker.run(job) if needs_worker else job.run(self._watch)

    def close(self) -> None:
        self._worker.close()
        if self._episode is not None:
            self._episode.stop("infra_error", "The run was interrupted.")

    def _watch(self, episode: Episode) -> None:
        self._episode = episode


class Executor:
    """Runs jobs on threads. Leaving the `with` block ends every episode and worker that is left."""

    def __init__(self, concurrency: int) -> None:
        self._slots = [_Slot() for _ in range(concurrency)]
        self._finished: queue.SimpleQueue[tuple[_Slot, Row | BaseException]] = queue.SimpleQueue()

    def __enter__(self) -> "Executor":
        return self

    def __exit__(self, _kind: object, _error: object, _traceback: TracebackType | None) -> None:
        for slot in self._slots:
            slot.close()

    def rows(self, jobs: Iterator[Job]) -> Iterator[Row]:
        """Yield each row as its episode ends. A job is drawn only when there is a slot for it."""
        in_flight = 0
        free = list(self._slots)
        while True:
            for job in itertools.islice(jobs, len(free)):
                threading.Thread(target=self._run, args=(free.pop(), job), daemon=True).start()
                in_flight += 1
            if not in_flight:
                return
            slot, outcome = self._finished.get()
            if isinstance(outcome, BaseException):
                raise outcome
            in_flight -= 1
            free.append(slot)
            yield outcome

    def _run(self, slot: _Slot, job: Job) -> None:
        try:
            self._finished.put((slot, slot.run(job)))
        except BaseException as error:  # noqa: BLE001 - raised again in the caller's thread
            self._finished.put((slot, error))
