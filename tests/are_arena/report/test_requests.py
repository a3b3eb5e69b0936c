import pytest

from are_arena.report.requests import requests_behind
from are_core.models.reply import Reply, RequestedCall
from are_core.trace.trace import ModelCall, ToolCall
from tests.support.episodes import run
from tests.support.scenarios import expect_save, save, say, scenario

ONE_SAVE = scenario(expect_save("loft", "loft"))
SAVE = "RentAFlat__save_apartment"


def request_numbers(trace):
    numbers, behind = [call.sequence for call in trace.model_calls], requests_behind(trace)
    return [numbers.index(behind[call.sequence]) + 1 if call.sequence in behind else None for call in trace.tool_calls]


@pytest.mark.parametrize(("agent", "expected"), [("react", [1, 1, 2, 3]), ("react-text", [1, 2, 3, 4])])
def test_a_call_belongs_to_the_reply_before_it_and_not_to_the_request_of_the_same_time(agent, expected):
    together = [[save("loft"), save("barn")]] if agent == "react" else [save("loft"), save("barn")]
    assert request_numbers(run(ONE_SAVE, [*together, save("loft"), say("Saved.")], agent)) == expected


def test_parallel_branches_are_told_apart_and_a_call_by_an_unseen_model_has_no_request():
    trace, flats = run(ONE_SAVE, [say("No.")]), ("loft", "barn")
    trace.messages = [Reply("", (RequestedCall(flat, SAVE, {"apartment_id": flat}),)).as_message() for flat in flats]
    asked = {"time": 0, "model": "any", "messages": [], "toolset": None, "options": {}, "sim_seconds": 2}
    trace.model_calls = [ModelCall(sequence=number, reply=number, **asked) for number in (0, 1)]
    trace.tool_calls = [
        *(ToolCall(sequence=2 + n, time=2, tool=SAVE, arguments={"apartment_id": flats[n]}) for n in (0, 1)),
        ToolCall(sequence=4, time=3, tool="Emails__list_emails", arguments={}),
    ]
    trace.unmetered = True
    assert request_numbers(trace) == [1, 2, None]
