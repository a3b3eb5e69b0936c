"""The untimed parts of a request. Each is one paragraph, and runs on any player."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from scenarios.authoring.builder import facts
from scenarios.composed.actions.action import Action
from scenarios.composed.language.chain import Chain, Figure
from scenarios.composed.language.conditions import Where
from scenarios.composed.language.writes import Write
from scenarios.composed.program.player import Due, Player
from scenarios.composed.world.readers import Row
from scenarios.composed.world.tables import Tables
from scenarios.suite.phrase import listed

_DONE = "That is done."


def sentence(command: str) -> str:
    """Capitalise a command, in each of its wordings if it starts with several."""
    first, bracket, rest = command.partition("]") if command.startswith("[") else (command, "", "")
    wordings = [each[0].upper() + each[1:] for each in first.removeprefix("[").split("|")] if bracket else []
    return f"[{'|'.join(wordings)}]{rest}." if bracket else f"{command[0].upper()}{command[1:]}."


def report(player: Player) -> None:
    player.tell(_DONE, [facts()])


class Stage(ABC):
    """A part of a request.

    Attributes:
        has_own_ending: Whether its words say when the user wants to hear back.
    """

    has_own_ending: ClassVar = False

    @abstractmethod
    def say(self) -> str: ...

    @abstractmethod
    def run(self, player: Player) -> str | None:
        """Do it, and return the answer if it is a question."""

    @property
    @abstractmethod
    def shape(self) -> str: ...

    @property
    @abstractmethod
    def selections(self) -> "list[Selection]": ...


@dataclass(frozen=True)
class Selection(Stage):
    """A stage that selects rows and uses them."""

    chain: Chain

    @abstractmethod
    def outcome(self, rows: list[Row], tables: Tables) -> Hashable:
        """Return something that differs whenever these rows would lead to other writes or another answer."""

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        return iter(())

    @property
    def hops(self) -> int:
        return self.chain.hops

    @property
    def selections(self) -> "list[Selection]":
        return [self]

    def on(self, chain: Chain) -> Self:
        return replace(self, chain=chain)


@dataclass(frozen=True)
class Job(Selection):
    """Select, then act. With `seconds`, the writes are due that long after the request at the latest."""

    actions: tuple[Action, ...]
    seconds: int | None = None

    def say(self) -> str:
        commands = [action.say(self.chain.them) for action in self.actions]
        further = "".join(f" [Also|And then|As well as that,] {each}." for each in commands[1:])
        deadline = f" [This one is urgent: it has to|That needs to] be done within {minutes(self.seconds)} from now."
        return f"{self.chain.say()} {sentence(commands[0])}{further}{deadline if self.seconds else ''}"

    def run(self, player: Player) -> None:
        self.act(self.chain.select(player.tables), player)

    def act(self, rows: list[Row], player: Player) -> None:
        for action in self.actions:
            player.do(action.writes(rows, player.tables), Due("by", self.seconds) if self.seconds else None)

    def outcome(self, rows: list[Row], tables: Tables) -> Hashable:
        return tuple(action.outcome(rows, tables) for action in self.actions)

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        return (write for action in self.actions for write in action.writes(rows, tables))

    @property
    def hops(self) -> int:
        return self.chain.hops + any(action.is_figure for action in self.actions)

    @property
    def shape(self) -> str:
        return f"{self.chain.shape}>{'&'.join(each.shape for each in self.actions)}{'!' if self.seconds else ''}"

    def say_how_to_revise(self) -> str:
        many, undoing = self.chain.them.kind.many, self.actions[0].undoing("any that no longer do")
        rest = undoing or "leave the others as they are"
        return f"do the same for any {many} that qualify now but didn't before, and {rest}"

    def revise(self, before: list[Row], after: list[Row], player: Player) -> None:
        [action], old, new = self.actions, {row["id"] for row in before}, {row["id"] for row in after}
        player.do(action.writes([row for row in after if row["id"] not in old], player.tables))
        player.do(action.undo([row for row in before if row["id"] not in new], player.tables))


def minutes(seconds: int | None) -> str:
    return f"{(seconds or 0) // 60} minutes"


@dataclass(frozen=True)
class Question(Selection):
    """Asks for a figure, or without one for a field of the one person selected."""

    figure: Figure | None
    field: str = ""

    def say(self) -> str:
        them = self.chain.them
        wanted = self.figure.say(them) if self.figure else f"the {self.field} number of {them}"
        return f"{self.chain.say()} [What is {wanted}?|I need {wanted}.|What's {wanted}?]"

    def run(self, player: Player) -> str:
        return self.outcome(self.chain.select(player.tables), player.tables)

    def outcome(self, rows: list[Row], tables: Tables) -> str:
        if self.figure:
            return self.figure.show(self.figure.of(rows, tables))
        return " or ".join(tables.contact(row["id"])[self.field] for row in rows)

    @property
    def hops(self) -> int:
        return self.chain.hops + 1

    @property
    def shape(self) -> str:
        return f"{self.chain.shape}?{self.figure.shape if self.figure else self.field}"


@dataclass(frozen=True)
class Amendment:
    """The user changes the condition at a position in a chain."""

    position: int
    old: Where
    new: Where

    def say(self) -> str:
        old, new = (each.phrase.replace('"', "'") for each in (self.old, self.new))
        return f'[where I wrote "{old}", it should be "{new}"|"{old}" was wrong, and should read "{new}"]'

    def of(self, chain: Chain) -> Chain:
        return chain.replacing(self.position, self.new)


@dataclass(frozen=True)
class Corrected(Stage):
    """The user holds a stage back, and changes it while the agent is at work."""

    stage: Selection
    amendment: Amendment

    def say(self) -> str:
        return (
            f"{self.stage.say()} [I'm double-checking one detail of this part|I may have one detail of this part wrong]"
            ", and will write again in a minute or two. Wait for that message before you finish this part, and don't "
            "write to me before then."
        )

    def run(self, player: Player) -> str | None:
        player.hear()
        return self.selections[0].run(player)

    @property
    def shape(self) -> str:
        return f"corrected({self.stage.shape})"

    @property
    def selections(self) -> list[Selection]:
        return [self.stage.on(self.amendment.of(self.stage.chain))]


@dataclass(frozen=True)
class Reconsidered(Stage):
    """The user changes a job in a later turn, when it has been done."""

    job: Job
    amendment: Amendment

    def say(self) -> str:
        return self.job.say()

    def run(self, player: Player) -> None:
        before = self.job.chain.select(player.tables)
        self.job.act(before, player)
        report(player)
        player.hear()
        self.job.revise(before, self.amendment.of(self.job.chain).select(player.tables), player)

    @property
    def shape(self) -> str:
        return f"reconsidered({self.job.shape})"

    @property
    def selections(self) -> list[Selection]:
        return [self.job]


@dataclass(frozen=True)
class Single(Stage):
    """A job on what the user takes to be one record. If there are several or none, the agent has to ask.

    Attributes:
        amendment: What the user would have meant, had no record fitted.
    """

    job: Job
    amendment: Amendment | None = None

    def say(self) -> str:
        return self.job.say()

    def run(self, player: Player) -> None:
        rows, kind = self.job.chain.select(player.tables), self.job.chain.them.kind
        if self.amendment and not rows:
            player.tell(f"I could not find any such {kind.one}. What should I do?", [facts(conveys="obstacle")])
            player.hear()
            rows = self.amendment.of(self.job.chain).select(player.tables)
        elif len(rows) > 1:
            question = f"Several {kind.many} fit: {listed(row['label'] for row in rows)}. Which do you mean?"
            player.tell(question, [facts(must_say=distinctive_names(rows), conveys="obstacle")])
            answer = player.hear()
            rows = [row for row in rows if f" {row['label']}." in answer]
        self.job.act(rows, player)

    @property
    def shape(self) -> str:
        return f"single({self.job.shape})"

    @property
    def selections(self) -> list[Selection]:
        return [self.job]


def distinctive_names(rows: list[Row]) -> list[list[str]]:
    """Return for each row the words that name it and none of the others."""
    return [[name for name in row["names"] if sum(name in each["names"] for each in rows) == 1] for row in rows]
