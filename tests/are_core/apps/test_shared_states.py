"""Episodes that only read an app share its state, and none may see what another did."""

import itertools

import pytest

from are_arena.authoring import ScenarioBuilder, load_world
from are_core.apps import READS_CHANGE_NOTHING
from are_core.base.seeds import Seed
from are_core.scenario.loading import load_scenario
from are_core.trace.trace import Action
from are_core.world.world import World
from tests.support.episodes import run
from tests.support.scenarios import call, expect_save, save, scenario

TRIAL_VALUES = {"string": ["a", "2024-01-01 00:00:00", "2030-01-01 00:00:00"], "integer": [1], "number": [1.0]}


@pytest.fixture(scope="module")
def universe():
    builder = ScenarioBuilder("any", base=load_world("builtin:1"))
    return load_scenario(builder.to_document())


@pytest.mark.parametrize("app", ["RentAFlat", "Calendar", "Contacts", "Chats", "Shopping"])
def test_no_read_changes_a_state_that_may_be_shared(universe, app):
    installed, world = universe.apps[app], World(universe, Seed(0, "any", 1))
    state = world.apps[app].state
    records = next(value for value in vars(state).values() if isinstance(value, dict) and value)
    first = next(iter(records.values()))
    ids = [next(iter(records)), *getattr(first, "variants", ()), *getattr(first, "participant_ids", ())][:3]
    values = TRIAL_VALUES | {"string": [*TRIAL_VALUES["string"], *ids]}
    succeeded = 0

    for tool in (tool for tool in installed.tools.values() if not tool.spec.writes):
        schema = tool.spec.signature.schema
        choices = [values.get(schema["properties"][name]["type"], [[]]) for name in schema["required"]]
        for chosen in itertools.product(*choices):
            arguments = dict(zip(schema["required"], chosen, strict=True))
            action = Action(**world.stamp(), tool=tool.name, arguments=arguments)
            world.perform(tool, action, strict=False)
            succeeded += action.error is None

    assert installed.kind in READS_CHANGE_NOTHING
    assert succeeded > 3
    assert state.model_dump_json() == installed.stored.build().model_dump_json()


def test_two_scenarios_hold_an_equal_state_once(universe):
    builder = ScenarioBuilder("other", base=load_world("builtin:1"))
    builder.add(contacts=[{"name": "Noor Haddad"}])
    other = load_scenario(builder.to_document())

    assert other.apps["Shopping"].stored is universe.apps["Shopping"].stored
    assert other.apps["Contacts"].stored.json != universe.apps["Contacts"].stored.json


def test_a_write_shows_in_its_own_episode_and_in_no_later_one():
    task = scenario(expect_save("save", "loft"))
    look = call("RentAFlat__list_saved_apartments")

    seen = [[each.result for each in run(task, [look, save("loft"), look]).tool_calls] for _ in range(3)]

    assert seen[0] == seen[1] == seen[2]
    assert (list(seen[0][0]), list(seen[0][2])) == ([], ["loft"])
