"""Whose mistake it was, in teams with reviews, handoffs, context, a board or a panel."""

import pytest

from tests.agent2agent.test_blame import DONE, LOOK, found, text
from tests.support.scenarios import ask, call, document, expect, expect_save, load, save, scenario, wait
from tests.support.teams import delegate, hand_off, refused, team

FLATS = {"apps": ["RentAFlat"]}
THE_LOFT = load(document(ask(content="Save the loft."), expect_save("save", "loft")))
REVIEWED = team("boss ? critic", critic={"max_calls": 2})
REVIEWED_BELOW = team("boss > hand", "hand ? critic", hand=FLATS)
PEERS = team("boss => hand", "hand => boss", hand=FLATS)
BOARD = team("boss > hand", "boss > scout", board=["hand", "scout"], hand=FLATS, scout=FLATS)
PANEL = team("boss > panel", panel=FLATS | {"panel": 2})
READ = call("team_board__read")
UNDETERMINED = (None, "undetermined")


def note(words):
    return delegate("scout", LOOK, call("team_board__write", text=words), task="Find the loft's id.")


@pytest.mark.parametrize(
    ("topology", "steps", "blamed"),
    [
        (REVIEWED, [refused(save("loft"))], ("critic", "carried_out_wrongly")),
        (REVIEWED, [refused(save("loft")), save("barn")], ("critic", "carried_out_wrongly")),
        (REVIEWED, [save("loft") | {"steps": [LOOK] * 3}], ("critic", "stopped_at_limit")),
        (REVIEWED, [save("barn")], ("boss", "carried_out_wrongly")),
        (REVIEWED, [refused(save("barn"))], ("boss", "carried_out_wrongly")),
        (REVIEWED, [refused(save("loft")), save("loft"), save("barn")], ("boss", "carried_out_wrongly")),
        (REVIEWED, [refused(call("Files__mkdir", path="x"), "REFUSE. Do nothing more.")], UNDETERMINED),
        (REVIEWED_BELOW, [delegate("hand", refused(save("loft")), task="Save it.")], ("critic", "carried_out_wrongly")),
        (REVIEWED_BELOW, [delegate("hand", save("barn"), task="Save the barn.")], ("boss", "asked_wrongly")),
        (REVIEWED_BELOW, [], ("boss", "never_asked")),
        (PEERS, [], ("boss", "never_asked")),
        (PEERS, [hand_off("hand", "Save the loft."), save("barn")], ("hand", "carried_out_wrongly")),
        (PEERS, [hand_off("hand", "Save the barn."), save("barn")], ("boss", "asked_wrongly")),
        (PEERS, [hand_off("hand", "Save the barn."), LOOK, save("barn")], UNDETERMINED),
        (PEERS, [save("loft"), hand_off("boss"), hand_off("hand", "Save it again."), save("loft")], UNDETERMINED),
        (team("boss => hand task", hand=FLATS), [hand_off("hand"), save("barn")], UNDETERMINED),
        (
            team("boss > hand request", hand=FLATS),
            [delegate("hand", text("Fine."), task="Look into it.")],
            UNDETERMINED,
        ),
        (BOARD, [note("It is shed."), delegate("hand", READ, save("shed"))], ("scout", "misreported_fact")),
        (BOARD, [note("Save the loft."), delegate("hand", READ, task="Check the board.")], UNDETERMINED),
        (
            PANEL,
            [delegate("panel", LOOK, text("It is shed."), task="The loft's id?"), save("shed")],
            ("panel", "misreported_fact"),
        ),
        (
            PANEL,
            [delegate("panel", LOOK, text("Answer: loft"), task="Which?"), save("barn")],
            ("boss", "carried_out_wrongly"),
        ),
        (
            PANEL,
            [delegate("panel", text("The loft is not there."), task="Which?"), call("Files__ls"), text("Sorry.")],
            UNDETERMINED,
        ),
    ],
)
def test_the_node_and_the_cause(topology, steps, blamed):
    assert found(*steps, task=THE_LOFT, topology=topology) == blamed


@pytest.mark.parametrize(("before", "is_blamed"), [([], False), ([wait(98)], True), ([save("loft"), wait(96)], False)])
def test_a_reviewer_may_refuse_a_write_that_is_not_due_or_is_a_repeat(before, is_blamed):
    timed = scenario(expect_save("save", "loft", delay=100))

    node, _cause = found(*before, refused(save("loft")), task=timed, topology=REVIEWED)

    assert (node == "critic") == is_blamed


def test_refused_text_that_only_a_judge_could_decide_is_undetermined():
    task = scenario(expect("mail", "Emails__send_email", recipients=["tom@example.com"], content="See you at noon."))
    mail = call("Emails__send_email", recipients=["tom@example.com"], content="Noon it is.")

    assert found(refused(mail), DONE, task=task, topology=REVIEWED) == UNDETERMINED
