"""Whether arms played under the same rules, where the gateway did not see all of their models."""

from collections.abc import Sequence

from are_arena.comparison.entries import Entry
from are_arena.comparison.result import Obstacle


def unmetered_advantages(entries: Sequence[Entry]) -> dict[Obstacle, bool]:
    """Tell whether an unmetered arm was on another clock than the rest, or free of a limit that stopped one of them."""
    unmetered = [entry for entry in entries if entry.is_unmetered]
    return {
        # A rate cannot be applied to tokens that were not seen, so such a step costs 1 s however long the model thinks.
        "clock": any(entry.is_charged_by_token for entry in unmetered)
        and not all(entry.is_wholly_unmetered for entry in entries),
        "limits": any(other is not entry and other.hit_spending_limit for entry in unmetered for other in entries),
    }
