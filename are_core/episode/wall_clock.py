"""The real time that an episode has used."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


def wall_limit_message(limit_seconds: float) -> str:
    return f"The limit of {limit_seconds:g} s of real time was reached."


class WallClock:
    """Counts real seconds, leaving out those that are not the agent's doing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pauses = 0
        self.restart()

    def restart(self) -> None:
        """Count from now, leaving out what was set up before the agent began."""
        self._started = self._counted_until = time.monotonic()
        self._charged = 0.0

    @property
    def total_seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def charged_seconds(self) -> float:
        return self._count()

    def charge(self, seconds: float) -> None:
        """Add time that passed during a pause and has turned out to be the agent's."""
        self._count(seconds=seconds)

    def add_to_total(self, seconds: float) -> None:
        """Count time that the journal has saved, so that the total is what the episode would have taken alone."""
        self._started -= seconds

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leave out the time spent inside the block. Pauses may overlap."""
        self._count(pauses=1)
        try:
            yield
        finally:
            self._count(pauses=-1)

    def _count(self, seconds: float = 0.0, pauses: int = 0) -> float:
        with self._lock:
            now = time.monotonic()
            self._charged += seconds + (0.0 if self._pauses else now - self._counted_until)
            self._counted_until, self._pauses = now, self._pauses + pauses
            return self._charged
