import orjson
import pytest

from are_core.errors import InputError
from are_core.scenario.loading import load_scenario
from are_core.verifier.scenario_check import check_scenario
from scenarios.authoring.builder import ScenarioBuilder, facts


def lunch():
    builder = ScenarioBuilder("lunch", tags=["Adaptability"], start_time="2030-03-17 09:00")
    builder.user("Book lunch.", id="ask")
    times = {"start_datetime": "2030-03-18 12:00:00", "end_datetime": "2030-03-18 13:00:00"}
    booked = builder.expect("Calendar__add_calendar_event", {"title": "Lunch", **times}, id="book")
    builder.expect("Emails.send_email", {"recipients": ["a@b.c"], "content": "At noon?", "subject": ""}, id="mail")
    builder.reply("Booked.", checks=facts(), id="told")
    builder.event("Emails__send_email_to_user_only", {"sender": "a@b.c", "content": "No."}, delay=20, id="no")
    builder.expect("Calendar__delete_calendar_event", {"event_id": booked}, delay=60, timing="by", id="undo")
    return builder


def test_steps_follow_what_is_written_above_them():
    scenario = load_scenario(lunch().to_document())
    assert check_scenario(scenario, 0) == []
    assert {event.id: event.dependencies for event in scenario.events.values()} == {
        **{"ask": (), "book": ("ask",), "mail": ("ask",)},
        **{"told": ("book", "mail"), "no": ("told",), "undo": ("no",)},
    }
    undo = scenario.events["undo"]
    assert (undo.arguments, undo.delay, undo.comparator, undo.turn) == ({"event_id": "{{book}}"}, 60, "LESS_THAN", 1)


def test_serialised_states_are_stored_untouched():
    state = b'{"apartments":   {}}'
    assert state in ScenarioBuilder("big", world={"RentAFlat": orjson.Fragment(state)}).to_document().content


@pytest.mark.parametrize(
    ("step", "problem"),
    [
        (lambda s: s.expect("Email__send_email"), "Did you mean 'Emails'"),
        (lambda s: s.expect("Emails__send_mail"), "Did you mean 'send_email'"),
        (lambda s: s.expect("Emails__send_email", {"body": "x"}), "unknown argument 'body'"),
        (lambda s: s.expect("Shopping__add_to_cart", {"item_id": "a", "quantity": "many"}), "valid integer"),
        (lambda s: s.expect("Shopping__checkout", checks=facts()), "cannot have fact checks"),
        (lambda s: s.reply("x", checks=facts("title")), "Accepted: content"),
        (lambda s: s.reply("x", after="later"), "unknown earlier step 'later'"),
        (lambda s: s.reply("x", timing="soon"), "Accepted: at, by, not_before"),
        (lambda s: s.user("x", id="ask"), "used twice"),
    ],
)
def test_a_mistake_is_reported_at_its_step(step, problem):
    with pytest.raises(InputError, match=problem):
        step(lunch())


def test_an_oracle_must_pass_its_own_fact_checks():
    builder = lunch()
    builder.reply("It is off.", checks=facts(must_say="cancelled"), id="end")
    with pytest.raises(InputError, match=r"'end': the oracle's own text fails.*does not say 'cancelled'"):
        check_scenario(load_scenario(builder.to_document()), 0)
