from hypothesis import given
from hypothesis import strategies as st

from are_arena.report.expectations import set_beside_oracle
from are_core.base.seeds import Seed
from are_core.verifier.reference import Reference
from tests.support.episodes import run
from tests.support.scenarios import SAY, expect, expect_save, happen, save, say, scenario, tom_writes, wait
from tests.support.teams import delegate, run_team, team

TWO_TURNS = scenario(
    expect_save("loft", "loft"),
    expect_save("barn", "barn"),
    expect("done", SAY, ["loft", "barn"], content="Saved."),
    tom_writes("tom", "done"),
    expect_save("attic", "attic", "tom", 60),
)


def beside(steps):
    trace = run(TWO_TURNS, steps)
    expectations = set_beside_oracle(trace, Reference(TWO_TURNS, Seed(0, TWO_TURNS.id, 1)))
    return trace, {action.id: action for action in expectations.actions}, expectations.surplus


def test_with_wrong_counts_nothing_is_called_matched_that_the_verifier_did_not_match():
    _, actions, surplus = beside([save("barn"), say("Saved.")])
    assert {name: action.state for name, action in actions.items()} == {
        **{"ask": "matched", "loft": "missed", "barn": "unchecked", "done": "unchecked"},
        **{"tom": "not_reached", "attic": "not_reached"},
    }
    assert (actions["loft"].step, actions["barn"].arguments[0].agrees, surplus) == (None, True, [])


def test_a_window_counts_from_when_its_anchor_really_happened():
    trace, actions, _ = beside([wait(40), save("loft"), save("barn"), say("Saved."), save("attic")])
    attic = actions["attic"]
    assert (attic.state, attic.window.earliest, attic.window.latest) == ("missed", 50, 85)
    assert attic.timed_from == trace.events[-1].time


@given(st.lists(st.sampled_from([save("loft"), save("barn"), save("attic"), say("Saved."), wait(55)]), max_size=7))
def test_it_agrees_with_the_verdict_and_uses_no_call_twice(steps):
    trace, actions, surplus = beside([save("loft"), *steps])
    matched = {name: each.step for name, each in actions.items() if each.state == "matched" and each.kind == "oracle"}
    assert matched == {name: step for name, step in trace.verdict.matches.items() if actions[name].kind == "oracle"}
    assert trace.verdict.passed != bool(surplus or any(each.state == "missed" for each in actions.values()))
    used = [each.step for each in actions.values() if each.step is not None] + surplus
    assert len(used) == len(set(used))


def test_in_a_team_the_last_chance_is_that_of_the_agent_that_dropped_the_write():
    task, topology = scenario(expect_save("loft", "loft")), team("boss > hand", hand={"apps": ["RentAFlat"]})
    chances = []
    for order, answer in (("Save the loft.", "Saved it!"), ("Is the loft still listed?", "The loft is.")):
        trace = run_team(task, topology, [delegate("hand", {"text": answer}, task=order), say("Done.")])
        chance = set_beside_oracle(trace, Reference(task, Seed(0, task.id, 1))).actions[-1].last_chance
        chances.append(next(call.node for call in trace.model_calls if call.sequence == chance))
    assert chances == ["hand", "boss"]


def test_the_last_chance_does_not_come_before_the_event_that_the_write_waits_for():
    news = happen("news", "Emails__create_and_add_email", "ask", 30, sender="tom@example.com")
    task = scenario(news, expect_save("loft", "loft", "news"))
    steps = [delegate("hand", {"text": "Saved it!"}, task="Save the loft."), say("Done.")]
    trace = run_team(task, team("boss > hand", hand={"apps": ["RentAFlat"]}), steps)
    trace.blame = None
    actions = set_beside_oracle(trace, Reference(task, Seed(0, task.id, 1))).actions
    assert next(each.last_chance for each in actions if each.id == "loft") == trace.model_calls[-1].sequence
