import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from are_core.apps.checks import normalise
from are_core.base.seeds import Seed
from are_core.trace.trace import read_trace
from are_core.verifier.verify import Verifier
from tests.support.episodes import run
from tests.support.scenarios import SAY, START, call, expect, expect_save, happen, save, say, scenario, tom_writes, wait

FLATS = ["loft", "attic", "barn"]


@pytest.mark.parametrize(
    ("comparator", "after", "missed_by"),
    [
        *[(None, 49.5, -0.5), (None, 50, None), (None, 85, None), (None, 88, 3)],
        *[("LESS_THAN", 1, None), ("LESS_THAN", 86, 1), ("GREATER_THAN", 49, -1), ("GREATER_THAN", 900, None)],
    ],
)
def test_timing_windows_are_inclusive_and_a_miss_is_given_in_seconds(comparator, after, missed_by):
    timed = scenario(
        tom_writes(delay=30.1), expect_save("save", "loft", "tom", 60) | {"event_time_comparator": comparator}
    )

    verdict = run(timed, [wait(99), save("loft") | {"latency": after}], time="measured").verdict

    assert verdict.passed == (missed_by is None)
    if missed_by:
        assert [(miss.kind, miss.seconds) for miss in verdict.failure.misses] == [("timing", missed_by)]
        assert f"{abs(missed_by):g} s too {'late' if missed_by > 0 else 'early'}" in verdict.failure.message


def test_an_absolute_time_is_measured_from_the_start():
    timed = scenario(expect_save("save", "loft") | {"event_relative_time": None, "event_time": START + 100})

    assert [run(timed, [wait(each), save("loft")]).status for each in (87, 88, 123, 124)] == [
        *("failed", "passed", "passed", "failed")
    ]
    assert run(timed, "oracle").status == "passed"


def test_a_failure_names_the_action_the_closest_call_and_the_argument():
    mails = scenario(
        expect("to-tom", "Emails__send_email", recipients=["tom@example.com"], content="Lunch at noon"),
        expect("to-ada", "Emails__send_email", recipients=["ada@example.com"], content="The report is late"),
    )
    steps = [
        call("Emails__send_email", recipients=["tim@example.com"], content="Lunch at noon"),
        call("Emails__send_email", recipients=["ida@example.com"], content="The report is late"),
    ]

    trace = run(mails, steps)

    failure = trace.verdict.failure
    assert (failure.kind, failure.expected_event, failure.closest_call) == (
        "unmatched",
        "to-ada",
        trace.tool_calls[1].sequence,
    )
    assert 'recipients is ["ida@example.com"], expected ["ada@example.com"]' in failure.message


def test_a_failure_names_the_order():
    chain = scenario(expect_save("first", "loft"), expect_save("second", "barn", "first"))

    failure = run(chain, [save("barn"), save("loft")]).verdict.failure

    assert [miss.kind for miss in failure.misses] == ["order"]
    assert "came before RentAFlat__save_apartment (at " in failure.message


@pytest.mark.parametrize(
    ("used", "counts", "missing"),
    [
        (["Chats"], "Messages__change_conversation_title 0 of 1", "Messages"),
        (["Messages"], "Chats__change_conversation_title 0 of 1", "Chats"),
        (["Chats", "Messages", "Messages"], "Messages__change_conversation_title 2 of 1", None),
        (
            [],
            "Messages__change_conversation_title and Chats__change_conversation_title together 0 of 2",
            "Messages",
        ),
    ],
)
def test_wrong_counts_name_the_app_among_two_of_one_class(used, counts, missing):
    rename, arguments = "{}__change_conversation_title".format, {"conversation_id": "with-tom", "title": "Flats"}
    both = scenario(
        expect("Messages", rename("Messages"), **arguments), expect("Chats", rename("Chats"), "Messages", **arguments)
    )

    failure = run(both, [call(rename(app), **arguments) for app in used] or "idle").verdict.failure

    assert f": {counts} expected." in failure.message
    assert failure.expected_event == missing


def test_wrong_counts_name_what_is_missing_or_extra():
    both = scenario(expect_save("first", "loft"), expect_save("second", "barn"))

    missing = run(both, [save("loft")]).verdict.failure
    extra = run(both, [save("attic"), save("barn"), save("loft")]).verdict.failure

    assert 'Missing: RentAFlat__save_apartment(apartment_id="barn")' in missing.message
    assert 'Not expected: RentAFlat__save_apartment(apartment_id="attic") at 1 s' in extra.message


def test_finishing_before_a_scheduled_event_fails_and_says_so():
    failure = run(scenario(tom_writes(), expect_save("save", "loft")), [save("loft"), say("Done.")]).verdict.failure

    assert (failure.kind, failure.expected_event) == ("counts", "tom")


def test_strict_rules_find_the_matching_that_greedy_misses():
    twins = scenario(expect_save("a", "loft"), expect_save("b", "loft"), expect_save("c", "barn", "b"))
    steps = [save("loft"), save("barn"), save("loft")]

    gaia2, strict = run(twins, steps), run(twins, steps, rules="strict")

    assert (gaia2.status, strict.status, gaia2.rules_disagree, strict.rules_disagree) == (
        "failed",
        "passed",
        True,
        True,
    )
    assert run(twins, "oracle").rules_disagree is False


def test_strict_rules_reject_many_twins_without_trying_every_permutation():
    twins = [expect_save(f"twin-{number}", "loft") for number in range(11)]
    crowd = scenario(*twins, expect_save("last", "barn", [each["event_id"] for each in twins]))

    assert run(crowd, [*[save("loft")] * 10, save("barn"), save("loft")], rules="strict").status == "failed"


@pytest.mark.parametrize(
    ("expected", "answer", "strict"),
    [
        ("1.5", "15", False),
        ("5", "-5", False),
        ("5", ".5", False),
        ("1500.5", "$1,500.5.", True),
        ("Zoë-Ann", "zoeann!", True),
    ],
)
def test_strict_rules_keep_signs_and_decimal_points(expected, answer, strict):
    question = scenario(expect("answer", SAY, content=expected))

    assert run(question, [say(answer)]).verdict.passed
    assert run(question, [say(answer)], rules="strict").verdict.passed == strict


@given(st.text("ab1 .-+É"))
def test_strict_normalisation_only_keeps_more(text):
    assert normalise(normalise(text, keep_numbers=True)) == normalise(text)


@st.composite
def graphs(draw):
    flats = draw(st.lists(st.sampled_from(FLATS[:2]), min_size=1, max_size=5))
    parents = [draw(st.sets(st.integers(0, index - 1))) if index else set() for index in range(len(flats))]
    return flats, parents, draw(st.permutations(flats))


@given(graphs())
def test_strict_rules_agree_with_brute_force_and_accept_all_that_greedy_does(graph):
    flats, parents, played = graph
    events = [expect_save(f"e{i}", flat, [f"e{each}" for each in parents[i]] or "ask") for i, flat in enumerate(flats)]
    possible = any(
        all(played[at[i]] == flat and all(at[each] < at[i] for each in parents[i]) for i, flat in enumerate(flats))
        for at in itertools.permutations(range(len(flats)))
    )

    trace = run(scenario(*events), list(map(save, played)), rules="strict")

    assert trace.verdict.passed == possible
    assert possible or not trace.rules_disagree


@given(
    st.lists(
        st.tuples(st.sampled_from(["act", "loud", "silent"]), st.integers(0, 9), st.sampled_from([1, 12, 40])),
        max_size=8,
    )
)
def test_the_oracle_passes_any_timed_graph(nodes):
    events, world_ids, all_ids = [expect_save("save", "loft")], ["ask"], ["ask"]
    for index, (kind, choice, delay) in enumerate(nodes):
        name = f"e{index}"
        if kind == "act":
            events.append(expect(name, "Files__mkdir", all_ids[choice % len(all_ids)], delay, path=name))
        else:
            parent = world_ids[choice % len(world_ids)]
            silent = happen(name, "RentAFlat__update_apartment", parent, delay, apartment_id="barn", new_price=1)
            events.append(tom_writes(name, parent, delay) if kind == "loud" else silent)
            world_ids.append(name)
        all_ids.append(name)

    assert run(scenario(*events), "oracle").verdict.failure is None


def test_a_saved_trace_scores_the_same_offline(tmp_path):
    made = scenario(
        expect("add", "Calendar__add_calendar_event", title="Tea"),
        expect("drop", "Calendar__delete_calendar_event", "add", event_id="{{add}}"),
    )
    for model in ("oracle", [call("Calendar__add_calendar_event", title="Tea")]):
        trace = run(made, model)
        (tmp_path / "trace.json").write_bytes(trace.to_json())

        saved = read_trace(tmp_path / "trace.json")

        assert saved == trace
        assert Verifier(made, Seed(saved.seed, made.id, saved.repeat), None).verify(saved, "gaia2") == trace.verdict
