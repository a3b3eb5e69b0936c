"""Compare agent frameworks on Gaia2-style scenarios, in one simulated world with one verifier."""

from importlib import import_module
from typing import TYPE_CHECKING

from are_arena.package_names import require_own_packages

require_own_packages()

__all__ = ["Comparison", "InputError", "Limits", "Row", "Run", "Trace", "compare", "evaluate", "open_run", "read_trace"]

if TYPE_CHECKING:
    from are_arena.comparison import Comparison, compare
    from are_arena.evaluation import evaluate
    from are_arena.store.rows import Row
    from are_arena.store.run import Run, open_run
    from are_core.episode.settings import Limits
    from are_core.errors import InputError
    from are_core.trace.trace import Trace, read_trace
else:
    # Imported on first use, so that a command or a worker loads only what it needs.
    _HOMES = {
        "Comparison": "are_arena.comparison",
        "InputError": "are_core.errors",
        "Limits": "are_core.episode.settings",
        "Row": "are_arena.store.rows",
        "Run": "are_arena.store.run",
        "Trace": "are_core.trace.trace",
        "compare": "are_arena.comparison",
        "evaluate": "are_arena.evaluation",
        "open_run": "are_arena.store.run",
        "read_trace": "are_core.trace.trace",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
