import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from are_core.base.seeds import Seed
from are_core.errors import InputError
from are_core.scenario.arguments import decode_argument, fill_placeholders
from are_core.scenario.loading import check_app_states
from are_core.verifier.reference import Reference
from tests.support.episodes import run
from tests.support.scenarios import SAY, ask, document, expect, expect_save, happen, load, scenario, tom_writes

TWO_TURNS = [
    ask(),
    expect_save("save", "loft"),
    expect("first", SAY, "save", content="Saved."),
    tom_writes(after="first"),
    expect_save("again", "attic", "tom", 20),
]


@pytest.mark.parametrize(
    ("value", "value_type", "decoded"),
    [
        *[(None, None, None), ("", "Optional[str]", None), ("", "list[str] | None", None), ("", "str", "")],
        *[(" a\n", "str", " a\n"), ("3", "int", 3), ("2.5", "int | float | None", 2.5), ("{{x}}", "int", "{{x}}")],
        *[("Yes", "bool", True), ("no", "bool", False), ('["a"]', "Optional[list[str]]", ["a"]), (4, "int", 4)],
        ('{"a": 1}', "dict[str, Any]", {"a": 1}),
    ],
)
def test_arguments_decode(value, value_type, decoded):
    assert decode_argument(value, value_type) == decoded


def test_placeholders_are_whole_arguments_and_descend_through_keys():
    arguments = {"a": "{{ride.price}}", "b": "see {{ride}}", "c": "{{other}}", "d": ["{{ride}}"]}

    assert fill_placeholders(arguments, {"ride": {"price": 4}}) == arguments | {"a": 4}


@given(st.permutations(TWO_TURNS))
def test_file_order_and_junk_do_not_matter(events):
    junk = {"event_time": 12.0, "metadata": None, "class_name": "Event", "unheard_of": 1}

    trace = run(load(document(*(event | junk for event in events)) | {"context": 5}), "oracle")

    assert (trace.status, trace.end_time - trace.start_time) == ("passed", 52)


def check(stored):
    loaded = load(stored)
    check_app_states(loaded)
    return Reference(loaded, Seed(0, "", 1))


@pytest.mark.parametrize(
    ("events", "message"),
    [
        ([expect_save("a", "loft", "nowhere")], "event 'a': it depends on 'nowhere'"),
        ([expect_save("a", "loft", "b"), expect_save("b", "loft", "a")], "cycle: a -> b -> a"),
        ([expect_save("a", "loft"), expect_save("a", "barn")], "event 'a': its event_id is used twice"),
        ([expect_save("a", "loft", ())], "needs at least one dependency"),
        ([tom_writes(after=())], "needs exactly one dependency"),
        ([expect_save("a", "loft"), tom_writes(after="a")], "only send_message_to_user is accepted"),
        ([expect("a", SAY), expect_save("b", "loft", "a")], "only ENV events and the user's messages"),
        ([*TWO_TURNS[1:], expect_save("b", "barn", ["save", "tom"])], "different turns"),
        ([expect("a", SAY), ask("stray")], "All messages must be connected"),
        ([expect("a", "Email__send_email")], "unknown app 'Email'. Did you mean 'Emails'?"),
        ([expect("a", "Emails__sendemail")], "Did you mean 'send_email'?"),
        ([expect("a", SAY, contents="x")], "unknown argument 'contents'. Did you mean 'content'?"),
        ([expect("a", "Cabs__end_ride")], "no agent can call Cabs__end_ride"),
        ([expect_save("a", "castle")], "event 'a' fails when the oracle is played"),
        ([expect_save("a", "loft", "ask", 1801)], "falls due after the scenario's 1800 s"),
        ([expect_save("a", "loft", "ask", -1)], "events[1].event_relative_time: should be greater than or equal to 0"),
        ([expect_save("a", "loft") | {"event_type": "STOP"}], "events[1].event_type: should be 'USER', 'ENV'"),
        ([expect_save("a", "loft") | {"event_type": "CONDITION"}], "oracle was removed"),
        ([tom_writes()], "nothing to score"),
    ],
)
def test_a_broken_graph_names_the_file_and_the_place(events, message):
    with pytest.raises(InputError, match=rf"^sample\.json: .*{re.escape(message)}"):
        check(document(ask(), *events))


def test_a_broken_record_or_app_is_named():
    stored = document(*TWO_TURNS)
    stored["apps"][3]["app_state"] = {"events": {"e": {"start_datetime": 9, "end_datetime": 1}}}
    with pytest.raises(InputError, match=r"apps\[3\]\.app_state\.events\.e: start_datetime must not be after"):
        check(stored)

    stored["apps"][3] = {"name": "Reminders", "class_name": "ReminderApp"}
    with pytest.raises(InputError, match=r"apps\[3\]: unknown app class 'ReminderApp'"):
        check(stored)


def test_oddities_are_warnings():
    odd = scenario(happen("e", "Shopping__add_product", name="{{nothing}}"), tags=["Tme", "Search"], start_time=None)

    assert odd.capability == "search"
    assert [phrase in " ".join(odd.warnings) for phrase in ("no start_time", "mean 'Time'", "names no event")] == [
        True
    ] * 3


def paths(value, prefix=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [path for key, child in children for path in [(*prefix, key), *paths(child, (*prefix, key))]]


@given(
    st.lists(st.sampled_from(paths(document(*TWO_TURNS))), min_size=15, max_size=15),
    st.sampled_from([None, "", "x", -1, 1e300, [], {}, [1], True]),
)
def test_any_damage_loads_or_gives_an_input_error(damaged_paths, junk):
    for *parents, key in damaged_paths:
        stored = target = json.loads(json.dumps(document(*TWO_TURNS)))
        for parent in parents:
            target = target[parent]
        target[key] = junk
        try:
            assert check(stored).scenario.user is not None
        except InputError as error:
            assert str(error).startswith("sample.json: ")
