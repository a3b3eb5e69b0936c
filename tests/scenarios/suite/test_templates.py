import pytest

from are_core.episode.settings import EpisodeSettings
from are_core.noise.material import noise_warnings
from are_core.scenario.loading import load_scenario
from are_core.verifier.scenario_check import check_scenario
from scenarios.suite.drawing import Slot, document_of
from scenarios.suite.solving import solve
from tests.support.episodes import run
from tests.support.suite_mutations import surviving_mutations

TEMPLATE_COUNT = 40


def instances(seed, *numbers):
    slots = [Slot(seed, TEMPLATE_COUNT * number + offset) for number in numbers for offset in range(TEMPLATE_COUNT)]
    return pytest.mark.parametrize("slot", slots, ids=[slot.id for slot in slots])


def scenario_at(slot):
    return load_scenario(document_of(slot))


def solved(scenario, **settings):
    trace = solve(scenario, EpisodeSettings(**settings))
    assert trace.status == "passed", trace.traceback or trace.verdict.failure
    return trace


@instances(0, 0)
def test_the_solver_passes_in_its_own_words_and_any_damage_fails(slot):
    scenario = scenario_at(slot)
    trace = solved(scenario)
    calls = {call.sequence: call for call in trace.tool_calls}
    for event_id, sequence in trace.verdict.matches.items():
        if sequence in calls and "content" in calls[sequence].arguments:
            assert calls[sequence].arguments["content"] != scenario.events[event_id].arguments["content"]

    tried, survivors = surviving_mutations(scenario, trace)
    assert survivors == []
    assert tried >= {"dropped", "wrong"}
    assert tried >= {"search": {"guessed"}, "time": {"early", "late"}, "adaptability": {"early"}}.get(
        slot.capability, set()
    )
    assert "doubled" in tried or slot.capability == "search"


@instances(0, 11)
def test_the_oracle_passes_under_noise_and_idle_fails(slot):
    scenario = scenario_at(slot)
    assert check_scenario(scenario, 0) == noise_warnings(scenario) == []
    assert run(scenario, "oracle", noise="medium").status == "passed"
    assert run(scenario, "idle").status == "failed"


@instances(1, 16)
def test_the_solver_passes_with_another_seed_under_noise(slot):
    trace = solved(scenario_at(slot), noise="medium")
    assert any(call.tool != call.called_as for call in trace.tool_calls)
