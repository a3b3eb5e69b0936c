"""The real time that an episode has used."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class WallClock:
    """Counts real seconds, leaving out those that are not the agent's doing."""

    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        """Count from now, leaving out what was set up before the agent began."""
        self._started = time.monotonic()
        self._refunded = 0.0
        self._paused_at: float | None = None

    @property
    def total_seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def charged_seconds(self) -> float:
        return (self._paused_at or time.monotonic()) - self._started - self._refunded

    def refund(self, seconds: float) -> None:
        """Leave out time lost to a provider's fault."""
        self._refunded += seconds

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leave out the time spent inside the block."""
        self._paused_at = paused_at = time.monotonic()
        try:
            yield
        finally:
            self.refund(time.monotonic() - paused_at)
            self._paused_at = None
