"""What can be done with a total or a count."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Self

from scenarios.composed.actions.action import Action, Props
from scenarios.composed.language.chain import Chain, Figure
from scenarios.composed.language.choices import Choice
from scenarios.composed.language.selectors import Them
from scenarios.composed.language.writes import EMAIL, Text, Write, send, sending
from scenarios.composed.world.enrichment import LEDGERS
from scenarios.composed.world.readers import Row
from scenarios.composed.world.tables import Tables
from scenarios.universe.dice import Dice

LEDGER_KINDS = ("event", "claim", "payment", "shift", "ride", "order", "receipt")


def draw_figure(dice: Dice, chain: Chain) -> Figure:
    """Totals are drawn more often than counts, which can be guessed, and which many combinations would share."""
    summable = [each for each in chain.them.kind.numbers if each.total]
    is_chosen = any(isinstance(each, Choice) for each in chain.operators)
    return Figure(dice.choice(summable) if is_chosen or dice.chance(0.8) else None)


@dataclass(frozen=True)
class Tell(Action):
    """Send a figure to one person."""

    kinds = LEDGER_KINDS
    is_figure = True
    figure: Figure
    channel: str
    to: str

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        return cls(draw_figure(props.dice, chain), props.dice.choice((EMAIL, props.app())), props.outsider())

    def say(self, them: Them) -> str:
        return f"{sending(self.channel, self.to)}, [giving|stating] {self.figure.say(them)}"

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        yield send(self.channel, self.to, self._text(rows, tables), tables)

    def outcome(self, rows: list[Row], tables: Tables) -> Hashable:
        return self.figure.of(rows, tables)

    @property
    def shape(self) -> str:
        return f"{super().shape}({self.figure.shape})"

    def _text(self, rows: list[Row], tables: Tables) -> Text:
        return Text.giving(self.figure.show(self.figure.of(rows, tables)))


class Post(Tell):
    """Send a figure to a group."""

    @classmethod
    def draw(cls, props: Props, chain: Chain, rows: list[Row]) -> Self:
        return cls(draw_figure(props.dice, chain), app := props.app(), props.dice.choice(LEDGERS["small_groups"][app]))

    def say(self, them: Them) -> str:
        return f'[post|share] {self.figure.say(them)} in the {self.channel} group "{self.to}"'

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        text = self._text(rows, tables)
        post = {"conversation_id": tables.group(self.channel, self.to), "content": text.words}
        yield Write(f"{self.channel}__send_message_to_group_conversation", post, [text.check()])


@dataclass(frozen=True)
class Either(Action):
    """One action if a figure reaches a bound, and another if not."""

    figure: Figure
    bound: int
    then: Action
    otherwise: Action

    def say(self, them: Them) -> str:
        test = f"if {self.figure.say(them)} is {self.figure.show(self.bound)} or more"
        return f"{test}, {self.then.say(them)}. [Otherwise|If it's less], {self.otherwise.say(them)}"

    def writes(self, rows: list[Row], tables: Tables) -> Iterator[Write]:
        return self._branch(rows, tables).writes(rows, tables)

    def outcome(self, rows: list[Row], tables: Tables) -> Hashable:
        branch = self._branch(rows, tables)
        return branch is self.then, branch.outcome(rows, tables)

    @property
    def shape(self) -> str:
        return f"if({self.figure.shape},{self.then.shape},{self.otherwise.shape})"

    def _branch(self, rows: list[Row], tables: Tables) -> Action:
        return self.then if self.figure.of(rows, tables) >= self.bound else self.otherwise
