"""Keeping Python's cycle collector from taking more time than the episodes."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

# An app's state is tens of thousands of objects, nearly all of which are freed without the collector.
_THRESHOLDS = (50_000, 4, 4)


@contextmanager
def rare_collections() -> Iterator[None]:
    """Collect less often inside the block."""
    before = gc.get_threshold()
    gc.set_threshold(*_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*before)
