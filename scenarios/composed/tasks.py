"""From a position in the suite to its program and its scenario."""

import re
from dataclasses import dataclass
from typing import Any

from are_core.base.seeds import digest
from are_core.scenario.file_format import Difficulty
from are_core.scenario.scenario import CAPABILITIES
from scenarios.authoring.builder import ScenarioBuilder
from scenarios.composed.actions.action import Props
from scenarios.composed.drawing.composing import compose
from scenarios.composed.drawing.draft import Draft, retry
from scenarios.composed.drawing.twists import Twist
from scenarios.composed.levels import LEVELS
from scenarios.composed.oracle import Oracle
from scenarios.composed.program.program import Program
from scenarios.composed.program.stages import Question
from scenarios.composed.world.setting import setting
from scenarios.suite.drawing import SUITE_SIZE
from scenarios.suite.phrase import Phrase
from scenarios.suite.task import require
from scenarios.universe.dice import Dice
from scenarios.universe.generate import UNIVERSE_COUNT

TWINNED = ("adaptability", "ambiguity")
_PAIRS = SUITE_SIZE // len(CAPABILITIES) // 2
_DRAFTS = 150
_DURATION_SECONDS = 1800
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Slot:
    """A position in the suite. Capabilities take turns, and the second half of each holds the twins of the first."""

    seed: int
    level: int
    position: int

    @property
    def capability(self) -> str:
        return CAPABILITIES[self.position % len(CAPABILITIES)]

    @property
    def id(self) -> str:
        return f"composed-s{self.seed}-l{self.level}-{self.capability}-{self._rank + 1:03}"

    @property
    def draw(self) -> int:
        """Which of its capability's programs it has. Twins have the same."""
        return self._rank % _PAIRS if self.capability in TWINNED else self._rank

    @property
    def universe(self) -> int:
        """The first ten positions meet every universe, as do each ten of a capability."""
        return (self.draw + 2 * CAPABILITIES.index(self.capability)) % UNIVERSE_COUNT

    @property
    def is_troubled(self) -> bool:
        """Whether it is the twin with the upset or the doubt. Of each two neighbours one is, at random."""
        coin = Dice.of("twin", str(self.seed), self.level, self.capability, self.draw // 2).randrange(2)
        return self.capability in TWINNED and (coin + self.draw + self._rank // _PAIRS) % 2 == 1

    @property
    def _rank(self) -> int:
        return self.position // len(CAPABILITIES)


class Script(ScenarioBuilder):
    """A scenario that states how hard it is."""

    difficulty: Difficulty

    def outline(self) -> dict[str, Any]:
        outline = super().outline()
        outline["arena"]["difficulty"] = self.difficulty.model_dump()
        return outline


@dataclass(frozen=True)
class Task:
    program: Program
    script: Script


def draw_task(slot: Slot) -> Task:
    dice = Dice.of("composed", str(slot.seed), slot.level, slot.capability, slot.draw)
    return retry(lambda: _draw(slot, dice), _DRAFTS)


def _draw(slot: Slot, dice: Dice) -> Task:
    """Both twins are written out, so that a flaw in either has both drawn again."""
    shared = setting(slot.seed, slot.universe)
    draft = Draft(Props(dice, shared.universe), shared.tables, LEVELS[slot.level])
    versions, wording = compose(slot.capability, slot.draw, draft), dice.id()
    tasks = [_write(slot, draft, twists, Dice.of(wording)) for twists in versions[: 1 + (slot.capability in TWINNED)]]
    return tasks[slot.is_troubled]


def _write(slot: Slot, draft: Draft, twists: list[Twist], dice: Dice) -> Task:
    shared, program = setting(slot.seed, slot.universe), Program(tuple(twist.stage for twist in twists))
    request = program.say(dice)
    said = [request, *(Phrase(reply).write(dice) for twist in twists for reply in twist.replies)]
    questions = [each for each in program.selections if isinstance(each, Question)]
    answers = {float(each.outcome(each.chain.select(shared.tables), shared.tables)) for each in questions}
    require(len(answers) == len(questions) and answers.isdisjoint(map(float, _NUMBER.findall(" ".join(said)))))
    script = Script(
        slot.id,
        tags=["Universe", slot.capability.title()],
        base=shared.base,
        duration=_DURATION_SECONDS * (2 if draft.level.reading else 1),
        cluster=f"{slot.capability}-{digest(program.shape)[:10]}",
    )
    oracle = Oracle(script, shared.universe, shared.tables, said, (a for twist in twists for a in twist.arrivals))
    program.run(oracle)
    script.difficulty = Difficulty(
        level=slot.level,
        hops=max(each.hops for each in program.selections),
        writes=len(oracle.writes),
        apps=len({write.tool.partition("__")[0] for write in oracle.writes}),
        reading_tokens=draft.reading.tokens,
        parallel_share=round(1 - max(draft.shares) / sum(draft.shares), 2),
    )
    return Task(program, script)
