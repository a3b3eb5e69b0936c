"""What real models get wrong, through every adapter."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.react_text import Action, parse_actions
from are_core.base.json_text import json_text
from tests.support.episodes import ADAPTERS, run, served, writes
from tests.support.model_server import in_dialect
from tests.support.scenarios import SAY, WAIT, expect, say, scenario, tom_writes

# The chat wakes the agents for which a reply without a call is an empty answer.
ANSWER = scenario(tom_writes(), expect("answer", SAY, "tom", content="Done."))
NATIVE = ["react", "langgraph", "autogen", "smolagents"]


def calling(*functions, **fields):
    calls = [{"id": "same", "type": "function", "function": function, **fields} for function in functions]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def play(server, agent, first):
    server.answer = lambda body: first if len(server.requests) == 1 else in_dialect(say("Done."), body, 2)
    return run(ANSWER, served(server), agent)


EMPTY = [{"role": "assistant", "content": content} for content in (None, "", " \n")]
BROKEN = [
    calling({"name": "", "arguments": "{}"}),
    calling({"name": "functions.Shopping__list_cart<|channel|>", "arguments": ""}),
    calling({"name": WAIT, "arguments": '{"timeout": "5"}'}, {"name": WAIT, "arguments": '{"timeout": NaN}'}, id=""),
    calling({"name": WAIT, "arguments": '{"timeout": 1}{"timeout": 2}'}),
    calling({"name": WAIT, "arguments": json.dumps('{"timeout": 1}')}),
    calling({"name": WAIT, "arguments": '{"timeout": 1e400}'}, {"name": WAIT, "arguments": "[" * 100 + "]" * 100}),
    calling({"name": "Contacts__search_contacts", "arguments": '{"query": "\\ud83d"}'}),
    calling({"name": WAIT, "arguments": '{"self": 1, "run_manager": 2, "callbacks": 3, "type": "tool_call", "": 4}'}),
    calling({"name": "Contacts__get_contacts", "arguments": '{"offset": 99999999999999999999999}'}),
]


@pytest.mark.parametrize("agent", ADAPTERS)
def test_no_reply_crashes_or_hangs_an_agent(server, agent):
    for first in [*EMPTY, *BROKEN]:
        server.requests.clear()

        trace = play(server, agent, first)

        assert (trace.stop_reason, len(server.requests)) == ("last_turn_closed", 2), (first, trace.traceback)
        assert [text for _, _, text in writes(trace)] == ["Done."]


@pytest.mark.parametrize("first", BROKEN)
def test_a_malformed_call_is_the_same_call_in_every_adapter_with_native_calls(server, first):
    def calls(agent):
        server.requests.clear()
        return [(call.time, call.tool, call.arguments, call.error) for call in play(server, agent, first).tool_calls]

    reference = calls("react")

    assert len(reference) == len(first["tool_calls"]) + 1
    assert {agent: calls(agent) for agent in NATIVE[1:]} == dict.fromkeys(NATIVE[1:], reference)


@pytest.mark.parametrize("agent", [*NATIVE, "smolagents-native"])
def test_results_come_back_in_the_order_of_their_calls_whatever_ids_the_server_gives(server, agent):
    reply = calling(*({"name": WAIT, "arguments": json.dumps({"timeout": seconds})} for seconds in (1, 2, 3)))
    for call, call_id in zip(reply["tool_calls"], ("call_z", "call_a", "call_m"), strict=True):
        call["id"] = call_id

    play(server, agent, reply)

    history = " ".join(json.dumps(each) for each in server.requests[1]["messages"][2:])
    assert re.findall(r"timeout\W+(\d)", history) == ["1", "2", "3"]


PIECES = ["Action:", "```json", '"action"', '"action_input"', '"final_answer"', "NaN", "1e999", "9" * 5000, "\\ud83d"]
TEXT = st.lists(st.sampled_from([*PIECES, *'{}[]:,"\n ']) | st.text(max_size=4), max_size=25).map("".join)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
QUICK = settings(derandomize=True, deadline=None, max_examples=100, database=None)


@QUICK
@given(TEXT, TEXT)
def test_any_text_parses_to_actions_that_a_trace_can_hold(before, arguments):
    for text in (
        before,
        f'{before}Action: {{"action": "{arguments}"}}',
        f'Action: {{"action": "a", "action_input": {arguments}}}',
    ):
        for action in parse_actions(text):
            assert isinstance(json.loads(json_text([action.name, action.arguments]))[1], dict)


@QUICK
@given(
    st.text().filter(lambda text: "action" not in text.lower()), st.dictionaries(st.text(), VALUES, max_size=3), TEXT
)
def test_a_sound_action_is_read_exactly_whatever_surrounds_it(thought, arguments, after):
    action = json.dumps({"action": "App__do", "action_input": arguments})

    assert parse_actions(f"{thought}\nAction:\n{action}{after}") == [Action("App__do", arguments)]
