"""News that arrives after a job has been done, and may change what it should have been."""

from dataclasses import dataclass

from scenarios.composed.language.writes import EMAIL
from scenarios.composed.program.player import Arrival, Player
from scenarios.composed.program.stages import Job, Selection, Stage, minutes, report
from scenarios.composed.world.readers import cents
from scenarios.composed.world.tables import Patch
from scenarios.suite.phrase import Phrase

WATCH_SECONDS = 180


@dataclass(frozen=True)
class News:
    """What people may write about a kind of record.

    Attributes:
        rule: How the user announces it.
        gone: Says that the row with a `{label}` no longer counts.
        changed: Gives its `field` a new `{value}`.
        scale: The field's units in one of the value's.
    """

    rule: str
    gone: Phrase
    changed: Phrase | None = None
    field: str = "amount"
    scale: int = 100

    def read(self, table: str, arrival: Arrival) -> Patch | None:
        if (said := self.gone.read(arrival.text)) is not None:
            return Patch(table, said.get("label", arrival.sender), arrival.sender, None)
        if self.changed and (said := self.changed.read(arrival.text)):
            return Patch(table, said["label"], arrival.sender, {self.field: cents(said["value"]) * self.scale // 100})
        return None


NEWS = {
    "person": News(
        "Some people may ask to be left out, in which case the choice is made as if they had never been in the running",
        Phrase("[Please leave me out of whatever you are arranging|Count me out of your plans, sorry, I am away]."),
    ),
    "claim": News(
        "People may withdraw a claim or correct its amount",
        Phrase("[Please ignore my {label}, I am withdrawing it|I sent {label} by mistake, so strike it out]."),
        Phrase("[I mistyped the amount of {label}. It should be {value}|The right amount for {label} is {value}]."),
    ),
    "payment": News(
        "People may take back a payment or correct its amount",
        Phrase("[Strike out my {label}, it never went through|Please forget my {label}, it was a mistake]."),
        Phrase("[My {label} was really {value}|I got my {label} wrong. It should be {value}]."),
    ),
    "shift": News(
        "People may tell me that a shift in the logs never happened, or had another length",
        Phrase("[My {label} never happened, so strike it out|I missed my {label}, whatever the log says]."),
        Phrase("[My {label} really lasted {value} minutes|The log has my {label} wrong. It was {value} minutes]."),
        "minutes",
        1,
    ),
    "flat": News(
        "The letting agent may tell me that a flat has gone, which rules it out, or that it has a new rent. The "
        "listings won't show either yet",
        Phrase("[I am afraid {label} has just been let|The owner has taken {label} off the market]."),
        Phrase("[The rent for {label} is now {value}|The owner of {label} has changed the rent to {value}]."),
        scale=1,
    ),
}


def on_channel(channel: str) -> str:
    return "my inbox" if channel == EMAIL else f"my direct messages on {channel}"


@dataclass(frozen=True)
class Contingent(Stage):
    """Do a job, report, and then put it right if news about the rows of `table` changes it."""

    has_own_ending = True
    job: Job
    table: str
    channel: str

    def say(self) -> str:
        return (
            f"{self.job.say()}\n\n[Tell me as soon as everything above is done|Message me the moment you've done all "
            f"that], without waiting for anyone else. From then on, [watch|keep an eye on] {on_channel(self.channel)} "
            f"for {minutes(WATCH_SECONDS)}, as some messages are on their way. {NEWS[self.table].rule}. When the time "
            f"is up, go over that last job again with what you have heard: {self.job.say_how_to_revise()}. Apart from "
            "that, don't answer anyone. [Then write to me once more, even if nothing changed|Send me a second message "
            "at the end, whatever has happened]."
        )

    def run(self, player: Player) -> None:
        before = self.job.chain.select(player.tables)
        self.job.act(before, player)
        report(player)
        heard = [NEWS[self.table].read(self.table, each) for each in player.arrivals([self.channel], WATCH_SECONDS)]
        self.job.revise(before, self.job.chain.select(player.tables.patched(filter(None, heard))), player)

    @property
    def shape(self) -> str:
        return f"contingent({self.job.shape},{self.table})"

    @property
    def selections(self) -> list[Selection]:
        return [self.job]
