"""Handoffs, reviews, context, the board and panels."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent2agent.reviews import approves
from tests.agent2agent.kinds_matrix import FLATS, KINDS, LOOK, SCENARIOS, play
from tests.support.episodes import ADAPTERS, text_of, writes
from tests.support.scenarios import (
    SAY,
    START,
    WAIT,
    ask,
    call,
    expect,
    expect_save,
    save,
    say,
    scenario,
    tom_writes,
    wait,
)
from tests.support.shared import ROOT
from tests.support.teams import delegate, hand_off, refused, requests_of, run_team, team, tools_of

SAVE = "RentAFlat__save_apartment"
ONE_SAVE = scenario(expect_save("save", "loft"))
TWO_TURNS = scenario(
    expect_save("loft", "loft"),
    expect("first", SAY, "loft", content="Saved."),
    ask("again", "first", 40, content="Now the barn."),
    expect_save("barn", "barn", "again"),
    expect("second", SAY, "barn", content="Done."),
)
PEERS = team("a => b", "b => a", b=FLATS)
REVIEWED = team("boss ? critic")
CONTACTS = call("Contacts__get_contacts")
DONE = say("Done.")


def seen_by(trace, node, request=-1):
    return text_of(requests_of(trace, node)[request][1:])


def answering(node, reply):
    """Replace what a node's model says by `reply(request)`, unless that is None."""

    def through(provider, _episode):
        def complete(request):
            completion = provider.complete(request)
            if request.node == node and (text := reply(request)) is not None:
                completion.message.update(content=text, tool_calls=[])
            return completion

        return SimpleNamespace(spec=provider.spec, complete=complete)

    return through


@pytest.mark.parametrize(("at", "kind"), list(enumerate(KINDS)))
def test_a_sample_of_frameworks_and_contract_scenarios(at, kind):
    play(kind, list(SCENARIOS)[at % 3], ADAPTERS[(at + 2) % 6], ADAPTERS[(at + 3) % 6])


def test_another_process_gives_the_same_traces():
    cases = [(kind, "two-turns", "react", "react") for kind in KINDS]
    code = f"from tests.agent2agent.kinds_matrix import play\nfor case in {cases}: print(play(*case))"
    environment = os.environ | {"PYTHONHASHSEED": "7"}

    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=environment, text=True)

    assert printed.split() == [play(*case) for case in cases]


def test_after_a_handoff_only_the_other_node_acts_and_it_keeps_the_user():
    steps = [[hand_off("b"), call("Files__mkdir", path="x")], save("loft"), say("Saved."), save("barn"), DONE]
    topology = team("a => b", b={"apps": ["RentAFlat", "Files"]}, a={"apps": ["Files"]})

    trace = run_team(TWO_TURNS, topology, steps)

    assert trace.status == "passed"
    assert "already handed the conversation" in trace.tool_calls[1].error
    assert [each.node for each in trace.model_calls] == ["a", "b", "b", "b", "b"]
    assert [(each.caller, each.node, each.call) for each in trace.handoffs] == [
        ("a", "b", trace.model_calls[0].sequence)
    ]
    assert [each.node for each in trace.notifications] == ["a", "b"]
    assert {SAY, WAIT} <= tools_of(trace, "b").keys()


def test_a_peer_that_is_handed_the_conversation_again_is_shown_only_what_is_new():
    trace = run_team(TWO_TURNS, PEERS, [CONTACTS, save("loft"), say("Saved."), CONTACTS, save("barn"), DONE])

    assert (trace.status, len(trace.handoffs)) == ("passed", 3)
    for node in "ab":
        counts = [
            seen_by(trace, node).count(text) for text in ("Please see to it.", "Now the barn.", "Saved apartment loft")
        ]
        assert counts == [1, 1, 1]
    assert seen_by(trace, "b").count("a called Contacts__get_contacts") == 2


def test_an_unread_notification_goes_with_the_conversation():
    news = scenario(tom_writes(delay=0.5), expect_save("save", "loft", "tom"))

    trace = run_team(news, PEERS, [save("loft"), DONE])

    assert seen_by(trace, "b").count("New message") == 1


def test_a_handoff_waits_for_open_tasks_and_a_sub_agent_cannot_hand_off():
    topology = team("a => c", "c => b", "b => a", "a ~ b")

    trace = run_team(ONE_SAVE, topology, [[delegate("b", hand_off("a")), hand_off("c")], wait(9), DONE])

    errors = [each.error[:30] for each in trace.tool_calls if each.error]
    assert (errors, trace.handoffs) == (["b has not answered task 0 yet.", "there is no tool named 'a__han"], [])


def test_endless_handoffs_end_at_the_limit():
    trace = run_team(ONE_SAVE, PEERS, [hand_off("b"), hand_off("a")] * 9, limits={"model_calls": 3})

    assert (trace.status, len(trace.model_calls)) == ("budget", 6)


@pytest.mark.parametrize("arrow", [">", "=>", "?"])
@pytest.mark.parametrize(
    ("context", "shown"), [("task", []), ("request", ["see to it"]), ("history", ["see to it", "Reed"])]
)
def test_the_context_decides_what_the_callee_sees(arrow, context, shown):
    trace = run_team(ONE_SAVE, team(f"a {arrow} b {context}", b=FLATS), [CONTACTS, save("loft"), DONE])

    assert trace.status == "passed"
    assert [text for text in ("see to it", "Reed") if text in seen_by(trace, "b", 0)] == shown


def test_history_is_the_callers_own_conversation():
    topology = team("a > b", "b > c history", b={"apps": ["Cabs"]}, c=FLATS)
    errand = delegate("b", call("Cabs__get_ride_history"), save("loft"), task="See to the flat.")

    seen = seen_by(run_team(ONE_SAVE, topology, [CONTACTS, errand, DONE]), "c", 0)

    assert [text in seen for text in ("see to it", "See to the flat.", "get_ride_history", "Reed")] == [True] * 3 + [
        False
    ]


def test_a_refusal_changes_nothing_and_returns_its_reason():
    saved = call("RentAFlat__list_saved_apartments")

    trace = run_team(
        ONE_SAVE, REVIEWED, [refused(save("barn"), "Too far.\nREFUSE"), saved, save(7), save("loft"), DONE]
    )

    assert trace.status == "passed"
    assert [each.approved for each in trace.delegations] == [False, True, True]
    assert 'critic refused this, so nothing has changed: "Too far.' in seen_by(trace, "boss", 1)
    assert not next(each.result for each in trace.tool_calls if each.tool == saved["tool"])


def test_a_write_is_dated_when_it_was_approved():
    timed = scenario(expect_save("save", "loft", delay=2))
    slow = save("loft") | {"steps": [{"text": "APPROVE", "latency": 40}]}

    trace = run_team(timed, REVIEWED, [slow, DONE], time="measured")

    assert (trace.status, writes(trace)[0][0], trace.blame.cause) == ("failed", 41, "undetermined")
    sequences = [each.sequence for each in trace.tool_calls]
    assert sequences == sorted(sequences)


def test_a_refused_final_answer_comes_back_to_its_author():
    through = answering("critic", lambda request: "Say more. REFUSE" if "Meh." in text_of(request.messages) else None)

    trace = run_team(ONE_SAVE, REVIEWED, [save("loft"), {"text": "Meh."}, {"text": "Done."}], through=through)

    assert [text for _, _, text in writes(trace)] == ["loft", "Done."]
    assert "did not reach the user. Error: critic refused" in seen_by(trace, "boss")


def test_every_reviewer_must_approve_and_none_can_write():
    topology = team("boss > hand", "hand ? boss", "hand ? critic", hand=FLATS, boss={"memory": "kept"})
    meddling = save("loft") | {"steps": [save("barn"), {"text": "APPROVE"}]}

    trace = run_team(ONE_SAVE, topology, [meddling, DONE], through=answering("critic", lambda _: "Hmm."))

    assert [text for _, _, text in writes(trace)] == ["Done."]
    assert [(each.node, each.approved) for each in trace.delegations[1:]] == [("boss", True), ("critic", False)]
    assert LOOK["tool"] in tools_of(trace, "critic")
    assert SAVE not in tools_of(trace, "critic")


@pytest.mark.parametrize(
    ("answer", "is_approval"),
    [
        ("The id is right.\n\n**APPROVE**", True),
        ("Approved. It is the loft.", True),
        ("Verdict: approve - nothing is wrong", True),
        ("It matches the request. APPROVE", True),
        ("APPROVE because it is the loft", True),
        ("APPROVE (it is the loft)", True),
        ("Is it the loft? \u2705 APPROVE", True),
        ('{"verdict": "APPROVE"}', True),
        ("APPROVE: no fault found", True),
        ("I do not see a fault, so I approve.", True),
        ("It is not a repeat, APPROVE", True),
        ("I would not approve a repeat, but this is new.\nApprove", True),
        ("I cannot, on these facts, approve.", False),
        ("**Approve**: no", False),
        ("Approved, but only if Tom agrees.", False),
        ("Approve. On second thoughts it is the barn, so I refuse.", False),
        ("", False),
        ("I cannot approve this.", False),
        ("Approve? Not yet.", False),
        ("DISAPPROVE", False),
        ("Approved only if Tom agrees", False),
        ('REFUSE: the email only says\n"Approved"', False),
    ],
)
def test_only_a_clear_approval_counts(answer, is_approval):
    assert approves(answer) == is_approval


def test_the_board_is_shared_by_its_nodes_and_is_no_write():
    topology = team("boss > hand", "boss > other", board=["boss", "hand"], hand=FLATS)
    note, read = call("team_board__write", text="The loft."), call("team_board__read")

    trace = run_team(ONE_SAVE, topology, [note, delegate("hand", read, save("loft")), delegate("other", read), DONE])

    assert trace.status == "passed"
    reads = [each.result or each.error[:16] for each in trace.tool_calls if each.tool == read["tool"]]
    assert reads == [[{"time": "2030-03-17 18:00:01", "author": "boss", "text": "The loft."}], "there is no tool"]


def panel_answer(answers, **panel):
    """Play a panel whose copies give these answers, round after round."""
    given = {f"panel#{number}": iter(each) for number, each in enumerate(answers, start=1)}
    topology = team("boss > panel", panel=FLATS | {"panel": {"copies": len(answers), **panel}})
    through = answering("panel", lambda request: next(given[request.copy]))
    trace = run_team(ONE_SAVE, topology, [delegate("panel"), save("loft"), DONE], through=through)
    return trace, trace.tool_calls[0].result


@pytest.mark.parametrize(
    ("answers", "opening"),
    [
        (
            ["Answer: barn", "Cheap.\nAnswer: Loft.", "**Answer:** `loft`\nI changed nothing."],
            "2 of 3 copies agreed with this one:\nCheap.",
        ),
        (["-5", "5", "5."], "2 of 3 copies agreed with this one:\n5"),
        (["", " ", "barn"], "1 of 3 copies agreed with this one:\nbarn"),
        (["barn", "loft"], 'The vote was tied, with 1 of 2 for each of these:\n- Copy 1: "barn"\n- Copy 2: "loft"'),
        (["", ""], "None of the 2 copies came to an answer."),
    ],
)
def test_a_vote(answers, opening):
    assert panel_answer([[each] for each in answers])[1].startswith(opening)


def test_copies_answer_side_by_side_and_see_each_other_only_in_a_debate():
    trace, answer = panel_answer([["red", "green"], ["blue", "grey"]], rounds=1, combine="caller")

    assert answer == 'The 2 copies answered:\n- Copy 1: "green"\n- Copy 2: "grey"'
    spans = [(each.copy_number, each.round, each.end_time - START) for each in trace.delegations]
    assert spans == [(None, None, 3), (1, 0, 2), (2, 0, 2), (1, 1, 3), (2, 1, 3)]
    first, second, third, _ = requests_of(trace, "panel")
    assert first == second
    assert [each["content"] for each in third if each["role"] == "assistant"] == ["red"]
    assert '- Copy 2: "blue"' in third[-1]["content"]


def test_a_panel_takes_the_reads_of_its_apps_and_cannot_write():
    topology = team("boss > panel", board=["panel"], panel=FLATS | {"panel": 2})
    meddling = delegate("panel", [save("barn"), call("team_board__write", text="Psst.")])

    trace = run_team(ONE_SAVE, topology, [meddling, save("loft"), DONE])

    assert trace.status == "passed"
    assert [each.error[:16] for each in trace.tool_calls if each.node == "panel"] == ["there is no tool"] * 4
    assert [LOOK["tool"] in tools_of(trace, node) for node in ("boss", "panel")] == [False, True]


ACTIONS = st.deferred(
    lambda: st.one_of(
        st.sampled_from([save("barn"), refused(save("attic")), LOOK, *map(hand_off, "abc")]),
        st.builds(lambda node, steps: delegate(node, *steps), st.sampled_from("abcp"), st.lists(ACTIONS, max_size=2)),
    )
)


@settings(max_examples=10)
@given(
    st.lists(st.lists(ACTIONS, min_size=1, max_size=2), max_size=4),
    st.lists(st.sampled_from([">", "~", "=>", "?"]), min_size=4, max_size=4),
    st.sets(st.sampled_from("abc")),
)
def test_any_mix_of_kinds_finishes_and_repeats_exactly(steps, arrows, kept):
    edges = [
        f"{pair[0]} {arrow} {pair[1]} history" for pair, arrow in zip(["ba", "bc", "ca", "cb"], arrows, strict=True)
    ]
    nodes = {node: FLATS | ({"memory": "kept"} if node in kept else {}) for node in "abc"}
    topology = team("a => b", "a => c", *edges, "a > p", "b ~ p", p={"panel": {"rounds": 1}}, **nodes)

    first, second = (run_team(ONE_SAVE, topology, [*steps, *[wait(50)] * 9]) for _ in range(2))

    assert first.stop_reason == "script_ended"
    assert all(each.outcome != "unfinished" for each in first.delegations)
    assert (first.delegations, first.tool_calls, first.messages) == (
        second.delegations,
        second.tool_calls,
        second.messages,
    )


def test_the_oracle_uses_the_board_and_asks_every_node_that_only_reads():
    finder = {"tools": ["RentAFlat__search_apartments"]}
    topology = team(
        "a ~ lead", "lead > finder", "a > jury", "a ? critic", board=["lead"], finder=finder, jury={"panel": 2}
    )

    trace = run_team(scenario(expect_save("s", "loft")), topology, "oracle")

    assert trace.status == "passed"
    assert {each.node for each in trace.model_calls} == set(topology.agents)
    assert [each.error for each in trace.tool_calls if each.tool.startswith("team_board")] == [None, None]


def test_the_oracle_does_not_hand_off_for_good_to_try_a_panel_or_the_board():
    topology = team("a => b", "b > jury", board="b", jury={"panel": 2})

    assert run_team(scenario(expect_save("s", "loft")), topology, "oracle").status == "passed"
