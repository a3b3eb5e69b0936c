"""The frameworks' own options for the stock adapters."""

import pytest

from adapters.registry import load_adapter
from are_arena import InputError
from tests.support.episodes import run, text_of
from tests.support.scenarios import SAY, ask, call, expect, expect_save, scenario, tom_writes

TIMED_TWO_TURNS = scenario(
    tom_writes(),
    expect_save("save", "attic", "tom", 60),
    expect("first", SAY, "save", content="Saved."),
    ask("again", "first", 40, content="Now the barn."),
    expect_save("save-again", "barn", "again"),
    expect("second", SAY, "save-again", content="Both saved."),
)


@pytest.mark.parametrize(
    ("agent", "options", "sign"),
    [
        ("smolagents", {"planning_interval": 2}, "my new/updated plan"),
        ("smolagents-code", {"planning_interval": 2}, "my new/updated plan"),
        ("smolagents-code", {"additional_authorized_imports": ["csv"]}, "'csv'"),
        ("langgraph", {"todo_list": True}, "write_todos"),
        ("langgraph", {"summarize_after_tokens": 1}, "Here is a summary"),
        ("autogen", {"reflect_on_tool_use": True}, "The next step needs"),
    ],
)
def test_an_option_changes_the_requests_and_the_oracle_still_passes(agent, options, sign):
    played = TIMED_TWO_TURNS
    if "summarize_after_tokens" in options:  # The latest 20 messages are always kept.
        played = scenario(
            *(expect_save(f"save{n}", "loft") for n in range(12)), expect("end", SAY, "save11", content="A.")
        )

    def shows_sign(trace):
        return any(sign in text_of(trace.request(each)) for each in trace.model_calls)

    trace = run(played, "oracle", load_adapter(agent, options))

    assert (trace.status, trace.unmetered) == ("passed", False)
    assert shows_sign(trace)
    assert not shows_sign(run(played, "oracle", agent))


@pytest.mark.parametrize(
    ("agent", "options"), [("smolagents", {"planning_interval": 1}), ("autogen", {"reflect_on_tool_use": True})]
)
def test_extra_calls_count_towards_the_episodes_limit(agent, options):
    steps = [call("Shopping__list_cart")] * 30

    trace = run(TIMED_TWO_TURNS, steps, load_adapter(agent, options), limits={"model_calls": 10})

    assert (trace.stop_reason, len(trace.model_calls), len(trace.tool_calls)) == ("model_call_limit", 10, 5)


@pytest.mark.parametrize(
    ("agent", "options", "message"),
    [
        ("smolagents", {"max_steps": 5}, "unknown option 'max_steps'. Accepted: planning_interval."),
        ("autogen", {"max_tool_iterations": 1}, "Accepted: reflect_on_tool_use."),
        ("react", {"fast": True}, "Accepted: none."),
        ("smolagents", {"planning_interval": 0}, "options.planning_interval: should be greater than or equal to 1"),
        ("smolagents-code", {"additional_authorized_imports": ["nowhere"]}, "'nowhere' is not an installed module"),
    ],
)
def test_a_bad_option_is_refused_with_what_is_accepted(agent, options, message):
    with pytest.raises(InputError) as raised:
        load_adapter(agent, options)

    assert message in str(raised.value)
