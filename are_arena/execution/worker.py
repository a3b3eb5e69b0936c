"""Supervising a process that plays episodes for a run, and can be killed."""

import itertools
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import IO, Any, Protocol

import cloudpickle

from are_arena.execution import worker_process
from are_arena.execution.job import Job
from are_arena.store.rows import EpisodeResult
from are_core.base.supervisor import end_process_tree
from are_core.errors import InputError

_GRACE_SECONDS = 3.0


class WorkerLost(Exception):
    """A worker died or fell silent before it had finished an episode."""

    def __init__(self, *, has_started: bool, exit_status: int | None) -> None:
        super().__init__()
        self.has_started = has_started
        self.exit_status = exit_status


class Process(Protocol):
    """A process that runs `serve`. Its number stays its own until `wait` is called."""

    @property
    def pid(self) -> int: ...
    @property
    def stdin(self) -> IO[bytes] | None: ...
    @property
    def stdout(self) -> IO[bytes] | None: ...
    @property
    def returncode(self) -> int | None: ...
    def wait(self) -> int: ...


def start_python(module: str, stdin: Any = subprocess.PIPE, stdout: int = subprocess.PIPE) -> subprocess.Popen[bytes]:
    """Start an interpreter that finds what this one finds, and calls a module's `serve`."""
    # Not multiprocessing: its workers import the caller's main module again, which unguarded scripts cannot bear.
    command = [sys.executable, "-P", "-c", f"from {module} import serve; serve()"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(path or os.curdir for path in sys.path)}
    return subprocess.Popen(command, stdin=stdin, stdout=stdout, env=environment)


class _Watched:
    """An episode in a worker. The worker ends it at the wall limit, unless its code keeps the interpreter to itself."""

    def __init__(self, wall_seconds: float, grace_seconds: float) -> None:
        self.result: EpisodeResult | None = None
        self._wall_seconds = wall_seconds
        self._grace_seconds = grace_seconds
        # Starting has no limit, since on a busy machine it can take any time.
        self._give_up_at = math.inf
        self._ended = threading.Event()

    @property
    def has_started(self) -> bool:
        return self._give_up_at < math.inf

    def note_alive(self, charged_seconds: float) -> None:
        self._give_up_at = time.monotonic() + max(self._wall_seconds - charged_seconds, 0) + self._grace_seconds

    def end(self, result: EpisodeResult | None) -> None:
        self.result = self.result or result
        self._ended.set()

    def wait(self) -> bool:
        """Tell whether it has ended before the worker was silent for too long."""
        while (seconds := self._give_up_at - time.monotonic()) > 0:
            if self._ended.wait(min(seconds, self._grace_seconds)):
                return True
        return False


class Worker:
    """The supervising side of one process. Several threads may each run a job in it.

    Attributes:
        has_leftovers: Whether an agent's thread has outlived its episode.
    """

    def __init__(self, process: Process | None = None) -> None:
        self._process = process or start_python(worker_process.__name__)
        self.is_alive = True
        self.has_leftovers = False
        self._tickets = itertools.count()
        self._watched: dict[int, _Watched] = {}
        self._sending = threading.Lock()
        threading.Thread(target=self._forward, args=(self._process.stdout,), daemon=True).start()

    def run(self, job: Job, grace_seconds: float = _GRACE_SECONDS) -> EpisodeResult:
        """Play an episode. Raises `WorkerLost`, by which time the process is gone."""
        ticket = next(self._tickets)
        watched = self._watched[ticket] = _Watched(job.arm.settings.limits.wall_seconds, grace_seconds)
        # Apart from the job, the content goes to the pipe as it is. Copies of it were most of a busy run's memory.
        self._send(ticket, (pack(job.with_content(b"")), job.document.content))
        is_silent = self.is_alive and not watched.wait()
        del self._watched[ticket]
        if watched.result:
            return watched.result
        self.close()
        raise WorkerLost(has_started=watched.has_started, exit_status=None if is_silent else self._process.returncode)

    def interrupt(self) -> None:
        """Ask it to end its episodes, which then come back unscored."""
        self._send(None, None)

    def close(self) -> None:
        """Kill the process and all that it has started."""
        self.is_alive = False
        if self._process.returncode is None:
            end_process_tree(self._process.pid)
        self._process.wait()
        with suppress(OSError):
            assert self._process.stdin is not None
            self._process.stdin.close()

    def _send(self, ticket: int | None, job: tuple[bytes, bytes] | None) -> None:
        with self._sending, suppress(OSError, ValueError):
            assert self._process.stdin is not None
            pickle.dump((ticket, job), self._process.stdin)
            self._process.stdin.flush()

    def _forward(self, stream: IO[bytes]) -> None:
        try:
            with stream, suppress(EOFError, pickle.UnpicklingError):
                while True:
                    kind, content = pickle.load(stream)
                    if kind == "alive":
                        self._note_alive(content)
                    else:
                        self._note_finished(*content)
        finally:
            self.is_alive = False
            for watched in list(self._watched.values()):
                watched.end(None)

    def _note_alive(self, charged_seconds: dict[int, float]) -> None:
        for ticket, seconds in charged_seconds.items():
            if watched := self._watched.get(ticket):
                watched.note_alive(seconds)

    def _note_finished(self, ticket: int, result: EpisodeResult, is_clean: bool) -> None:
        self.has_leftovers |= not is_clean
        if watched := self._watched.get(ticket):
            watched.end(result)


def pack(job: Job) -> bytes:
    """Serialise a job for another process, with any functions and classes that only this one has."""
    try:
        return bytes(cloudpickle.dumps(job))
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise InputError(
            f"{job.arm.name} cannot be sent to a worker process: {error}. Create clients, locks and open files "
            "inside the function that builds the agent."
        ) from None
