"""Keeping the report of a long run up to date."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from are_arena.report.writing import write_report
from are_arena.store.run import open_run

_SECONDS_BETWEEN_REPORTS = 60.0
# The pause grows with the run, since so does the work of each report.
_PAUSE_SHARE_OF_THE_RUN = 0.05
_LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


class ReportRefresher:
    """Rewrites the report in another process at the lowest priority.

    Drawing takes seconds of CPU. In this process, replies would wait for it, and be charged the wait as latency.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder.absolute()
        self._started = self._refreshed = time.monotonic()
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        """Make way for the final report. Files are replaced whole, so none is left half written."""
        if self._process:
            self._process.kill()
            self._process.wait()

    def refresh_if_due(self) -> None:
        now = time.monotonic()
        pause = max(_SECONDS_BETWEEN_REPORTS, _PAUSE_SHARE_OF_THE_RUN * (now - self._started))
        if now - self._refreshed < pause or (self._process and self._process.poll() is None):
            return
        self._refreshed = now
        # A refresh that fails must not cost the run. The final report is written in this process, and says why.
        with suppress(OSError, psutil.Error):
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(self._folder)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(path or os.curdir for path in sys.path)},
            )
            psutil.Process(self._process.pid).nice(_LOWEST_PRIORITY)


if __name__ == "__main__":
    write_report([open_run(sys.argv[1])])
