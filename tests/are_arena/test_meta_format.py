"""Meta ARE's trace format. benchmarks/peer_verdicts.py holds it against Meta ARE itself.

Meta ARE 1.2.0 wrote the traces in tests/data/meta_are, for a two-turn example of ours and a scripted model. Only the
paths in them have been changed.
"""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from are_arena import open_run
from are_arena.arms import Arm
from are_arena.meta_format.reading import PeerTrace
from are_arena.meta_format.writing import to_lite, to_simulation_v1
from are_arena.rescoring.verdicts import judged_again
from are_core.models.provider import ModelSpec
from are_core.scenario.loading import Document, load_scenario
from tests.support.episodes import run
from tests.support.scenarios import (
    SAY,
    ask,
    call,
    document,
    expect,
    expect_save,
    save,
    say,
    tom_writes,
    wait,
    write_json,
)

DATA = Path(__file__).parents[1] / "data" / "meta_are"
EXAMPLE = Path(__file__).parents[2] / "examples" / "scenarios" / "adaptability_moved_lunch.json"
EVENTS = [
    expect("book", "Calendar__add_calendar_event", title="Tea", attendees=["Tom Reed"]),
    expect("answer", SAY, "book", content="Booked"),
    tom_writes(after="answer"),
    expect("unbook", "Calendar__delete_calendar_event", "tom", event_id="{{book}}"),
    expect_save("save", "attic", "tom", 40),
]
DOCUMENT = Document("sample.json", json.dumps(document(ask(), *EVENTS)).encode())
SCENARIO = load_scenario(DOCUMENT)
RIGHT = [
    call("Calendar__add_calendar_event", title="Tea", attendees=["Tom Reed"], description=""),
    say("Booked"),
    call("Calendar__delete_calendar_event", event_id="{{call:0}}"),
    wait(35),
    save("attic"),
]
EXTRAS = [save("loft"), save("nowhere"), say(""), wait(60), call("Nothing__here"), call("Contacts__get_contacts", a=1)]


def stored(name):
    return json.loads((DATA / f"{name}.json").read_bytes())


def outcomes(folder="new"):
    return [(row.status, row.stop_reason) for row in open_run(folder).rows]


def test_an_output_folder_gets_meta_ares_verdicts(are, tmp_path):
    for name, content in {
        "hf/a.json": stored("right"),
        "hf/b.json": stored("gives_up"),
        "lite/a.json": {"per_agent_interaction_histories": {}},
        "benchmark_stats.json": {"statistics": {}},
    }.items():
        (tmp_path / "out" / name).parent.mkdir(parents=True, exist_ok=True)
        write_json(tmp_path / "out" / name, content)
    write_json(tmp_path / "out" / "output.jsonl", *[{"task_id": "a"}] * 3)

    status, printed = are("judge", "out", "--out", "new")

    assert (status, outcomes()) == (0, [("failed", "gate_failed"), ("passed", "last_turn_closed")])
    assert "0 of 2 outcomes changed" in printed and "only 2 have a full trace" in printed
    assert all(row.model_calls is None and row.cost_usd is None for row in open_run("new").rows)
    assert (are("compare", "new")[0], are("report", "new")[0], are("replay", "new")[0]) == (0, 0, 2)


@pytest.mark.parametrize("content", [b"", b'{"completed_events": [', b'{"completed_events": 3}', b"\xff\x00\x01"])
def test_a_file_that_cannot_be_read_is_named_and_skipped(are, tmp_path, content):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/cut.json").write_bytes(content)
    status, printed = are("judge", "out")
    assert (status, "cut.json" in printed) == (2, True)
    write_json(tmp_path / "out/whole.json", stored("right"))

    status, printed = are("judge", "out", "--out", "new", "--no-report")

    assert (status, outcomes()) == (0, [("passed", "last_turn_closed")])
    assert f"A file is skipped, which may flatter the score. {Path('out/cut.json')}" in printed
    assert "cut.json" in open_run("new").record.warnings[0]


def test_a_trace_without_apps_needs_its_scenario(are, tmp_path):
    trace = stored("right") | {"apps": []}
    trace["metadata"]["definition"] |= {"scenario_id": EXAMPLE.stem, "hf_metadata": {"dataset": "org/set"}}
    write_json(tmp_path / "trace.json", trace)

    status, printed = are("judge", "trace.json")
    assert (status, "org/set" in printed, "--scenarios" in printed) == (2, True, True)
    assert are("judge", "trace.json", "--scenarios", EXAMPLE.parent)[0] == 0
    assert outcomes("trace.exact.gaia2") == [("passed", "last_turn_closed")]


def test_runs_and_phases_stay_apart(are, tmp_path):
    for number, phase in [(1, {}), (2, {}), (1, {"has_tool_augmentation": True}), (1, {"has_a2a_augmentation": True})]:
        trace = stored("right")
        trace["metadata"]["definition"] |= {"run_number": number, **phase}
        write_json(tmp_path / f"{number}{''.join(phase)}.json", trace)

    are("judge", tmp_path, "--out", "new")

    assert [(row.capability, row.repeat, row.passed) for row in open_run("new").rows] == [
        ("adaptability", 1, True),
        ("adaptability", 2, True),
        ("agent2agent", 1, True),
        ("noise", 1, True),
    ]


def stop_at_the_gate(trace):
    del trace["completed_events"][7:]
    trace["metadata"]["annotation"]["validation_decision"] = "Invalid"


def crash(trace):
    del trace["completed_events"][3:]
    trace["metadata"]["definition"] |= {"has_exception": True, "exception_type": "TimeoutError"}


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        (stop_at_the_gate, "judge_error", "Cut short"),
        (crash, "infra_error", "TimeoutError"),
        (lambda trace: trace["completed_events"][2]["action"].update(function="fly"), "infra_error", "no tool"),
        (lambda trace: trace["completed_events"][3]["action"].update(args=[]), "infra_error", "user_id"),
    ],
)
def test_what_cannot_be_known_is_left_unscored(are, tmp_path, change, status, message):
    trace = stored("right")
    change(trace)

    assert are("judge", write_json(tmp_path / "trace.json", trace), "--out", "new")[0] == 1

    (row,) = open_run("new").rows
    assert (row.status, message in row.failure.message) == (status, True)


def test_gates_give_way_to_the_message_of_their_own_turn():
    events = [
        *(expect("first", SAY, content="1"), ask("again", "first")),
        *(expect("second", SAY, "again", content="2"), tom_writes(after="second"), expect_save("save", "loft", "tom")),
    ]
    original = document(ask(), *events)
    gates = {"first": "condition_turn_1-CHECK_7", "second": "condition_turn_2-CHECK_0"}
    rewired = [each | {"dependencies": [gates.get(one, one) for one in each["dependencies"]]} for each in events]

    restored = PeerTrace("trace", document(*reversed(rewired), ask()) | {"completed_events": []}).document()

    assert {event.id: list(event.dependencies) for event in load_scenario(restored).events.values()} == {
        event["event_id"]: event["dependencies"] for event in original["events"]
    }


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 5), st.sampled_from([None, *EXTRAS])), max_size=2), st.booleans())
def test_a_trace_keeps_its_writes_and_verdict_there_and_back(edits, is_noisy):
    steps = list(RIGHT)
    for position, extra in edits:
        if extra:
            steps.insert(max(position, 1), extra)
        else:
            del steps[max(position, 1) : position + 1]
    ours = run(SCENARIO, steps, noise="high" if is_noisy else None)
    arm = Arm(name="arm", agent="react", model=ModelSpec(name="oracle"))

    peer = PeerTrace("trace", json.loads(json.dumps(to_simulation_v1(ours, DOCUMENT))))
    scenario = load_scenario(peer.document())
    back = judged_again(peer.to_trace(scenario, arm.settings, "arm", 1), scenario, arm, None)

    def writes(trace):
        return [(each.time, each.tool, each.arguments) for each in trace.tool_calls if each.write and not each.error]

    assert (back.status, peer.passed, writes(back)) == (ours.status, ours.status == "passed", writes(ours))
    assert edits or is_noisy or back.status == "passed"


def test_the_full_form_logs_what_meta_are_would():
    trace = run(SCENARIO, [RIGHT[0], *EXTRAS[4:], save("nowhere")])

    exported = to_simulation_v1(trace, DOCUMENT, {"dataset": "org/set", "split": "validation"})

    task, book, failed = exported["completed_events"]
    assert (task["event_id"], book["action"]["operation_type"], exported["apps"]) == ("ask", "WRITE", [])
    assert {"name": "attendees", "value": '["Tom Reed"]', "value_type": "list"} in book["action"]["args"]
    assert {"name": "description", "value": "", "value_type": "Optional[str]"} in book["action"]["args"]
    assert "nowhere" in failed["metadata"]["exception"]


def test_the_lite_form_has_the_conversation_and_each_calls_usage():
    trace = run(SCENARIO, RIGHT[:1])

    lite = to_lite(trace)

    history = lite["per_agent_interaction_histories"]["agent_main"]
    assert [(each["role"], each["timestamp"] - trace.start_time) for each in history] == [
        ("system", 0),
        ("user", 0),
        ("assistant", 1),
    ]
    assert history[-1]["content"].startswith("Calendar__add_calendar_event(")
    assert lite["per_agent_llm_usage_stats"]["agent_main"]["prompt_tokens"] == [trace.model_calls[0].usage.input_tokens]
    assert (lite["validation_decision"], lite["validation_rationale"]) == ("Invalid", trace.verdict.failure.message)
