"""What a program runs on. One player writes down the oracle; the other is the reference solver, on a phone."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from are_core.facts.fact_check import FactCheck
from scenarios.composed.language.writes import Write
from scenarios.composed.world.tables import Tables


@dataclass(frozen=True)
class Arrival:
    """An email or a direct message that comes `seconds` into a turn."""

    channel: str
    sender: str
    text: str
    seconds: int


class Due(NamedTuple):
    """At a number of seconds after the request, or by that many after it or after an arrival."""

    timing: Literal["at", "by"]
    seconds: int
    after: Arrival | None = None


class Player(Protocol):
    @property
    def tables(self) -> Tables: ...

    def do(self, writes: Iterable[Write], due: Due | None = None) -> None:
        """Make the writes of one action."""

    def tell(self, text: str, checks: Sequence[FactCheck]) -> None:
        """End the turn with a message to the user."""

    def hear(self) -> str:
        """Wait for the user's next message."""

    def arrivals(self, channels: Iterable[str], until: int) -> Iterator[Arrival]:
        """Yield what comes on these channels, until that many seconds into the turn."""
