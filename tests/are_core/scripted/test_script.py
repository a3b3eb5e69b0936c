import pytest

from are_core.errors import InputError
from are_core.scripted.script import load_script
from tests.support.episodes import ADAPTERS, run, writes
from tests.support.scenarios import SAY, call, expect, save, scenario, write_json

ANSWER = scenario(expect("answer", SAY, content="Done."))


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"args": {}}, 'needs "tool" or "text"'),
        ({"tool": "x", "arguments": {}}, "unknown key 'arguments'. Did you mean 'args'"),
        ({"tool": "x", "arg": {}}, "unknown key 'arg'. Did you mean 'args'"),
        ({"tool": "x", "latency": -1}, "latency: should be greater than or equal to 0"),
        (call("x", id="{{call:0}}"), "should name a call of an earlier step"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, step, message):
    path = write_json(tmp_path / "s.jsonl", {"scenario_id": "a", "calls": []}, {"scenario_id": "a", "calls": [step]})

    with pytest.raises(InputError, match=rf"s\.jsonl, line 2: .*{message}"):
        load_script(path)


def test_rows_are_repeats_and_come_round_again(tmp_path):
    rows = [{"scenario_id": "a", "calls": [{"text": text}], "note": "ignored"} for text in ("one", "two")]

    script = load_script(write_json(tmp_path / "s.jsonl", *rows))

    assert [script.steps("a", repeat)[0][0].text for repeat in (1, 2, 3)] == ["one", "two", "one"]


@pytest.mark.parametrize("agent", ADAPTERS)
def test_placeholders_count_calls_across_lists_and_failures(agent):
    add = "Calendar__add_calendar_event"
    steps = [call("No__such_tool"), [save("castle"), call(add, title="a"), call(add, title="b")]]

    trace = run(ANSWER, [*steps, call("Calendar__get_calendar_event", event_id="{{call:3}}")], agent)

    assert trace.tool_calls[-1].result["title"] == "b"
    assert (trace.stop_reason, len(trace.model_calls), len(writes(trace))) == ("script_ended", 3, 2)


def test_estimated_tokens_show_a_frameworks_overhead():
    tokens = {
        agent: run(ANSWER, "oracle", agent).model_calls[0].usage.input_tokens for agent in ("react", "smolagents")
    }

    assert tokens["smolagents"] > 1.5 * tokens["react"] > 10_000
