from tests.support.episodes import run, served, text_of, writes
from tests.support.scenarios import SAY, ask, expect, expect_save, scenario

ANSWER = scenario(expect("answer", SAY, content="3"))


def run_code(server, played, *blocks, **settings):
    server.reply_with(*(f"<code>\n{block}\n</code>" for block in blocks))
    return run(played, served(server), "smolagents-code", **settings)


def test_code_gets_plain_data_and_may_pass_arguments_by_position(server):
    code = """
import json
flats = RentAFlat__list_all_apartments()
flats.clear()
final_answer(len(json.loads(json.dumps(RentAFlat__search_apartments(None, "harbour")))))"""

    assert run_code(server, ANSWER, code).status == "passed"


def test_a_message_and_a_final_answer_in_one_block_are_one_message(server):
    two_turns = scenario(
        expect("first", SAY, content="3"), ask("again", "first"), expect("last", SAY, "again", content="4")
    )

    trace = run_code(server, two_turns, f'{SAY}("3")\nfinal_answer("sent")', "final_answer(4)")

    assert [text for _, _, text in writes(trace)] == ["3", "4"]


def test_an_error_is_shown_even_if_the_code_drops_the_result(server):
    run_code(server, ANSWER, 'ignored = RentAFlat__save_apartment("castle")\nx = 1', "final_answer(3)")

    assert "there is no apartment with the id 'castle'" in text_of(server.requests[1]["messages"])


def test_arguments_that_are_not_json_are_a_tool_error(server):
    trace = run_code(server, ANSWER, "Emails__send_email(recipients={'a@b.c'})\nprint(chr(0xD800))", "final_answer(3)")

    assert "plain JSON values" in trace.tool_calls[0].error
    assert trace.status == "passed"
    assert trace.to_json()


def test_a_loop_of_calls_ends_at_the_tool_call_limit(server):
    looping = "while True:\n    Shopping__list_cart()"

    trace = run_code(server, scenario(expect_save("save", "loft")), looping, limits={"tool_calls": 50})

    assert (trace.status, trace.stop_reason, len(trace.tool_calls)) == ("budget", "tool_call_limit", 50)


def test_the_tool_calling_agent_asks_again_after_plain_text_and_reads_a_call_written_as_text(server):
    server.reply_with("It is 3.", "", '{"name": "final_answer", "arguments": {"answer": "3"}}')

    trace = run(ANSWER, served(server), "smolagents")

    assert writes(trace) == [(3, "send_message_to_user", "3")]
    assert server.requests[0]["tool_choice"] == "required"
