"""How much more often forks pass with a change than without it."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean

from are_arena.forking.changes import Change
from are_arena.forking.playing import Fork
from are_arena.statistics.intervals import ALPHA
from are_arena.store.rows import EpisodeKey

_Z = NormalDist().inv_cdf(1 - ALPHA / 2)


@dataclass(frozen=True)
class Estimate:
    """A share or a difference of shares, with its 95% interval."""

    value: float
    low: float
    high: float

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Newcombe's interval for the difference of two independent shares."""
        value = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        above = math.hypot(self.high - self.value, other.value - other.low)
        return Estimate(value, value - below, value + above)


@dataclass(frozen=True)
class Effect:
    """What a change did to one arm's episodes. `changed` is None where nothing was to be changed."""

    arm: str
    change: Change
    is_scripted: bool
    episodes: int
    unchanged: Estimate
    changed: Estimate | None


def pass_rate(outcomes: Sequence[Sequence[bool]]) -> Estimate:
    """Average the pass rates of episodes, each given as its forks' outcomes.

    Wilson's interval treats all episodes as equally likely to pass. Where they are not, it errs wide.
    """
    rate = fmean(map(fmean, outcomes))
    size = len(outcomes) ** 2 / sum(1 / len(each) for each in outcomes)
    pull = _Z**2 / size
    centre, reach = (rate + pull / 2) / (1 + pull), math.sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return Estimate(rate, max(centre - reach, 0.0), min(centre + reach, 1.0))


def effects(forks: Sequence[Fork], changes: Sequence[Change]) -> Iterator[Effect]:
    """Hold each change against the unchanged forks from the same points. Episodes that lack either are left out."""
    outcomes: defaultdict[Change, dict[tuple[EpisodeKey, int], list[bool]]] = defaultdict(dict)
    for fork in forks:
        if fork.row.passed is not None:
            outcomes[fork.variant.change].setdefault((fork.variant.row.episode, fork.row.step), []).append(
                fork.row.passed
            )
    controls = outcomes[Change()]
    for arm, is_scripted in sorted({fork.row.arm: fork.row.scripted for fork in forks}.items()):
        for change in changes:
            if points := [point for point in outcomes[change] if point[0][2] == arm and point in controls]:
                unchanged, changed = (pass_rate([each[p] for p in points]) for each in (controls, outcomes[change]))
                yield Effect(arm, change, is_scripted, len(points), unchanged, None if change == Change() else changed)
