"""Every planner over every executor makes the same writes as a single agent."""

import pytest

from tests.support.episodes import ADAPTERS, run, text_of, writes
from tests.support.scenarios import SAY, ask, call, expect, expect_save, save, say, scenario, tom_writes, wait
from tests.support.teams import delegate, requests_of, run_team, team

ADD, DELETE = "Calendar__add_calendar_event", "Calendar__delete_calendar_event"
BROKEN = {"tool": "RentAFlat__save_apartment", "raw_args": '{"apartment_id": loft'}
CASES = {
    "errors-and-lists": (
        scenario(expect_save("a", "loft"), expect("add", ADD, "a", title="Tea"), expect_save("b", "barn", "add")),
        [BROKEN, [save("castle"), save("loft"), call(ADD, title="Tea"), save("barn")], {"text": "Done."}],
    ),
    "two-turns": (
        scenario(
            expect("add", ADD, title="Tea"),
            expect("first", SAY, "add", content="Added."),
            ask("again", "first", 40, content="Drop it."),
            expect("drop", DELETE, "again", event_id="{{add}}"),
            expect("second", SAY, "drop", content="Dropped."),
        ),
        [call(ADD, title="Tea"), say("Added."), call(DELETE, event_id="{{call:0}}"), {"text": "Dropped."}],
    ),
    "timed": (
        scenario(tom_writes(delay=100), expect_save("save", "attic", "tom", 60)),
        [wait(500), wait(55), save("attic"), say("Done.")],
    ),
}


def untimed_writes(trace):
    return [(function, argument) for _, function, argument in writes(trace)]


@pytest.mark.parametrize("executor", ADAPTERS)
@pytest.mark.parametrize("planner", ADAPTERS)
@pytest.mark.parametrize("case", CASES)
def test_the_same_writes_as_a_single_agent(case, planner, executor):
    played, steps = CASES[case]
    nodes = {"boss": {"framework": planner}, "hand": {"framework": executor, "apps": ["RentAFlat", "Calendar"]}}

    for edge in ("boss > hand", "boss ~ hand"):
        trace = run_team(played, team(edge, **nodes), steps)

        assert trace.status == "passed", (edge, trace.stop_detail, trace.verdict)
        assert untimed_writes(trace) == untimed_writes(run(played, steps))
        assert {(each.tool == SAY, each.node) for each in trace.tool_calls if each.write} == {
            (True, "boss"),
            (False, "hand"),
        }
        plain_team = team(edge, hand={"apps": ["RentAFlat", "Calendar"]})
        assert writes(trace) == writes(run_team(played, plain_team, steps))


@pytest.mark.parametrize("executor", ADAPTERS)
@pytest.mark.parametrize("memory", ["fresh", "kept"])
def test_memory_across_tasks_even_after_a_cap(executor, memory):
    hand = {"framework": executor, "apps": ["RentAFlat"], "memory": memory, "max_calls": 2}
    steps = [
        delegate("hand", {"text": "Which flat?"}, task="Save the flat."),
        delegate("hand", save("loft"), save("barn"), save("attic"), task="The loft."),
        delegate("hand", {"text": "Fine."}, task="Go on."),
    ]

    trace = run_team(CASES["timed"][0], team("boss > hand", hand=hand), steps)

    assert [each.outcome for each in trace.delegations] == ["answered", "capped", "answered"]
    assert "Which flat?" in text_of(requests_of(trace, "boss")[1])
    last = text_of(requests_of(trace, "hand")[-1])
    remembered = [text in last for text in ("Save the flat.", "Which flat?", "The loft.", "Saved apartment barn.")]
    assert remembered == [memory == "kept"] * 4
    assert "Go on." in last
    assert "Please see to it." not in last
