"""From a position in the suite to its scenario."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import orjson

from are_core.scenario.loading import Document
from are_core.scenario.scenario import CAPABILITIES
from scenarios.authoring.builder import ScenarioBuilder
from scenarios.suite.augmentation import add_augmentation
from scenarios.suite.task import Redraw, Task
from scenarios.suite.template import Template
from scenarios.suite.templates import templates_of
from scenarios.universe.dice import Dice
from scenarios.universe.generate import UNIVERSE_COUNT, generate_universe
from scenarios.universe.states import serialise
from scenarios.universe.universe import Universe

SUITE_SIZE = 800
_MAX_DRAWS = 500


@dataclass(frozen=True)
class Slot:
    """A position in the suite. Capabilities take turns, and so do the templates of each."""

    seed: int
    position: int

    @property
    def capability(self) -> str:
        return CAPABILITIES[self.position % len(CAPABILITIES)]

    @property
    def template(self) -> Template:
        templates = templates_of(self.capability)
        return templates[self._rank % len(templates)]

    @property
    def instance(self) -> int:
        """How many tasks of its template come before it."""
        return self._rank // len(templates_of(self.capability))

    @property
    def universe(self) -> int:
        """The first ten positions meet every universe, as do a capability's first ten and each ten of a template."""
        return (self._rank + 2 * CAPABILITIES.index(self.capability) + self.instance // 5) % UNIVERSE_COUNT

    @property
    def id(self) -> str:
        return f"builtin-s{self.seed}-{self.capability}-{self.template.name}-{self.instance + 1:02}"

    @property
    def _rank(self) -> int:
        return self.position // len(CAPABILITIES)


@dataclass(frozen=True)
class Setting:
    """What the scenarios of one universe share."""

    universe: Universe
    states: dict[str, orjson.Fragment]
    augmentation: orjson.Fragment


@lru_cache(maxsize=UNIVERSE_COUNT)
def setting(seed: int, number: int) -> Setting:
    universe = generate_universe(seed, number)
    augmentation = orjson.Fragment(orjson.dumps(add_augmentation(universe)))
    return Setting(universe, serialise(universe), augmentation)


def draw_task(slot: Slot) -> Task:
    shared = setting(slot.seed, slot.universe)
    for attempt in range(_MAX_DRAWS):
        script = ScenarioBuilder(
            slot.id,
            tags=["Universe", slot.capability.title()],
            start_time=shared.universe.now,
            cluster=slot.template.name,
            augmentation=shared.augmentation,
        )
        task = Task(shared.universe.fork(Dice.of(slot.id, attempt)), script, slot.instance // UNIVERSE_COUNT)
        with suppress(Redraw):
            slot.template.draw(task)
            return task
    raise RuntimeError(f"{slot.id}: none of {_MAX_DRAWS} draws gave a task with one right outcome.")


def builder_of(slot: Slot) -> ScenarioBuilder:
    """Return the scenario with its world in place."""
    task = draw_task(slot)
    for name, state in serialise(task.world, setting(slot.seed, slot.universe).states).items():
        task.script.app(name, state)
    return task.script


def document_of(slot: Slot) -> Document:
    return builder_of(slot).to_document(slot.id)
