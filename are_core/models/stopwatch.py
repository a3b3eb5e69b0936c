"""Telling another thread how long a request has been at its server."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Stopwatch:
    """Times one attempt at a time. If the attempt succeeds, the call's latency is no less than any reading."""

    def __init__(self) -> None:
        self._started: float | None = None

    @property
    def real_seconds(self) -> float:
        """Zero between attempts."""
        started = self._started
        return 0.0 if started is None else time.monotonic() - started

    @contextmanager
    def running(self) -> Iterator[None]:
        self._started = time.monotonic()
        try:
            yield
        finally:
            self._started = None
