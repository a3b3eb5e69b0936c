"""What every selection has to meet: one reading, and no condition that can be skipped."""

from collections.abc import Iterator
from typing import TypeVar

from scenarios.composed.language.chain import Chain
from scenarios.composed.language.selectors import Condition, Top
from scenarios.composed.program.stages import Selection
from scenarios.composed.world.readers import Row
from scenarios.composed.world.tables import Tables
from scenarios.suite.task import require

SelectionT = TypeVar("SelectionT", bound=Selection)


def is_clear(chain: Chain, trail: list[list[Row]]) -> bool:
    """Tell whether no ranking has a tie, and the words' singulars and plurals fit the rows."""
    return all(
        len(rows) == operator.count if isinstance(operator, Top) else bool(rows) and (len(rows) == 1) == them.is_single
        for operator, them, rows in zip(chain.operators, chain.in_hand, trail, strict=False)
    )


def shortcuts(selection: Selection, tables: Tables) -> Iterator[tuple[int, Chain]]:
    """Yield each chain that lacks a condition and has the same outcome, with that condition's position."""
    trail = selection.chain.trail(tables)
    outcome = selection.outcome(trail[-1], tables)
    for position, looser in selection.chain.loosened():
        if selection.outcome(looser.trail(tables, trail[:position])[-1], tables) == outcome:
            yield position, looser


def is_sound(selection: Selection, tables: Tables) -> bool:
    return is_clear(selection.chain, selection.chain.trail(tables)) and not any(shortcuts(selection, tables))


def tightened(selection: SelectionT, tables: Tables) -> SelectionT:
    """Drop the conditions that change nothing. Raises `Redraw` if that does not make the selection sound."""
    while shortcut := next(shortcuts(selection, tables), None):
        position, looser = shortcut
        operators = selection.chain.operators
        require(isinstance(operators[position], Condition) and len(looser.operators) < len(operators))
        require(looser.them == selection.chain.them)
        selection = selection.on(looser)
    require(is_clear(selection.chain, selection.chain.trail(tables)))
    return selection
