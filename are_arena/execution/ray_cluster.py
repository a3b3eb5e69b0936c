"""Playing episodes on a Ray cluster."""

import logging
import os
import pickle
import queue
import sys
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import ray

from are_arena.execution.backends import Backend, BackendLost, ThisProcess
from are_arena.execution.job import Job
from are_arena.execution.live_models import LiveModels
from are_arena.execution.memory import tune_own_process
from are_arena.execution.worker import pack
from are_arena.store.rows import EpisodeResult
from are_core.errors import InfraError, InputError, shorten
from are_core.journal.link import Link, Send

_POLL_SECONDS = 1.0
_ANSWER_SECONDS = 120.0
# About a second apart. On a busy node an actor takes long to start again, and jobs sent to it before then are lost.
_RESTART_TRIES = 60


class _Actor(ThisProcess):
    """A Ray worker, which plays jobs just as the run's own process would."""

    def __init__(self, working_folder: str) -> None:
        super().__init__()
        tune_own_process()
        self._messages: queue.SimpleQueue[tuple[int, dict[str, Any]]] = queue.SimpleQueue()
        self._answers: dict[int, queue.SimpleQueue[dict[str, Any]]] = {}
        self._link = Link(self._ask_the_run)
        with suppress(OSError):
            os.chdir(working_folder)

    def run_packed(self, packed: bytes) -> EpisodeResult:
        return self.run(_with_journal(pickle.loads(packed), self._link))

    def next_message(self) -> tuple[int, dict[str, Any]] | None:
        """Wait for a message to the journal. The run fetches these, so it needs no port that a node can reach."""
        with suppress(queue.Empty):
            return self._messages.get(timeout=_POLL_SECONDS)
        return None

    def answer(self, ticket: int, answer: dict[str, Any]) -> None:
        if waiting := self._answers.pop(ticket, None):
            waiting.put(answer)

    def _ask_the_run(self, message: dict[str, Any]) -> dict[str, Any]:
        ticket = uuid.uuid4().int
        answers = self._answers[ticket] = queue.SimpleQueue()
        self._messages.put((ticket, message))
        try:
            return answers.get(timeout=_ANSWER_SECONDS)
        except queue.Empty:
            raise InfraError("The run's journal did not answer the Ray worker.") from None


class _RayBackend:
    """One actor. Ray starts it again if it dies, and holds later calls until it is back."""

    def __init__(self, episodes_at_once: int) -> None:
        # More threads than episodes, so that an interruption and the journal's messages and answers get through.
        options = {"num_cpus": 1, "max_concurrency": episodes_at_once + 3, "max_restarts": -1}
        actor_class: Any = ray.remote(_Actor)
        self._actor = actor_class.options(**options).remote(str(Path.cwd()))
        self._relay: threading.Thread | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    def run(self, job: Job) -> EpisodeResult:
        with self._lock:
            if self._relay is None and isinstance(job.models, LiveModels):
                self._relay = threading.Thread(target=self._fetch_messages, args=(job.models.journal,), daemon=True)
                self._relay.start()
        try:
            result: EpisodeResult = ray.get(self._actor.run_packed.remote(pack(_with_journal(job, None))))
        except ray.exceptions.RayError as error:
            cause = shorten(" ".join(str(error).split()), 300)
            with suppress(ray.exceptions.RayError):
                ray.get(self._actor.__ray_ready__.options(max_task_retries=_RESTART_TRIES).remote())
            raise BackendLost(f"The Ray worker that played it was lost: {cause}") from None
        return result

    def interrupt(self) -> None:
        self._actor.interrupt.remote()

    def close(self) -> None:
        self._is_closed = True
        with suppress(ray.exceptions.RayError):
            ray.get(self._actor.close.remote(), timeout=5)
        ray.kill(self._actor)
        if self._relay:
            self._relay.join(2 * _POLL_SECONDS)

    def _fetch_messages(self, journal: Send) -> None:
        def answer(ticket: int, message: dict[str, Any]) -> None:
            content = journal(message)
            # A call after Ray has been shut down would start it again.
            if not self._is_closed:
                self._actor.answer.remote(ticket, content)

        while not self._is_closed:
            try:
                if fetched := ray.get(self._actor.next_message.remote()):
                    # On a thread, since the journal may hold it until another episode's reply is there.
                    threading.Thread(target=answer, args=fetched, daemon=True).start()
            except ray.exceptions.RayError:
                time.sleep(0.1)  # The actor is being started again.


def _with_journal(job: Job, journal: Any) -> Job:
    return replace(job, models=replace(job.models, journal=journal)) if isinstance(job.models, LiveModels) else job


@contextmanager
def ray_backends(address: str | None, workers: int | None, concurrency: int) -> Iterator[list[Backend]]:
    """Yield an actor for each free core that the episodes in flight can use, on a local cluster without an address."""
    is_ours = not ray.is_initialized()
    if is_ours:
        _connect(address)
    try:
        free_cores = int(ray.available_resources().get("CPU", 0))
        if not free_cores:
            raise InputError("the Ray cluster has no free CPU. Wait for its other jobs, or add a node.")
        count = min(workers or free_cores, free_cores, concurrency)
        yield [_RayBackend(-(-concurrency // count)) for _ in range(count)]
    finally:
        if is_ours:
            ray.shutdown()


def _connect(address: str | None) -> None:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    local: dict[str, Any] = {
        "include_dashboard": False,
        "runtime_env": {"env_vars": {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}},
    }
    try:
        ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False, **({} if address else local))
    except (ConnectionError, ValueError, RuntimeError) as error:
        cause = shorten(" ".join(str(error).split()), 300)
        raise InputError(f"no Ray cluster could be reached at {address or 'this machine'}: {cause}") from None
