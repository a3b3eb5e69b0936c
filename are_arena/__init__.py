"""Compare agent frameworks on Gaia2-style scenarios, in one simulated world with one verifier."""

from are_arena.comparison import Comparison, compare
from are_arena.evaluation import evaluate
from are_arena.rows import Row
from are_arena.run import Run, open_run
from are_core.episode.settings import Limits
from are_core.errors import InputError
from are_core.trace import Trace, read_trace

__all__ = ["Comparison", "InputError", "Limits", "Row", "Run", "Trace", "compare", "evaluate", "open_run", "read_trace"]
