"""A request while it is drawn: jobs and questions that do not get in each other's way."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from scenarios.composed.actions import ACTIONS
from scenarios.composed.actions.action import Action, Props
from scenarios.composed.actions.figures import LEDGER_KINDS, Either, draw_figure
from scenarios.composed.actions.records import DeleteClaim
from scenarios.composed.drawing.chains import ChainDraft
from scenarios.composed.drawing.choosing import ChoiceDraft
from scenarios.composed.drawing.soundness import SelectionT, is_sound, tightened
from scenarios.composed.language.chain import Chain
from scenarios.composed.language.choices import Choice
from scenarios.composed.language.conditions import Where
from scenarios.composed.levels import Level, Pool, Range
from scenarios.composed.program.stages import Amendment, Job, Question, Selection
from scenarios.composed.world.tables import Reading, Tables
from scenarios.suite.task import Redraw, require

_Drawn = TypeVar("_Drawn")
_TRIES = 25
"""For one part of a request. After so many, starting the request again is quicker."""
_TRIES_FOR_AN_ACTION = 6
_MOST_CALLS = 125
"""Well under the default limit of 200, which leaves room for waiting, for noise and for a less direct agent."""


def retry(draw: Callable[[], _Drawn], tries: int = _TRIES) -> _Drawn:
    for _ in range(tries - 1):
        with suppress(Redraw):
            return draw()
    return draw()


class Draft:
    """The methods raise `Redraw`, and have then changed nothing but the dice.

    Attributes:
        reading: What the accepted selections need to have read.
        shares: The tokens of that for each of them.
    """

    def __init__(self, props: Props, tables: Tables, level: Level) -> None:
        self.props, self.dice = props, props.dice
        self.tables = tables
        self.level = level
        self.reading = Reading()
        self.shares: list[int] = []
        self._targets: set[str] = set()
        self._changed: set[str] = set()
        # Many choices are made from the claims, which then have to stay as they are.
        self._used: set[type[Action]] = {DeleteClaim} if level.budgets else set()

    @property
    def calls(self) -> int:
        """About how many tool calls the accepted selections take."""
        return len(self.reading.calls) + len(self._targets)

    def accept(self, *versions: Selection) -> None:
        """Add a selection, in each form that the request may come to give it."""
        reading, targets, changed = Reading(), set[str](), set[str]()
        for version in versions:
            reading |= version.chain.reading(self.tables)
            writes = list(version.writes(version.chain.select(self.tables), self.tables.noting(reading)))
            is_distinct = len({write.target for write in writes}) == len(writes)
            require(is_distinct or not isinstance(version, Job))
            targets |= {write.target for write in writes}
            changed |= {each for write in writes for each in write.changes}
        require(changed.isdisjoint(self.reading.sizes) and self._changed.isdisjoint(reading.sizes))
        require(targets.isdisjoint(self._targets))
        together = self.reading | reading
        require(len(together.calls) + len(targets) + len(self._targets) <= _MOST_CALLS)
        self.reading = together
        self.shares.append(reading.tokens)
        self._targets |= targets
        self._changed |= changed
        self._used |= {type(action) for each in versions if isinstance(each, Job) for action in each.actions}
        self.props.said += versions[0].say()

    def accepted(self, draw: Callable[[], SelectionT]) -> SelectionT:
        def attempt() -> SelectionT:
            self.accept(selection := draw())
            return selection

        return retry(attempt)

    def chain(self, kind: str, hops: Range, sizes: Range, *, may_rank: bool = True) -> Chain:
        draft = ChainDraft(self.props, self.tables, self.level, self.reading)
        chain = draft.draw(kind, self.dice.randint(*hops), sizes, may_rank=may_rank)
        if (lacking := self.level.reading - self.reading.tokens) > 0 and len(self.shares) >= self.level.jobs - 1:
            # A request that is long enough already is only added to for the sake of its reading.
            added = (self.reading | chain.reading(self.tables)).tokens - self.reading.tokens
            require(added >= min(lacking, self.level.reading // 12))
        return chain

    def actions(self, suits: Callable[[type[Action]], bool] = lambda _kind: True) -> list[type[Action]]:
        """Return the kinds of action that the request may still ask for. Figures may be sent more than once."""
        unused = [each for each in ACTIONS if suits(each) and (each.is_figure or each not in self._used)]
        figures = [each for each in unused if each.is_figure]
        if not self.level.reading:
            return unused
        # Figures take the fewest calls for the most reading.
        return figures if figures and self.calls > _MOST_CALLS // 2 else [*unused, *figures * 3]

    def job(self, choices: Sequence[type[Action]], *, is_plain: bool = False, most: int = 99) -> Job:
        """Draw a job with one of these actions, and unless it `is_plain` perhaps a second or an alternative."""
        kind = self.dice.choice(choices)
        return retry(lambda: self._job(kind, is_plain, most), _TRIES_FOR_AN_ACTION)

    def question(self) -> Question:
        dice, (fewest, most) = self.dice, self.level.search_hops
        if not self.level.reading and dice.chance(0.2):
            question = Question(self.chain("person", (max(fewest - 1, 1), most - 1), (1, 1)), None, "phone")
        else:
            chain = self.chain(dice.choice(LEDGER_KINDS), (fewest - 1, most - 1), self.level.summed, may_rank=False)
            question = Question(chain, draw_figure(dice, chain))
        question = tightened(question, self.tables)
        require(fewest <= question.hops <= most)
        return question

    def choosing_job(self, choice: type[Choice], pool: Pool, *, is_figure: bool = False) -> Job:
        suited = self.actions(lambda kind: kind.is_figure or (kind.is_favour and not is_figure))
        kind = self.dice.choice(suited)
        chain = self._choosing(choice, pool, kind.kinds)
        return tightened(Job(chain, (kind.draw(self.props, chain, chain.select(self.tables)),)), self.tables)

    def choosing_question(self, choice: type[Choice], pool: Pool) -> Question:
        chain = self._choosing(choice, pool, LEDGER_KINDS)
        return tightened(Question(chain, draw_figure(self.dice, chain)), self.tables)

    def amendment(self, selection: Selection) -> Amendment:
        """Draw another value for one of the conditions, with which the outcome is another and just as sound."""
        chain, tables = selection.chain, self.tables
        trail, words = chain.trail(tables), selection.say()
        conditions = [(n, each) for n, each in enumerate(chain.operators) if type(each) is Where]
        require(conditions)

        def attempt() -> Amendment:
            position, old = self.dice.choice(conditions)
            drawn = ChainDraft(self.props, tables, self.level, self.reading).where(old.attribute, trail[position - 1])
            amendment = Amendment(position, old, replace(old, value=drawn.value))
            amended = selection.on(amendment.of(chain))
            rows = amended.chain.select(tables)
            require(
                words.count(old.phrase) == 1 and len(rows) <= 2 * len(trail[-1]) and 2 * len(rows) >= len(trail[-1])
            )
            require(selection.outcome(rows, tables) != selection.outcome(trail[-1], tables))
            require(is_sound(amended, tables))
            return amendment

        return retry(attempt, _TRIES_FOR_AN_ACTION)

    def _choosing(self, choice: type[Choice], pool: Pool, goals: Sequence[str]) -> Chain:
        return ChoiceDraft(self.props, self.tables, self.level, self.reading).choose(choice, pool, goals)

    def _job(self, kind: type[Action], is_plain: bool, most: int) -> Job:
        dice, level = self.dice, self.level
        most = min(most, kind.most, level.picks[1])
        sizes = level.summed if kind.is_figure else (min(max(kind.fewest, level.picks[0]), most), most)
        hops = (max(level.hops[0] - kind.is_figure, 0), level.hops[1] - kind.is_figure)
        chain = self.chain(dice.choice(kind.kinds), hops, sizes, may_rank=not kind.is_figure)
        rows = chain.select(self.tables)
        actions = [kind.draw(self.props, chain, rows)]

        def goes_with_it(other: type[Action]) -> bool:
            fits = chain.them.kind.name in other.kinds and other.fewest <= len(rows) <= other.most
            return fits and other is not kind and not (other.is_final or other.is_figure)

        if not is_plain and not kind.is_figure and level.jobs > 1 and (others := self.actions(goes_with_it)):
            other = dice.choice(others).draw(self.props, chain, rows)
            if len(rows) > 1 and any(each.total for each in chain.them.kind.numbers) and dice.chance(0.3):
                figure = replace(draw_figure(dice, chain), summed=next(n for n in chain.them.kind.numbers if n.total))
                bound = round(figure.of(rows, self.tables) * dice.uniform(0.9, 1.1), -1)
                actions = [Either(figure, int(bound), *dice.sample([other, *actions], 2))]
            elif not kind.is_final and dice.chance(0.5):
                actions.append(other)
        job = tightened(Job(chain, tuple(actions)), self.tables)
        require(level.hops[0] - 1 <= job.hops <= level.hops[1])
        return job
