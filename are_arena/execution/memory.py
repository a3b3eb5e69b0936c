"""Tuning the cycle collector and the allocator for many short episodes, each on a thread of its own."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

# An app's state is tens of thousands of objects, nearly all of which are freed without the collector.
_THRESHOLDS = (50_000, 4, 4)
_M_ARENA_MAX = -8


@contextmanager
def rare_collections() -> Iterator[None]:
    """Collect less often inside the block."""
    before = gc.get_threshold()
    gc.set_threshold(*_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def share_one_heap() -> None:
    """Keep glibc from giving threads their own heaps, each of which stays as large as an episode once made it.

    This cannot be undone, so it is only for processes that are ours.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
