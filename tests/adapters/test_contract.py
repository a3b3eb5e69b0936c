"""The public contract, for every stock adapter: with the scripted model, and in turns over HTTP."""

import asyncio
from importlib import import_module

import pytest

from adapters.react import ReactAgent
from are_arena import InputError
from are_arena.contract import CASES, check_adapter
from are_arena.contract.cases import BY_NAME
from tests.support.episodes import ADAPTERS, run, text_of
from tests.support.http_player import HttpPlayer
from tests.support.sampling import in_turn
from tests.support.scenarios import SAY, ask, call, expect, scenario
from tests.support.shared import ROOT

ANSWER = scenario(expect("answer", SAY, content="Done."))


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("agent", ADAPTERS)
def test_scripted(agent, case):
    check_adapter(agent, case)


@pytest.mark.parametrize(("case", "agent"), in_turn(CASES, ADAPTERS[::2]) + in_turn(CASES, ADAPTERS[1::2]))
def test_over_http(agent, case, server):
    BY_NAME[case](HttpPlayer(agent, server))


def test_the_example_adapter_keeps_the_contract(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples")

    check_adapter(import_module("own_adapter").PlanFirstAgent)


def test_respond_may_be_async_and_keeps_one_event_loop_for_all_turns():
    loops = []

    class Async(ReactAgent):
        async def respond(self, message):
            loops.append(asyncio.get_running_loop())
            await asyncio.sleep(0)
            return super().respond(message)

    check_adapter(Async)
    loops.clear()
    two_turns = scenario(
        expect("first", SAY, content="One."),
        ask("again", "first"),
        expect("second", SAY, "again", content="Two."),
    )
    trace = run(two_turns, [{"text": "One."}, {"text": "Two."}], Async)

    assert (trace.status, len(loops), len(set(loops))) == ("passed", 2, 1)
    assert loops[0].is_closed()


def test_each_broken_case_is_named_with_what_differs():
    class Forgetful(ReactAgent):
        def respond(self, message):
            del self._history[1:]
            return super().respond(message)

    with pytest.raises(AssertionError) as raised:
        check_adapter(Forgetful)

    assert f"fails 2 of {len(CASES)} cases" in str(raised.value)
    assert "a_second_turn_remembers_the_first: request 4 should show 'Please see to it.'" in str(raised.value)


def test_a_crash_is_shown_with_its_traceback():
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        check_adapter(lambda *_: 1 / 0, CASES[0])


def test_an_unknown_case():
    with pytest.raises(InputError, match="unknown case 'speed'"):
        check_adapter("react", "speed")


def test_the_reference_offers_every_tool():
    assert len(run(ANSWER, "idle").toolsets[0]) == 101


@pytest.mark.parametrize("agent", ["react-text", "smolagents-code"])
def test_a_prompt_that_stands_for_the_schemas_gives_defaults_and_item_types(agent):
    prompt = run(ANSWER, "idle", agent).messages[0]["content"]

    assert 'default "INBOX"' in prompt
    assert "array of string" in prompt


def test_the_interpreter_reports_an_invented_tool():
    trace = run(ANSWER, [call("RentAFlat__save_flat"), {"text": "Done."}], "smolagents-code")

    assert "Forbidden function" in text_of(trace.request(trace.model_calls[-1]))
