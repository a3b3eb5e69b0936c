import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.react_text import Action, parse_actions
from tests.support.episodes import run, served, writes
from tests.support.scenarios import SAY, expect, scenario


@pytest.mark.parametrize(
    "text",
    [
        'Thought: go\nAction:\n{"action": "go", "action_input": {"to": "x"}}<end_action>',
        'Thought: {braces}\n**Action:**\n```json\n{"action": "go", "action_input": {"to": "x"}}\n```',
        'action: {"action": "go", "action_input": "{\\"to\\": \\"x\\"}"} and more',
        '{"action": "go", "action_input": {"to": "x"}}',
    ],
)
def test_the_forms_that_models_write(text):
    assert parse_actions(text) == [Action("go", {"to": "x"})]


@given(st.dictionaries(st.text(), st.text() | st.booleans() | st.lists(st.text())))
def test_arguments_survive_unchanged(arguments):
    text = "Thought: go\nAction:\n" + json.dumps({"action": "go", "action_input": arguments})

    assert parse_actions(text) == [Action("go", arguments)]


@given(st.lists(st.sampled_from(["Action:", "{", "}", "[", "]", '"action"', '"action_input"', ":", ",", '"x"', "1"])))
def test_any_text_parses_to_named_actions_or_none(pieces):
    assert all(
        isinstance(action.name, str) and isinstance(action.arguments, dict) for action in parse_actions("".join(pieces))
    )


def test_a_reply_without_an_action_costs_a_step_and_is_no_message(server):
    server.reply_with("Let me think.", 'Action: {"action": "final_answer", "action_input": "3"}')

    trace = run(scenario(expect("answer", SAY, content="3")), served(server), "react-text")

    assert writes(trace) == [(2, "send_message_to_user", "3")]
    assert "held no action" in server.requests[1]["messages"][-1]["content"]
    assert server.requests[0]["stop"] == ["<end_action>", "Observation:"]
