"""Comparing the arms of one or more runs."""

import os
from collections.abc import Sequence
from typing import TypeAlias

from are_arena.comparison.formats import Comparison
from are_arena.store.run import Run, open_run

__all__ = ["Comparison", "compare"]

_RunOrFolder: TypeAlias = Run | str | os.PathLike[str]


def compare(
    runs: _RunOrFolder | Sequence[_RunOrFolder], *, vary: str | Sequence[str] = (), baseline: str | None = None
) -> Comparison:
    """Compare the arms of some runs, finished or not, as `are compare` does.

    Args:
        runs: Runs, or their folders.
        vary: Settings that are meant to differ between the runs, such as `judge` or `limits.tokens`.
        baseline: Compare each arm with this one only, instead of every pair.

    Raises:
        InputError: A folder cannot be read, or `vary` or `baseline` names something that is not there.
    """
    from are_arena.comparison.building import build_comparison  # It imports scipy, which is slow.

    given = [runs] if isinstance(runs, Run | str | os.PathLike) else runs
    opened = [each if isinstance(each, Run) else open_run(each) for each in given]
    return build_comparison(opened, [vary] if isinstance(vary, str) else vary, baseline)
