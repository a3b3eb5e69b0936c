"""Whose mistake a team's failure was."""

import itertools
import json

import pytest

from agent2agent.blame import find_blame
from are_core.trace.chain import describe_chain
from are_core.trace.trace import read_trace
from tests.support.scenarios import SAY, ask, call, document, expect, expect_save, load, save, say, scenario, wait
from tests.support.shared import ROOT
from tests.support.teams import by_name, delegate, run_team, team

ONE_SAVE = scenario(expect_save("save", "loft"))
NODES = {
    "hand": {"apps": ["RentAFlat", "Calendar"], "max_calls": 3},
    "scout": {"tools": ["RentAFlat__list_all_apartments"]},
}
TEAM = team("boss > hand", "boss > scout", **NODES)
LOOK = call("RentAFlat__list_all_apartments")
DONE = say("Done.")


def text(words):
    return {"text": words}


def hand(task, *steps):
    return delegate("hand", *steps, task=task)


def scout(task, answer):
    return delegate("scout", LOOK, text(answer), task=task)


def found(*steps, task=ONE_SAVE, topology=TEAM, **settings):
    blame = run_team(task, topology, [*steps, DONE], **settings).blame
    assert "could not be followed" not in blame.message
    return blame.node, blame.cause


@pytest.mark.parametrize(
    ("steps", "node", "cause"),
    [
        ([], "boss", "never_asked"),
        ([scout("Is the loft still listed?", "The loft is.")], "boss", "never_asked"),
        ([hand("Save the barn.", save("barn"))], "boss", "asked_wrongly"),
        ([hand("Save the loft.", save("barn"))], "hand", "carried_out_wrongly"),
        ([hand("Save the loft.", save("lofty"), text("No such flat."))], "hand", "carried_out_wrongly"),
        ([hand("Save the loft.", save("loft"), save("barn"))], "hand", "carried_out_wrongly"),
        ([hand("Save the loft.", save("loft")), hand("Save the barn.", save("barn"))], "boss", "asked_wrongly"),
        ([save("loft"), call("Files__mkdir", path="x")], "boss", "carried_out_wrongly"),
        ([scout("Find the loft's id.", "It is shed."), hand("Save shed.", save("shed"))], "scout", "misreported_fact"),
        ([scout("Which is best?", "The loft."), hand("Save the barn.", save("barn"))], "boss", "asked_wrongly"),
        ([hand("Save the loft.", text("Saved it!"))], "hand", "falsely_reported_done"),
        ([hand("Save the loft.", *[call("Calendar__get_all_tags")] * 4)], "hand", "stopped_at_limit"),
        (
            [scout("Is the loft nice?", "The barn is nicer."), hand("Save the barn.", save("barn"))],
            None,
            "undetermined",
        ),
        ([hand("See to the flat.", text("Fine."))], None, "undetermined"),
        ([hand("Save the nicest one.", save("barn"))], None, "undetermined"),
        ([hand("Save the loft or the barn.", save("barn"))], None, "undetermined"),
        ([hand("Save the loft.", text("Which loft do you mean?"))], None, "undetermined"),
        ([scout("Which is best?", "The barn."), hand("Save the barn.", save("barn"))], None, "undetermined"),
    ],
)
def test_the_node_and_the_cause(steps, node, cause):
    assert found(*steps) == (node, cause)


def test_the_steps_lead_from_the_mistake_to_the_write():
    steps = [scout("Find the loft's id.", "It is shed."), hand("Save shed.", save("shed")), DONE]

    trace = run_team(ONE_SAVE, TEAM, steps)

    assert [(each.kind, each.node, each.delegation, each.carries) for each in trace.blame.steps] == [
        ("task", "boss", 0, "right"),
        ("tool_result", "scout", 0, "right"),
        ("answer", "scout", 0, "wrong"),
        ("task", "boss", 1, "wrong"),
        ("write", "hand", 1, "wrong"),
    ]
    assert trace.blame.steps[-1].sequence == next(each.sequence for each in trace.tool_calls if each.error)
    assert "scout's answer to task 0 at 3 s (wrong value)" in describe_chain(trace)


@pytest.mark.parametrize(
    ("wording", "node"),
    [("on March 19th at 3 pm", "hand"), ("on Tuesday at three o'clock", "hand"), ("tomorrow at 15:00", "boss")],
)
def test_a_date_is_followed_however_it_is_worded(wording, node):
    def meeting(day):
        return {"start_datetime": f"2030-03-{day} 15:00:00", "end_datetime": f"2030-03-{day} 16:00:00"}

    task = scenario(expect("book", "Calendar__add_calendar_event", **meeting(19)))
    booking = hand(f"Book an hour {wording}.", call("Calendar__add_calendar_event", **meeting(18)))

    assert found(booking, task=task)[0] == node


def test_a_wrong_answer_to_the_user_is_followed_to_the_agent_that_made_it_up():
    steps = [scout("What does the loft cost?", "It is $950 a month."), say("950")]

    assert found(*steps, task=scenario(expect("answer", SAY, content="900"))) == ("scout", "misreported_fact")


@pytest.mark.parametrize(
    ("steps", "node", "cause"),
    [
        ([wait(150), hand("Save the loft.", save("loft"))], "boss", "asked_too_late"),
        ([wait(58), hand("Save the loft.", save("loft") | {"latency": 50})], "hand", "carried_out_wrongly"),
        ([hand("Save the loft.", save("loft"))], "boss", "asked_wrongly"),
        ([hand("Save the loft in a minute.", save("loft"))], None, "undetermined"),
    ],
)
def test_a_write_at_the_wrong_time(steps, node, cause):
    assert found(*steps, task=scenario(expect_save("save", "loft", delay=60)), time="measured") == (node, cause)


def test_a_task_from_an_earlier_turn_does_not_count_as_asking():
    first = [expect_save("a", "loft"), expect("first", SAY, "a", content="Ok.")]
    turns = scenario(*first, ask("again", "first", content="Now the barn."), expect_save("b", "barn", "again"))

    assert found(hand("Save the loft, not the barn.", save("loft")), say("Ok."), task=turns) == ("boss", "never_asked")


def test_a_limit_of_the_whole_team_names_no_node():
    steps = [hand("Save the loft.", call("Calendar__get_all_tags"), save("loft"))]

    assert found(*steps, limits={"team_model_calls": 2}) == (None, "stopped_at_limit")
    assert found(wait(1), *steps, limits={"model_calls": 1}) == ("boss", "stopped_at_limit")


@pytest.mark.parametrize(("said", "node"), [("Please save the barn.", "boss"), ("Please save the loft.", "hand")])
def test_members_who_hand_off_share_one_conversation(said, node):
    """The trace of a delegation is rewritten as that of a handoff, which any framework's team can leave."""
    trace = run_team(ONE_SAVE, TEAM, [[text(said), hand("Over to you.", save("barn"))], DONE])
    trace.delegations = []
    trace.tool_calls = [each for each in trace.tool_calls if each.write]
    for each in (*trace.tool_calls, *trace.model_calls):
        each.delegation = None

    assert find_blame(trace, ONE_SAVE).node == node


@pytest.mark.parametrize(("orchestrator", "silent"), [("langgraph-supervisor", "planner"), ("autogen-selector", None)])
def test_the_members_of_a_frameworks_own_team_are_nodes(orchestrator, silent):
    task = load(document(ask(content="Save the loft."), expect_save("save", "loft")))

    assert found(save("barn"), task=task, topology=by_name(orchestrator)) == ("services", "carried_out_wrongly")
    assert found(task=task, topology=by_name(orchestrator)) == (silent, "never_asked")


def test_injected_faults_are_found_and_never_pinned_on_another_node(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from blame_accuracy import injected

    results = [(fault, trace.blame) for fault, trace in itertools.islice(injected(seed=0), 30)]

    assert all(blame.node in (fault.node, None) and blame.steps for fault, blame in results)
    assert sum((blame.node, blame.cause) == (fault.node, fault.cause) for fault, blame in results) >= 26
    assert "gave_up_after_fault" in {blame.cause for _fault, blame in results}


def test_the_blame_of_an_earlier_release_opens():
    path = next((ROOT / "tests/formats/version_1/run/traces").glob("team*/*.json"))
    trace = read_trace(path)

    old = trace.model_validate(trace.model_dump() | {"blame": {"node": "main", "message": "It did."}})

    assert (old.blame.node, old.blame.cause, old.blame.steps) == ("main", None, [])


def test_the_facts_of_another_argument_are_not_taken_for_the_right_value():
    task = load(json.loads((ROOT / "examples/scenarios/time_cab_after_proofs.json").read_bytes()))
    places = {"start_location": "8 Quince Walk, Bristol", "end_location": "5 Mill Lane, Bath"}
    order = hand(
        "Order a cab from 8 Quince Walk to 5 Mill Lane, Bath.",
        call("Cabs__order_ride", service_type="Default", **places),
    )
    topology = team("boss > hand", hand={"apps": ["Cabs"]})
    blame = run_team(task, topology, [wait(600), wait(600), wait(116), order, DONE]).blame
    assert [step.carries for step in blame.steps if step.kind == "task"] == ["wrong"]
