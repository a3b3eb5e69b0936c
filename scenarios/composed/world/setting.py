"""What the tasks of one universe share. No task changes it."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import orjson
from pydantic_core import to_jsonable_python

from are_core.base.seeds import Seed
from are_core.scenario.loading import load_scenario
from are_core.world.world import World
from scenarios.authoring.builder import BaseWorld, ScenarioBuilder
from scenarios.composed.world.enrichment import enrich
from scenarios.composed.world.tables import Tables
from scenarios.suite.augmentation import add_augmentation
from scenarios.universe.generate import UNIVERSE_COUNT, generate_universe
from scenarios.universe.states import serialise
from scenarios.universe.universe import Universe


@dataclass(frozen=True)
class Setting:
    universe: Universe
    base: BaseWorld
    tables: Tables


@lru_cache(maxsize=UNIVERSE_COUNT)
def setting(seed: int, number: int) -> Setting:
    universe = generate_universe(seed, number)
    augmentation = orjson.Fragment(orjson.dumps(add_augmentation(universe)))
    enrich(universe)
    universe.changes.clear()
    base = BaseWorld(serialise(universe), start_time=universe.now.timestamp(), augmentation=augmentation)
    apps = World(load_scenario(ScenarioBuilder("world", base=base).to_document()), Seed(seed, "world", 1)).apps

    def call(tool: str, **arguments: Any) -> Any:
        """Read the apps that an agent will meet, so that the oracle can know nothing that they do not show."""
        app, _, function = tool.partition("__")
        result = getattr(apps[app], function)(**arguments)
        return result.decode() if isinstance(result, bytes) else to_jsonable_python(result)

    return Setting(universe, base, Tables(call, is_shared=True))
