"""Playing episodes on a Ray cluster."""

import logging
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import ray

from are_arena.execution.backends import Backend, BackendLost, ThisProcess
from are_arena.execution.job import Job
from are_arena.execution.memory import tune_own_process
from are_arena.execution.worker import pack
from are_arena.store.rows import EpisodeResult
from are_core.errors import InputError, shorten


class _Actor(ThisProcess):
    """A Ray worker, which plays jobs just as the run's own process would."""

    def __init__(self, working_folder: str) -> None:
        super().__init__()
        tune_own_process()
        with suppress(OSError):
            os.chdir(working_folder)

    def run_packed(self, packed: bytes) -> EpisodeResult:
        return self.run(pickle.loads(packed))


class _RayBackend:
    """One actor. Ray starts it again if it dies, and holds later calls until it is back."""

    def __init__(self, episodes_at_once: int) -> None:
        # One more thread than episodes, so that an interruption gets through.
        options = {"num_cpus": 1, "max_concurrency": episodes_at_once + 1, "max_restarts": -1}
        actor_class: Any = ray.remote(_Actor)
        self._actor = actor_class.options(**options).remote(str(Path.cwd()))

    def run(self, job: Job) -> EpisodeResult:
        try:
            result: EpisodeResult = ray.get(self._actor.run_packed.remote(pack(job)))
        except ray.exceptions.RayError as error:
            cause = shorten(" ".join(str(error).split()), 300)
            with suppress(ray.exceptions.RayError):
                ray.get(self._actor.__ray_ready__.options(max_task_retries=5).remote())
            raise BackendLost(f"The Ray worker that played it was lost: {cause}") from None
        return result

    def interrupt(self) -> None:
        self._actor.interrupt.remote()

    def close(self) -> None:
        with suppress(ray.exceptions.RayError):
            ray.get(self._actor.close.remote(), timeout=5)
        ray.kill(self._actor)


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
