"""Tuning the cycle collector and the allocator for many short episodes, each on a thread of its own."""

import ctypes
import gc
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from are_core.base.collector import allow_freezing

# An app's state is tens of thousands of objects, nearly all of which are freed without the collector.
_THRESHOLDS = (50_000, 4, 4)
_OBJECTS_FOR_AN_EPISODE = 12_500
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_MALLOC_OPTIONS = {
    # Otherwise threads get their own heaps, each of which stays as large as an episode once made it.
    _M_ARENA_MAX: 1,
    # Otherwise each scenario's megabytes go back to the system, and the next one's are faulted in page by page.
    _M_MMAP_THRESHOLD: 16 * 2**20,
    _M_TRIM_THRESHOLD: 128 * 2**20,
}


def tune_own_process() -> None:
    """Tune this process for good. Only the `are` command and workers call it, never code that a user's program runs."""
    gc.set_threshold(*_THRESHOLDS)
    allow_freezing()
    if platform.libc_ver()[0] == "glibc":
        for option, value in _MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)


def expect_episodes(in_flight: int) -> None:
    """Collect less often in a tuned process that holds many episodes, since a collection looks through them all."""
    gc.set_threshold(max(_THRESHOLDS[0], in_flight * _OBJECTS_FOR_AN_EPISODE))


@contextmanager
def importing_for_good() -> Iterator[None]:
    """Keep the collector away from what is imported meanwhile, which is hardly ever garbage."""
    modules_before = len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > modules_before:
            gc.freeze()
        gc.enable()
