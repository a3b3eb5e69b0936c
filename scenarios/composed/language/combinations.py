"""The best combination of a few items, and the one that a greedy search settles for. Each returns positions."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from itertools import accumulate
from operator import or_

import numpy as np
from numpy.typing import NDArray

_GREEDY_STARTS = 6


@lru_cache
def closest_sum(amounts: tuple[int, ...], limit: int) -> list[int]:
    """Choose the amounts with the largest sum within the limit, or none if two choices tie. Meets in the middle."""
    half = len(amounts) // 2
    lower, upper = _subset_sums(amounts[:half]), _subset_sums(amounts[half:])
    ranked, fitting = np.sort(upper), np.sort(lower[lower <= limit])
    totals = fitting + ranked[np.searchsorted(ranked, limit - fitting, side="right") - 1]
    best, low = totals.max(), fitting[totals.argmax()]
    highs = np.flatnonzero(upper == best - low)
    if np.count_nonzero(totals == best) > 1 or len(highs) > 1:
        return []
    chosen = int(np.argmax(lower == low)) | int(highs[0]) << half
    return [position for position in range(len(amounts)) if chosen >> position & 1]


def _subset_sums(amounts: tuple[int, ...]) -> NDArray[np.int64]:
    """The bits of a sum's index say which amounts are in it."""
    sums = np.zeros(1, np.int64)
    for amount in amounts:
        sums = np.concatenate([sums, sums + amount])
    return sums


def greedy_sum(amounts: tuple[int, ...], limit: int) -> list[int]:
    """Take the largest amounts that still fit."""
    chosen = []
    for position in sorted(range(len(amounts)), key=lambda each: -amounts[each]):
        if amounts[position] <= limit:
            chosen.append(position)
            limit -= amounts[position]
    return sorted(chosen)


@lru_cache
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


@lru_cache
def greedy_union(sets: tuple[int, ...], count: int) -> list[int]:
    """Start from one of the largest bit sets, add whichever adds most, and then swap one at a time while that helps."""
    positions = range(len(sets))

    def union(chosen: Iterable[int]) -> int:
        return reduce(or_, (sets[each] for each in chosen), 0)

    def size(chosen: list[int]) -> int:
        return union(chosen).bit_count()

    def extended(chosen: list[int]) -> list[int]:
        missing = ~union(chosen)
        others = (each for each in positions if each not in chosen)
        return [*chosen, max(others, key=lambda each: (sets[each] & missing).bit_count())]

    def search(chosen: list[int]) -> list[int]:
        while len(chosen) < min(count, len(sets)):
            chosen = extended(chosen)
        swapped = max((extended([each for each in chosen if each != out]) for out in chosen), key=size)
        return search(swapped) if size(swapped) > size(chosen) else chosen

    starts = sorted(positions, key=lambda each: -sets[each].bit_count())[:_GREEDY_STARTS]
    return sorted(max((search([each]) for each in starts), key=size, default=[]))
