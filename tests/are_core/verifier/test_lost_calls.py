from collections import Counter

import pytest

from are_arena.store.rows import failure_of
from are_core.noise.noise import Noise
from tests.support.episodes import run
from tests.support.scenarios import SAY, WAIT, call, expect, expect_save, happen, save, say, scenario, wait
from tests.support.teams import delegate, run_team, team

SAVE, LIST = "RentAFlat__save_apartment", "RentAFlat__list_saved_apartments"
TWO = scenario(expect_save("loft", "loft"), expect_save("barn", "barn"))
TIMED = scenario(expect_save("loft", "loft", delay=40))
ANSWER = scenario(expect("answer", SAY, content="None."))
MAIL = {"recipients": ["tom@example.com"], "subject": "Flat"}
MAILS = scenario(*(expect(text, "Emails__send_email", content=text, **MAIL) for text in ("Which one?", "Goodbye.")))
NEWS = scenario(
    happen("news", "Emails__create_and_add_email", "ask", 30, sender="tom@example.com"),
    expect("done", SAY, "news", content="Done."),
)
HANDS = "hand", "carried_out_wrongly", False
REPLIES = scenario(
    expect("mail", "Emails__send_email", content="Which one?", **MAIL),
    happen("news", "Emails__create_and_add_email", "ask", 5, sender="tom@example.com", subject="News", content="Hi"),
    expect("bin", "Emails__delete_email", "news", email_id="{{news}}"),
)


def mail(content):
    return call("Emails__send_email", content=content, **MAIL)


@pytest.mark.parametrize(
    ("task", "failing", "steps", "lost", "is_injected", "words"),
    [
        (TWO, SAVE, [save("loft"), save("barn")], ["loft"], True, "no later try succeeded"),
        (TWO, SAVE, [save("barn")], ["barn"], True, 'swallowed RentAFlat__save_apartment(apartment_id="barn")'),
        (TWO, SAVE, [save("loft"), save("loft")], [], False, "Missing"),
        (TWO, SAVE, [save("attic"), save("barn")], ["loft"], False, "wrong anyway"),
        (TWO, SAVE, [call(SAVE, flat=["loft"]), save("barn")], ["loft"], False, "wrong anyway"),
        (TWO, None, [save("lof"), save("barn")], ["loft"], False, "The agent tried"),
        (TWO, LIST, [save("loft"), call(LIST)], [None], True, "went on without it"),
        (TWO, LIST, [call(LIST), save("loft")], [], False, "Missing"),
        (MAILS, "Emails__send_email", [mail("Which one?"), mail("Goodbye.")], ["Which one?"], True, "no later try"),
        (MAILS, "Emails__send_email", [mail("Which one?"), mail("Which one?")], [], False, "Missing"),
        (TIMED, SAVE, [wait(40), save("loft"), wait(60), save("loft")], ["loft"], True, "right arguments and timing"),
        (TIMED, SAVE, [wait(100), save("loft"), save("loft")], [], False, "too late"),
        (TIMED, WAIT, [wait(40), save("loft")], [None], True, "too early"),
        (ANSWER, LIST, [call(LIST)], [None], True, "went on without it"),
    ],
)
def test_a_failure_names_the_fault_only_if_it_goes_back_to_one(
    monkeypatch, task, failing, steps, lost, is_injected, words
):
    uses = Counter()

    def fails_at_first(_noise, tool):
        uses[tool.name] += 1
        return tool.name == failing and uses[tool.name] == 1

    monkeypatch.setattr(Noise, "fails_next", fails_at_first)
    trace = run(task, [*steps, say("Done.")])
    failure = failure_of(trace)
    assert [each.expected_event for each in trace.lost_calls] == lost
    assert (failure.injected_fault, failure.missed_window) == (is_injected, task is TIMED)
    assert words in failure.message


def test_an_id_that_an_event_returned_is_right_though_a_lost_write_shifted_it(monkeypatch):
    monkeypatch.setattr(Noise, "fails_next", lambda _noise, tool: tool.app == "Emails")
    shifted = run(REPLIES, [mail("Which one?"), wait(9), say("Done.")]).events[-1].result
    trace = run(REPLIES, [mail("Which one?"), wait(9), call("Emails__delete_email", email_id=shifted), say("Done.")])
    assert [(each.expected_event, each.is_deciding) for each in trace.lost_calls] == [("mail", True), ("bin", True)]


def test_a_team_is_not_said_to_have_skipped_a_call_that_it_made(monkeypatch):
    faults = iter([True, False])
    monkeypatch.setattr(Noise, "fails_next", lambda _noise, _tool: next(faults, False))
    twice = scenario(*(expect(name, "Emails__send_email", content="Hi.", **MAIL) for name in ("one", "two")))
    steps = [delegate("hand", mail("Hi."), mail("Hi."), task="Send Tom two emails."), say("Done.")]
    failure = failure_of(run_team(twice, team("boss > hand", hand={"apps": ["Emails"]}), steps))
    assert (failure.node, failure.cause, failure.injected_fault) == ("hand", "gave_up_after_fault", True)


@pytest.mark.parametrize(
    ("task", "steps", "blamed"),
    [
        (TIMED, [wait(40), save("loft")], ("boss", "gave_up_after_fault", True)),
        (TIMED, [wait(40), delegate("hand", save("loft"))], ("boss", "gave_up_after_fault", True)),
        (NEWS, [wait(40)], ("boss", "gave_up_after_fault", True)),
        (TIMED, [wait(40), wait(1), save("loft")], ("boss", "carried_out_wrongly", False)),
        (TWO, [wait(40), delegate("hand", save("loft"), save("attic"), task="Save the loft and the barn.")], HANDS),
    ],
)
def test_a_team_that_goes_on_after_a_swallowed_wait_gave_up_after_a_fault(monkeypatch, task, steps, blamed):
    faults = iter([True])
    monkeypatch.setattr(Noise, "fails_next", lambda _noise, _tool: next(faults, False))
    topology = team("boss > hand", hand={"apps": ["RentAFlat"]}, boss={"apps": ["RentAFlat"]})
    failure = failure_of(run_team(task, topology, [*steps, say("Done.")]))
    assert (failure.node, failure.cause, failure.injected_fault) == blamed


@pytest.mark.parametrize(
    ("steps", "is_injected"),
    [([call(LIST)], True), ([[call(LIST), save("loft")]], True), ([[save("lof"), call(LIST)]], False)],
)
def test_a_crash_names_the_fault_only_if_it_goes_back_to_one(monkeypatch, steps, is_injected):
    monkeypatch.setattr(Noise, "fails_next", lambda _noise, tool: tool.name == LIST)
    trace = run(TWO, [*steps, say("Done.")], "langgraph-native")
    failure = failure_of(trace)
    assert (trace.status, failure.injected_fault) == ("agent_error", is_injected)
    assert (f"An injected fault swallowed {LIST}() at 1 s, and the agent crashed." in failure.message) == is_injected
