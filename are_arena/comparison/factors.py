"""Main effects, interactions and tables of cells, where the arms form a crossed grid."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product
from math import prod
from typing import Self

import numpy as np

from are_arena.comparison.contrasts import MOST_EFFECTS, Contrasts, Weights, combine
from are_arena.comparison.entries import Entry, Scores
from are_arena.comparison.measures import estimate_at
from are_arena.comparison.result import ArmResult, Cell, Effect, Grid
from are_arena.statistics.intervals import rate_intervals

_Levels = Mapping[str, tuple[str, str]]


@dataclass(frozen=True)
class Crossing:
    """Entries that hold each combination of two or more factors' levels exactly once.

    Attributes:
        members: The factors of each, by its index among all entries.
        levels: Of the factors that vary.
    """

    members: dict[int, Mapping[str, str]]
    levels: dict[str, list[str]]

    @classmethod
    def largest(cls, entries: Sequence[Entry]) -> Self | None:
        """Find the grid among the entries. A baseline that lacks one of its factors stands outside it."""
        groups: dict[object, dict[int, Mapping[str, str]]] = defaultdict(dict)
        for index, entry in enumerate(entries):
            groups[entry.scoring, entry.is_scripted, frozenset(entry.arm.factors)][index] = entry.arm.factors
        for members in sorted(groups.values(), key=len, reverse=True):
            factors = list(members.values())
            levels = {name: list(dict.fromkeys(each[name] for each in factors)) for name in factors[0]}
            varied = {name: each for name, each in levels.items() if len(each) > 1}
            combinations_held = {frozenset(each.items()) for each in factors}
            if len(varied) > 1 and len(factors) == len(combinations_held) == prod(map(len, varied.values())):
                return cls(members, varied)
        return None

    def effects(self, contrasts: Contrasts) -> list[Effect]:
        """Return the main effects, and then the interactions; neither kind if there would be too many of it."""
        main, interactions = (list(islice(self._compared(count), MOST_EFFECTS + 1)) for count in (1, 2))
        compared = [levels for kind in (main, interactions) if len(kind) <= MOST_EFFECTS for levels in kind]
        [results] = contrasts.family(list(map(self._weights, compared)), [contrasts.scores])
        return [
            Effect(label=_label(levels), levels=levels, contrast=contrast)
            for levels, contrast in zip(compared, results, strict=True)
        ]

    def grids(self, scores: Scores, arms: Sequence[ArmResult]) -> list[Grid]:
        return [
            Grid(
                row_factor=down,
                column_factor=across,
                rows=self.levels[down],
                columns=self.levels[across],
                cells=[
                    [_cell(self._at({down: row, across: column}), scores, arms) for column in self.levels[across]]
                    for row in self.levels[down]
                ],
            )
            for down, across in combinations(self.levels, 2)
        ]

    def _compared(self, factor_count: int) -> Iterator[_Levels]:
        for factors in combinations(self.levels, factor_count):
            for pairs in product(*(combinations(self.levels[name], 2) for name in factors)):
                yield dict(zip(factors, pairs, strict=True))

    def _at(self, levels: Mapping[str, str]) -> list[int]:
        return [index for index, factors in self.members.items() if levels.items() <= factors.items()]

    def _weights(self, compared: _Levels) -> Weights:
        weights: dict[int, float] = {}
        for sides in product((0, 1), repeat=len(compared)):
            members = self._at({name: pair[side] for (name, pair), side in zip(compared.items(), sides, strict=True)})
            weights |= dict.fromkeys(members, (-1) ** sum(sides) / len(members))
        return weights


def _label(compared: _Levels) -> str:
    return " x ".join(f"{name} ({first} - {second})" for name, (first, second) in compared.items())


def _cell(members: Sequence[int], scores: Scores, arms: Sequence[ArmResult]) -> Cell:
    rates = combine(np.full((1, len(members)), 1 / len(members)), scores.rates[members]).clip(0, 1)
    episodes = scores.scored[members].sum(axis=0, keepdims=True)
    costs = [cost for index in members if (cost := arms[index].overall.mean.cost_usd) is not None]
    return Cell(
        arms=[arms[index].name for index in members],
        pass_at_1=estimate_at(rate_intervals(rates, episodes, scores.layout, scores.level_share), 0),
        cost_usd=sum(costs) / len(costs) if len(costs) == len(members) else None,
    )
