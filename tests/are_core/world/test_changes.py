import copy
import datetime
import json
from types import SimpleNamespace

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from are_core.world.changes import MAX_CHANGES, ChangeWatcher
from tests.support.episodes import run
from tests.support.scenarios import call, expect_save, save, say, scenario, tom_writes, wait

_WRITE = SimpleNamespace(app="App", function="write", speaks_to_user=False, spec=SimpleNamespace(writes=True))
_LOOP = []
_LOOP.append(_LOOP)
_ODD_VALUES = [10**400, 2**80, {2}, b"\xff", float("nan"), "\ud800", _LOOP, json.loads("[" * 400 + "]" * 400)]


def changes_of(steps, *events):
    trace = run(scenario(expect_save("save", "loft"), *events), steps)
    return [[(each.kind, *each.path) for each in made.changes] for made in trace.tool_calls if made.write]


def between(before, after):
    app, changes = SimpleNamespace(state=SimpleNamespace(**before)), []
    with ChangeWatcher({"App": app}).watch(_WRITE, changes):
        app.state = SimpleNamespace(**after)
    return changes


def test_each_write_has_only_its_own_changes():
    reply = call("Chats__send_message", user_id="tom", content="Hello")
    first, second, repeated, message = changes_of([reply, wait(60), reply, save("none"), say("Done")], tom_writes())
    assert ("added", "Chats", "conversations", "with-tom", "messages", 1) in first
    assert [each for each in second if each[0] == "added"] == [
        ("added", "Chats", "conversations", "with-tom", "messages", 3)
    ]
    assert repeated == message == []


def test_a_moved_email_is_all_that_changes_in_its_folders():
    send = call("Emails__send_email", recipients=["a@example.com"], subject="Plan")
    move = call("Emails__move_email", email_id="{{call:0}}", source_folder_name="SENT", dest_folder_name="DRAFT")
    assert sorted(changes_of([send, move])[1]) == [
        ("added", "Emails", "folders", "DRAFT", "emails", 0),
        ("removed", "Emails", "folders", "SENT", "emails", 0),
    ]


def test_files_are_watched_also_when_another_app_saves_one():
    send = call(
        "Emails__send_email", recipients=["a@example.com"], subject="Plan", attachment_paths=["Documents/plan.txt"]
    )
    download = call("Emails__download_attachments", email_id="{{call:0}}", folder_name="SENT", path_to_save="/")
    _, downloaded, removed = changes_of([send, download, call("Files__rm", path="Documents/plan.txt")])
    assert downloaded == [("added", "Files", "files", "/plan.txt")]
    assert removed == [("removed", "Files", "files", "/Documents/plan.txt")]


def test_an_insertion_does_not_seem_to_change_the_rest_of_a_list():
    (change,) = between({"notes": ["b", "c"]}, {"notes": ["a", "b", "c"]})
    assert (change.kind, change.path, change.after) == ("added", ["App", "notes", 0], "a")


def test_whatever_an_own_app_holds_can_be_watched():
    odd = {1: {2}, "day": datetime.date(2030, 1, 1), "raw": b"\xff", "big": 2**80, "half": "\ud800", "any": object()}
    assert len(between({"things": {}}, {"things": odd})) == len(odd)


@pytest.mark.parametrize("value", _ODD_VALUES, ids=lambda value: type(value).__name__)
def test_an_odd_value_is_one_change_that_a_trace_can_hold(value):
    (change,) = between({"things": {}}, {"things": {"odd": value}})
    assert orjson.loads(change.model_dump_json())["path"] == ["App", "things", "odd"]


def test_a_huge_change_is_cut():
    changes = between({"notes": {}}, {"notes": dict.fromkeys(range(1000), "x" * 100_000)})
    assert (len(changes), len(changes[0].after)) == (MAX_CHANGES, 4000)


_keys = st.sampled_from("abc")
_states = st.dictionaries(_keys, st.recursive(st.integers(0, 2), lambda inner: st.dictionaries(_keys, inner)))


@given(_states, _states)
def test_the_changes_turn_the_old_state_into_the_new(before, after):
    state = {"App": copy.deepcopy(before)}
    for change in between(before, after):
        holder = state
        for key in change.path[:-1]:
            holder = holder[key]
        assert holder.pop(change.path[-1], None) == change.before
        if change.kind != "removed":
            holder[change.path[-1]] = change.after
    assert state["App"] == after
