"""A supervised process for episodes that run code we did not write, since a thread cannot be killed.

The worker reads pickled jobs from its standard input. It answers on its standard output with `("started", None)`,
then `("alive", charged wall seconds)` a few times a second, and at the end `("finished", row)` or `("failed", error)`.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import IO, Any

from are_arena.job import Job
from are_arena.rows import Row
from are_core.episode.episode import Episode

_HEARTBEAT_SECONDS = 0.25
_START_SECONDS = 300.0
_GRACE_SECONDS = 3.0

_Report = tuple[str, Any]


class Worker:
    """The supervising side. The process starts with the first job, and again after one had to be killed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._reports: queue.SimpleQueue[_Report] = queue.SimpleQueue()

    def run(self, job: Job) -> Row:
        """Play an episode in the worker, and return a row whatever becomes of the process."""
        process = self._process or self._start()
        with suppress(OSError):
            assert process.stdin is not None
            pickle.dump(job, process.stdin)
            process.stdin.flush()
        limit = job.settings.limits.wall_seconds
        patience, has_started = _START_SECONDS, False
        while True:
            try:
                kind, content = self._reports.get(timeout=patience)
            except queue.Empty:
                kind, content = "silent", None
            if kind not in ("started", "alive"):
                break
            # The worker ends its own episode at the limit, unless the code keeps the interpreter to itself.
            patience, has_started = max(limit - (content or 0.0), 0) + _GRACE_SECONDS, True
        if kind != "finished" or content.stop_reason == "wall_limit":
            self.close()
        if kind == "finished":
            return Row.model_validate(content)
        if kind == "failed":
            raise content
        if not has_started:
            return job.give_up("infra_error", "The worker process did not start.")
        if kind == "silent":
            return job.give_up("wall_limit", f"The limit of {limit:g} s of real time was reached.")
        return job.give_up("agent_error", f"The agent's process died with exit status {process.returncode}.")

    def close(self) -> None:
        """Kill the process, if there is one."""
        process, self._process = self._process, None
        if process is not None:
            process.kill()
            process.wait()
            with suppress(OSError):
                assert process.stdin is not None
                process.stdin.close()

    def _start(self) -> subprocess.Popen[bytes]:
        # Not multiprocessing: its workers import the caller's main module again, which unguarded scripts cannot bear.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path or os.curdir for path in sys.path)},
        )
        self._reports = queue.SimpleQueue()
        threading.Thread(target=_forward, args=(self._process.stdout, self._reports), daemon=True).start()
        return self._process


def _forward(stream: IO[bytes], reports: "queue.SimpleQueue[_Report]") -> None:
    try:
        with stream, suppress(EOFError, pickle.UnpicklingError):
            while True:
                reports.put(pickle.load(stream))
    finally:
        reports.put(("died", None))


class _Reporter:
    """The worker's side of the pipe."""

    def __init__(self) -> None:
        # What the agent prints goes to standard error, clear of the reports.
        self._stream = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        self._lock = threading.RLock()
        self._episode: Episode | None = None

    def start(self, episode: Episode) -> None:
        self._send("started", None, episode)

    def finish(self, kind: str, content: object) -> None:
        self._send(kind, content, None)

    def beat(self) -> None:
        while True:
            time.sleep(_HEARTBEAT_SECONDS)
            with self._lock:
                if self._episode is not None:
                    self._send("alive", self._episode.wall_clock.charged_seconds, self._episode)

    def _send(self, kind: str, content: object, running: Episode | None) -> None:
        with self._lock:
            self._episode = running
            try:
                pickle.dump((kind, content), self._stream)
                self._stream.flush()
            except OSError:
                os._exit(1)  # The run is gone, and nobody else would end this process.


def serve() -> None:
    """Play jobs until the input closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    jobs = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    reporter = _Reporter()
    threading.Thread(target=reporter.beat, daemon=True).start()
    with suppress(EOFError):
        while True:
            job: Job = pickle.load(jobs)
            try:
                reporter.finish("finished", job.run(reporter.start))
            except OSError as error:
                reporter.finish("failed", error)
