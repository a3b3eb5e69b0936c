"""The best combination of a few items, and the one that a greedy search settles for. Each returns positions."""

from functools import lru_cache
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray


def closest_sum(amounts: tuple[int, ...], limit: int) -> list[int]:
    """Choose the amounts with the largest sum within the limit, or none if two choices tie. Meets in the middle."""
    half = len(amounts) // 2
    (lower, low_sums), (upper, high_sums) = _subset_sums(amounts[:half]), _subset_sums(amounts[half:])
    fitting = low_sums[: low_sums.searchsorted(limit, side="right")]
    totals = fitting + high_sums[high_sums.searchsorted(limit - fitting, side="right") - 1]
    best, low = totals.max(), fitting[totals.argmax()]
    highs = np.flatnonzero(upper == best - low)
    if np.count_nonzero(totals == best) > 1 or len(highs) > 1:
        return []
    chosen = int(np.argmax(lower == low)) | int(highs[0]) << half
    return [position for position in range(len(amounts)) if chosen >> position & 1]


@lru_cache(maxsize=8)
def _subset_sums(amounts: tuple[int, ...]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return the sums so that the bits of an index say which amounts are in each, and again in order of size."""
    sums = np.zeros(1, np.int32)
    for amount in amounts:
        sums = np.concatenate([sums, sums + amount])
    return sums, np.sort(sums)


def greedy_sum(amounts: tuple[int, ...], limit: int) -> list[int]:
    """Take the largest amounts that still fit."""
    chosen = []
    for position in sorted(range(len(amounts)), key=lambda each: -amounts[each]):
        if amounts[position] <= limit:
            chosen.append(position)
            limit -= amounts[position]
    return sorted(chosen)


def widest_union(sets: tuple[int, ...], count: int) -> list[int]:
    """Choose the bit sets that have the most bits between them, or none if two choices tie."""
    # The size that a choice must reach to matter: the best so far, or one more once two have reached that.
    needed, best = 0, list[int]()

    def extend(chosen: list[int], union: int, others: list[int]) -> None:
        nonlocal needed, best
        size, room, missing = union.bit_count(), count - len(chosen), ~union
        if not room:
            needed, best = (size + 1, []) if best and size == needed else (size, chosen)
            return
        gains = sorted([((sets[each] & missing).bit_count(), each) for each in others], reverse=True)
        sums, ranked = [0, *accumulate([gain for gain, _ in gains])], [each for _, each in gains]
        for rank in range(len(ranked) - room + 1):
            if size + sums[rank + room] - sums[rank] < needed:
                return
            extend([*chosen, ranked[rank]], union | sets[ranked[rank]], ranked[rank + 1 :])

    extend([], 0, list(range(len(sets))))
    return sorted(best)


def greedy_union(sets: tuple[int, ...], count: int) -> list[int]:
    """Take whichever bit set adds the most, again and again."""
    chosen, union = set[int](), 0
    for _ in range(min(count, len(sets))):
        gains = {each: (bits & ~union).bit_count() for each, bits in enumerate(sets) if each not in chosen}
        chosen.add(best := max(gains, key=gains.__getitem__))
        union |= sets[best]
    return sorted(chosen)
