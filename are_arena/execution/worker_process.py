"""What runs inside a worker.

It reads pickled requests from its standard input: `(ticket, (job, its document's content))`, or `(None, None)` to end
all its episodes. It answers on its standard output with `("alive", the charged wall seconds of episodes, by ticket)`
when an episode starts and a few times a second, and with `("finished", (ticket, result, whether all its agents have
ended))`.
"""

import gc
import os
import pickle
import signal
import threading
import time
import traceback
from contextlib import suppress
from functools import partial

from are_arena.execution.job import INTERRUPTED, Job
from are_arena.execution.memory import expect_episodes, tune_own_process
from are_core.base.supervisor import end_process_tree
from are_core.episode.episode import Episode

_HEARTBEAT_SECONDS = 0.25


class _Server:
    """The worker's side of the pipes."""

    def __init__(self) -> None:
        # What an agent prints goes to standard error, and it reads nothing, so that it stays clear of the pipes.
        self._requests, self._reports = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._lock = threading.RLock()
        self._episodes: dict[int, Episode] = {}

    def serve(self) -> None:
        threading.Thread(target=self._beat, daemon=True).start()
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                ticket, job = pickle.load(self._requests)
                if job is not None:
                    threading.Thread(target=self._play, args=(ticket, *job), daemon=True).start()
                    continue
                for episode in list(self._episodes.values()):
                    episode.stop("infra_error", INTERRUPTED)
        _leave()

    def _play(self, ticket: int, packed: bytes, content: bytes) -> None:
        try:
            job: Job = pickle.loads(packed).with_content(content)
            if job.arm.runs_foreign_code:
                from adapters.intercept.own_clients import prepare_worker  # It imports every wire protocol.

                prepare_worker(intercept=job.arm.settings.intercept)
            result = job.run(partial(self._start, ticket))
        except BaseException:  # noqa: BLE001 - the run must hear of it, or it would wait for this episode
            traceback.print_exc()
            _leave()
        with self._lock:
            episode = self._episodes.pop(ticket, None)
            is_clean = episode is None or episode.scheduler.join(0)
            self._send("finished", (ticket, result, is_clean))

    def _start(self, ticket: int, episode: Episode) -> None:
        with self._lock:
            self._episodes[ticket] = episode
            expect_episodes(len(self._episodes))
            self._send("alive", {ticket: 0.0})

    def _beat(self) -> None:
        while True:
            time.sleep(_HEARTBEAT_SECONDS)
            with self._lock:
                if charged := {ticket: each.wall_clock.charged_seconds for ticket, each in self._episodes.items()}:
                    self._send("alive", charged)

    def _send(self, *report: object) -> None:
        try:
            pickle.dump(report, self._reports)
            self._reports.flush()
        except OSError:
            _leave()


def _leave() -> None:
    """End at once: the run is gone or cannot go on, and nobody else would end what an agent has started."""
    end_process_tree(os.getpid())
    os._exit(1)


def serve() -> None:
    """Play jobs until the input closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_own_process()
    gc.freeze()  # All that exists by now is imported code.
    _Server().serve()
