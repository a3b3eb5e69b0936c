import pytest

from are_core.episode.settings import EpisodeSettings
from are_core.noise.material import noise_warnings
from are_core.verifier.scenario_check import check_scenario
from scenarios.composed.solving import solve
from scenarios.composed.tasks import Slot
from scenarios.composed.world.tables import Query, Tables
from tests.scenarios.composed.samples import scenario_at, slots, tables, task_at
from tests.support.episodes import run
from tests.support.suite_mutations import surviving_mutations


def each(sample):
    return pytest.mark.parametrize("slot", sample, ids=[slot.id for slot in sample])


def twin_of(slot):
    return Slot(slot.seed, slot.level, slot.position + 400)


def solved(slot, seconds_per_call=1, **settings):
    trace = solve(scenario_at(slot), task_at(slot).program, EpisodeSettings(**settings), seconds_per_call)
    assert trace.status == "passed", trace.traceback or trace.verdict.failure
    return trace


@each([*slots(3)[:5], *map(twin_of, slots(3)[:5])])
def test_the_solver_passes_and_any_damage_fails(slot):
    tried, survivors = surviving_mutations(scenario_at(slot), solved(slot))
    # That damage is a minute's delay, which these deadlines allow. A slow solver tests them instead.
    assert [each for each in survivors if not (slot.capability == "time" and ": late" in each)] == []
    assert "dropped" in tried


@each([slot for level in (1, 2, 4, 5) for slot in slots(level)[:5]])
def test_every_level_can_be_solved_within_the_limits_at_four_seconds_a_call(slot):
    assert len(solved(slot, seconds_per_call=4).model_calls) < 200


def test_a_join_by_day_opens_only_the_receipts_of_those_days():
    opened = []

    def call(tool, **arguments):
        opened.extend([arguments["path"]] * (tool == "Files__cat"))
        return tables().read(tool, **arguments)

    [day] = tables().rows(Query("receipt"))[0]["day"]
    rows = Tables(call).linked(Query("receipt"), "day", {day})
    assert (
        opened == [row["id"] for row in rows] == [row["id"] for row in tables().linked(Query("receipt"), "day", {day})]
    )


@each(slots(3, "time")[:3])
def test_a_slow_agent_misses_the_deadlines(slot):
    trace = solve(scenario_at(slot), task_at(slot).program, EpisodeSettings(), seconds_per_call=40)
    assert trace.status == "failed"


@each(slots(3)[5:10])
def test_the_oracle_passes_idle_fails_and_noise_changes_no_outcome(slot):
    scenario = scenario_at(slot)
    assert [*check_scenario(scenario, 0), *noise_warnings(scenario)] == []
    assert run(scenario, "oracle").status == "passed"
    assert run(scenario, "idle").status == "failed"
    solved(slot, noise="medium")
