"""One contract for every adapter: the same script gives the same writes, times and verdict.

Each case runs twice: with the scripted model, and over HTTP through litellm.
"""

import threading

import pytest

from tests.support.episodes import ADAPTERS, run, served, text_of, writes
from tests.support.scenarios import SAY, ask, call, expect, expect_save, save, say, scenario, tom_writes, wait

SAVE = "RentAFlat__save_apartment"
ONE_SAVE = scenario(expect_save("save", "loft"), expect("answer", SAY, "save", content="Saved."))
TWO_TURNS = scenario(
    expect_save("save", "loft"),
    expect("first", SAY, "save", content="Saved."),
    ask("again", "first", 40, content="Now the barn."),
    expect_save("save-again", "barn", "again"),
    expect("second", SAY, "save-again", content="Both saved."),
)


@pytest.fixture(params=ADAPTERS)
def agent(request):
    return request.param


@pytest.fixture(params=["scripted", "http"])
def play(request, agent, server):
    """Returns the trace and the text of each request that the model received."""

    def play(played, steps, **settings):
        threads_before = {thread for thread in threading.enumerate() if thread.name.startswith("agent-")}
        if request.param == "scripted":
            trace = run(played, steps, agent, **settings)
            requests = [trace.request(each) for each in trace.model_calls]
        else:
            server.play(steps)
            trace = run(played, served(server), agent, **settings)
            requests = [body["messages"] for body in server.requests]
        assert {thread for thread in threading.enumerate() if thread.name.startswith("agent-")} <= threads_before
        return trace, [text_of(messages) for messages in requests]

    return play


def test_the_model_sees_the_briefing_the_task_and_every_result(play):
    steps = [call("Contacts__get_current_user_details"), call("Shopping__search_product", product_name="tea")]

    trace, requests = play(ONE_SAVE, [*steps, save("loft"), say("Saved.")])

    assert (trace.status, trace.stop_reason) == ("passed", "last_turn_closed")
    assert writes(trace) == [(3, "save_apartment", "loft"), (4, "send_message_to_user", "Saved.")]
    assert len(requests) == 4
    assert "Sunday, 2030-03-17 18:00" in requests[0]
    assert "Please see to it." in requests[0]
    assert "14 Alder Road" not in requests[0]
    for seen in ("Please see to it.", "14 Alder Road", "Teapot", "Saved apartment loft."):
        assert seen in requests[-1]


@pytest.mark.parametrize(
    ("bad_call", "error"),
    [
        (save("castle"), "there is no apartment with the id 'castle'."),
        (save(7), "invalid argument apartment_id: should be a valid string, got 7."),
        (save(None), "invalid argument apartment_id: should be a valid string, got None."),
        (call(SAVE), "the argument 'apartment_id' is required."),
        (call(SAVE, apartment_id="loft", config=1), "unknown argument 'config'. Accepted: apartment_id."),
        ({"tool": SAVE, "raw_args": '{"apartment_id": loft'}, "the arguments are not a valid JSON object."),
        ({"tool": SAVE, "raw_args": '["loft"]'}, "the arguments are not a valid JSON object."),
        (call(SAY, content=["Saved."]), "invalid argument content: should be a valid string"),
    ],
    ids=["refused", "type", "null", "missing", "unknown", "invalid-json", "not-an-object", "bad-message"],
)
def test_a_bad_call_costs_one_step_and_gets_the_same_error(play, bad_call, error):
    trace, requests = play(ONE_SAVE, [bad_call, save("loft"), say("Saved.")])

    assert trace.status == "passed"
    assert writes(trace) == [(2, "save_apartment", "loft"), (3, "send_message_to_user", "Saved.")]
    assert trace.tool_calls[0].error.startswith(error)
    assert f"Error: {error}" in requests[-1]


def test_an_invented_tool(play, agent):
    trace, requests = play(ONE_SAVE, [call("RentAFlat__save_flat", apartment_id="loft"), save("loft"), say("Saved.")])

    assert writes(trace) == [(2, "save_apartment", "loft"), (3, "send_message_to_user", "Saved.")]
    # In code it is an undefined name, which the interpreter reports.
    assert ("Forbidden function" if agent == "smolagents-code" else f"Did you mean '{SAVE}'?") in requests[-1]
    assert len(trace.toolsets) <= 1


def test_a_call_without_any_arguments(play):
    trace, requests = play(
        ONE_SAVE, [{"tool": "Contacts__get_contacts", "raw_args": "null"}, save("loft"), say("Saved.")]
    )

    assert trace.tool_calls[0].error is None
    assert "Valcourt" in requests[1]


def test_several_calls_in_a_reply_run_in_order_whatever_fails(play):
    flats = ["barn", "castle", "attic", "loft", *["attic", "barn"] * 4]

    trace, requests = play(ONE_SAVE, [[*map(save, flats), {"text": "Saving them all."}], say("Saved.")])

    assert writes(trace)[:-1] == [(1, "save_apartment", flat) for flat in flats if flat != "castle"]
    assert writes(trace)[-1] == (2, "send_message_to_user", "Saved.")
    for seen in ("Saved apartment barn.", "no apartment with the id 'castle'", "Saved apartment loft."):
        assert seen in requests[1]


def test_calls_after_the_message_are_refused(play):
    trace, requests = play(TWO_TURNS, [[save("loft"), say("Saved."), save("attic")], save("barn"), say("Both saved.")])

    assert trace.status == "passed"
    assert [flat for _, _, flat in writes(trace)] == ["loft", "Saved.", "barn", "Both saved."]
    assert "had already ended the turn" in requests[1]


def test_waiting_ends_at_the_timeout_or_at_the_news(play):
    waiting = scenario(tom_writes(delay=100), expect_save("save", "attic", "tom", 60))

    trace, requests = play(waiting, [wait(20), wait(500), wait(58), save("attic"), say("Done.")])

    assert trace.status == "passed"
    assert writes(trace)[0] == (160, "save_apartment", "attic")
    assert "[2030-03-17 18:00:21] SystemApp: The wait timed out after 20 seconds." in requests[1]
    assert "New message" not in requests[1]
    assert "[2030-03-17 18:01:40] Chats: New message in conversation with-tom." in requests[2]
    assert requests[-1].count("New message in conversation") == 1
    assert requests[-1].count("The wait timed out") == 2


def test_news_during_a_model_call_changes_the_world_first_and_is_told_next(play):
    busy = scenario(tom_writes(delay=1.5), expect_save("save", "attic", "tom"))
    read = call("Chats__read_conversation", conversation_id="with-tom")

    trace, requests = play(busy, [call("Shopping__list_cart"), read, save("attic"), say("Done.")])

    assert trace.status == "passed"
    assert "New message" not in requests[1]
    assert 0 < requests[2].index("Take the attic.") < requests[2].index("Chats: New message")
    assert requests[3].index("Chats: New message") < requests[3].index("Saved apartment attic.")


@pytest.mark.parametrize("first", [say, lambda text: {"text": text}], ids=["message", "final-answer"])
@pytest.mark.parametrize("second", [say, lambda text: {"text": text}], ids=["message", "final-answer"])
def test_a_second_turn_remembers_the_first(play, first, second):
    trace, requests = play(TWO_TURNS, [save("loft"), first("Saved."), save("barn"), second("Both saved.")])

    assert trace.status == "passed"
    assert writes(trace) == [
        (1, "save_apartment", "loft"),
        (2, "send_message_to_user", "Saved."),
        (43, "save_apartment", "barn"),
        (44, "send_message_to_user", "Both saved."),
    ]
    assert "Now the barn." not in requests[1]
    history = requests[-1]
    assert history.index("Please see to it.") < history.index("Saved apartment loft.") < history.index("Now the barn.")
    assert history.count("Now the barn.") == 1


def test_an_empty_answer_sends_nothing_and_sleeps_until_news(play):
    sleepy = scenario(tom_writes(), expect_save("save", "attic", "tom"))

    trace, requests = play(sleepy, [call("Contacts__get_contacts"), {"text": " "}, save("attic"), say("Done.")])

    assert writes(trace) == [(31, "save_apartment", "attic"), (32, "send_message_to_user", "Done.")]
    assert requests[2].index("Valcourt") < requests[2].index("Chats: New message")


def test_a_failed_gate_ends_the_episode(play):
    trace, requests = play(TWO_TURNS, [save("attic"), say("Saved."), save("barn")])

    assert (trace.status, trace.stop_reason, len(requests)) == ("failed", "gate_failed", 2)


def test_an_exhausted_budget_makes_no_further_call_and_sends_nothing(play):
    trace, requests = play(ONE_SAVE, [call("Shopping__list_cart")] * 30, limits={"model_calls": 25})

    assert (trace.status, trace.stop_reason) == ("budget", "model_call_limit")
    assert (len(requests), len(trace.tool_calls), writes(trace)) == (25, 25, [])


def test_text_reaches_the_tool_unchanged(play):
    text = "True North said \"False\" \\ 'so'\n\tfinal_answer = </code> {{x}} [red]é 日本 🙂"

    trace, _ = play(ONE_SAVE, [say(text)])

    assert writes(trace) == [(1, "send_message_to_user", text)]


def test_every_adapter_offers_the_same_tools(agent):
    reference = run(ONE_SAVE, "idle").toolsets[0]

    trace = run(ONE_SAVE, "idle", agent)

    assert len(reference) == 101
    if trace.toolsets:
        assert [tool for tool in trace.toolsets[0] if tool["function"]["name"] != "final_answer"] == reference
    else:
        assert all(tool["function"]["description"] in trace.messages[0]["content"] for tool in reference)
        assert 'default "INBOX"' in trace.messages[0]["content"]
        assert "array of string" in trace.messages[0]["content"]
