"""What every selection has to meet: one reading, and no condition that can be skipped."""

from collections.abc import Iterator
from typing import TypeVar

from scenarios.composed.language.chain import Chain
from scenarios.composed.language.conditions import Condition
from scenarios.composed.language.selectors import Top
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


def shortcuts(selection: Selection, tables: Tables, start: int = 0) -> Iterator[tuple[int, Chain]]:
    """Yield each chain that lacks a condition and has the same outcome, with that condition's position.

    The search begins at the position `start`, and goes round.
    """
    outcome = selection.outcome(selection.chain.select(tables), tables)
    for position, looser in sorted(selection.chain.loosened(), key=lambda each: each[0] < start):
        if selection.outcome(looser.select(tables), tables) == outcome:
            yield position, looser


def is_sound(selection: Selection, tables: Tables) -> bool:
    return is_clear(selection.chain, selection.chain.trail(tables)) and not any(shortcuts(selection, tables))


def tightened(selection: SelectionT, tables: Tables) -> SelectionT:
    """Drop the conditions that change nothing. Raises `Redraw` if that does not make the selection sound."""
    position = 0
    while shortcut := next(shortcuts(selection, tables, position), None):
        position, looser = shortcut
        idle = selection.chain.operators[position]
        require(isinstance(idle, Condition) and len(looser.operators) < len(selection.chain.operators))
        # Without its bound, a tally would be worked out for nothing.
        require(looser.them == selection.chain.them and idle.shape != "where(tally)")
        selection = selection.on(looser)
    require(is_clear(selection.chain, selection.chain.trail(tables)))
    return selection
