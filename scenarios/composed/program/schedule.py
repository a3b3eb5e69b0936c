"""Rules and deadlines that hold at the same time."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from scenarios.composed.actions.action import Action
from scenarios.composed.language.kinds import KINDS
from scenarios.composed.language.selectors import Them, group_row
from scenarios.composed.language.writes import Write
from scenarios.composed.program.player import Arrival, Due, Player
from scenarios.composed.program.stages import Job, Selection, Stage, minutes
from scenarios.composed.program.upsets import on_channel
from scenarios.composed.world.readers import Row
from scenarios.composed.world.tables import Tables
from scenarios.suite.phrase import Phrase

ASKING = Phrase(
    "[Could I have a place at the {topic}?|Please put me down for the {topic}.|I would love a seat at the {topic}, if "
    "there is one for me.]"
)


@dataclass(frozen=True)
class _Named(Them):
    words: str = ""

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class Watch(Selection):
    """People ask for a place. What they get depends on whether the chain selects them.

    Attributes:
        otherwise: For those whom it does not select; None to ignore them.
        silent: For those whom it selects and who have not asked, when the time is up.
        patience: The seconds allowed for `then`, and for `otherwise`.
        seconds: How long the rule holds.
    """

    topic: str
    channel: str
    then: Action
    otherwise: Action | None
    silent: Action
    patience: tuple[int, int]
    seconds: int = 0

    def say(self) -> str:
        asker = _Named(KINDS["person"], True, "the sender")
        quiet = _Named(KINDS["person"], True, "each of them")
        other = f"{self.otherwise.say(asker)}, within {self.patience[1]} seconds" if self.otherwise else "do nothing"
        return (
            f"{self.chain.say()} [That's my guest list|Those people are the guest list] for the {self.topic}. For the "
            f"next {minutes(self.seconds)}, [watch|keep an eye on] {on_channel(self.channel)} for anyone asking for a "
            f"place at it. If they are on the list, {self.then.say(asker)}, within {self.patience[0]} seconds of their "
            f"message. If they aren't, {other}. Exactly {minutes(self.seconds)} from now, see who on the list still "
            f"hasn't asked for a place at it, and {self.silent.say(quiet)}."
        )

    def run(self, player: Player) -> None:
        Schedule((self,), ()).run(player)

    def answer(self, arrival: Arrival, waiting: list[Row], player: Player) -> None:
        """React to a message, and take its sender off the list of those who have not asked."""
        if arrival.channel != self.channel or ASKING.read(arrival.text) != {"topic": self.topic}:
            return
        if guest := next((row for row in waiting if row["id"] == arrival.sender), None):
            waiting.remove(guest)
            player.do(self.then.writes([guest], player.tables), Due("by", self.patience[0], arrival))
        elif self.otherwise:
            writes = self.otherwise.writes([group_row("person", arrival.sender)], player.tables)
            player.do(writes, Due("by", self.patience[1], arrival))

    def outcome(self, rows: list[Row], tables: Tables) -> Hashable:
        return self.silent.outcome(rows, tables)

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        for action in filter(None, (self.then, self.otherwise, self.silent)):
            yield from action.writes(rows, tables)

    @property
    def shape(self) -> str:
        actions = ",".join(each.shape for each in (self.then, self.otherwise, self.silent) if each)
        return f"watch({self.chain.shape},{actions})"


@dataclass(frozen=True)
class Schedule(Stage):
    """Watches, and jobs whose writes are due at a number of seconds after the request."""

    has_own_ending = True
    watches: tuple[Watch, ...]
    alarms: tuple[tuple[int, Job], ...]

    def say(self) -> str:
        alarms = [
            f"{job.chain.say()} [Exactly {minutes(seconds)} from now, and no sooner|Wait until {minutes(seconds)} "
            f"from now, and right then], {job.actions[0].say(job.chain.them)}."
            for seconds, job in self.alarms
        ]
        ending = "[Don't write to me until all of it is over|Report back only when the last of that is done]."
        return "\n\n".join([*alarms, *(each.say() for each in self.watches), ending])

    def run(self, player: Player) -> None:
        waiting = [list(each.chain.select(player.tables)) for each in self.watches]
        agenda = [(seconds, job.actions[0], job.chain.select(player.tables)) for seconds, job in self.alarms]
        agenda += [(each.seconds, each.silent, rows) for each, rows in zip(self.watches, waiting, strict=True)]
        for _, action, rows in agenda:
            list(action.writes(rows, player.tables))  # Looks the addresses up while there is time.
        for seconds, action, rows in sorted(agenda, key=lambda entry: entry[0]):
            for arrival in player.arrivals([each.channel for each in self.watches], seconds):
                for watch, guests in zip(self.watches, waiting, strict=True):
                    watch.answer(arrival, guests, player)
            player.do(action.writes(rows, player.tables), Due("at", seconds))

    @property
    def shape(self) -> str:
        return "+".join([*(f"at({job.shape})" for _, job in self.alarms), *(each.shape for each in self.watches)])

    @property
    def selections(self) -> list[Selection]:
        return [*(job for _, job in self.alarms), *self.watches]
