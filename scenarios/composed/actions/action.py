"""What every action has in common."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import ClassVar, Self

from scenarios.composed.language.chain import Chain
from scenarios.composed.language.selectors import Them
from scenarios.composed.language.writes import Write
from scenarios.composed.world.readers import Row
from scenarios.composed.world.tables import Tables
from scenarios.universe.dice import Dice, at, words
from scenarios.universe.plans import DAYS_AHEAD
from scenarios.universe.records import MESSAGING_APPS
from scenarios.universe.universe import Universe


@dataclass
class Props:
    """Draws the values that a request states.

    Attributes:
        said: The words of the request so far.
    """

    dice: Dice
    world: Universe
    said: str = ""

    def topic(self) -> str:
        """Draw an outing that the request has not mentioned."""
        outings: list[str] = [each.lower() for each in words("tasks", "scenarios.suite")["outings"]]
        return self.dice.choice([each for each in outings if each not in self.said])

    def app(self) -> str:
        return self.dice.choice(MESSAGING_APPS)

    def outsider(self) -> str:
        """Draw someone whom no selector can reach."""
        return self.dice.choice([each.name for each in self.world.circle("neighbour") if each.has_latin_name])

    def free_time(self) -> datetime:
        """Draw a time after everything in the calendar."""
        day = self.world.now + timedelta(days=DAYS_AHEAD + self.dice.randint(1, 14))
        return at(day, self.dice.choice(("10:15", "11:00", "13:30", "15:45", "18:00")))


class Action(ABC):
    """Something to do with the rows of a selector.

    Attributes:
        kinds: What it can be done with.
        fewest, most: How many rows it suits, within what the level allows.
        is_figure: Whether it needs many rows, of which it uses only a total or a count.
        is_final: Whether the rows are gone afterwards, so that nothing else is asked for them.
        is_revisable: Whether it makes one write a row, which a later change of mind can add to.
        is_favour: Whether it suits people who have been chosen for something good.
    """

    kinds: ClassVar[tuple[str, ...]]
    fewest: ClassVar = 1
    most: ClassVar = 99
    is_figure: ClassVar = False
    is_final: ClassVar = False
    is_revisable: ClassVar = False
    is_favour: ClassVar = False

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        return cls()

    @abstractmethod
    def say(self, them: Them) -> str:
        """Return a command in lower case, without a full stop."""

    @abstractmethod
    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        """Raises `Redraw` if the rows would leave an agent in doubt about what to do."""

    def outcome(self, rows: list[Row], tables: Tables) -> Hashable:
        """Return something that differs whenever the writes do, and is cheaper to compute."""
        return frozenset(row["id"] for row in rows)

    def undoing(self, them: str) -> str:
        """Return the command that takes it back; empty if it cannot be."""
        return ""

    def undo(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        return iter(())

    @property
    def shape(self) -> str:
        return type(self).__name__.lower()
