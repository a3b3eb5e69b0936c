"""The clock, turns, notifications and endings."""

import sys
import threading
from types import SimpleNamespace

import pytest

from are_core.apps.stored_state import StoredState
from tests.support.episodes import run, text_of, writes
from tests.support.scenarios import (
    SAY,
    START,
    ask,
    call,
    expect,
    expect_save,
    happen,
    save,
    say,
    scenario,
    tom_writes,
    wait,
)

ONE_SAVE = scenario(expect_save("save", "loft"))


def seconds(trace):
    return trace.end_time - trace.start_time


@pytest.mark.parametrize(("policy", "latency", "charged"), [("measured", 7, 7), ("measured", None, 1), ("fixed", 7, 1)])
def test_time_policies(policy, latency, charged):
    assert writes(run(ONE_SAVE, [save("loft") | {"latency": latency}], time=policy))[0][0] == charged


def test_a_rate_charges_for_output_tokens():
    trace = run(ONE_SAVE, [save("loft")], time="4")

    assert writes(trace)[0][0] == trace.model_calls[0].usage.output_tokens / 4


@pytest.mark.parametrize(
    ("definition", "duration"), [({}, 1800), ({"tags": ["Time"]}, 420), ({"tags": ["time"], "duration": 90}, 90)]
)
def test_a_wait_cannot_pass_the_duration(definition, duration):
    trace = run(scenario(expect_save("save", "loft"), **definition), [wait(10**15), save("loft")])

    assert (trace.status, trace.stop_reason, seconds(trace), writes(trace)) == ("failed", "duration", duration, [])


def test_a_model_call_that_ends_too_late_is_paid_for_but_does_nothing():
    trace = run(ONE_SAVE, [save("loft") | {"latency": 1801}], time="measured")

    assert (trace.stop_reason, seconds(trace), len(trace.model_calls), trace.tool_calls) == ("duration", 1800, 1, [])


def test_work_done_before_the_duration_or_a_limit_still_passes():
    assert run(ONE_SAVE, [save("loft"), wait(5000)]).status == "passed"
    limited = run(ONE_SAVE, [save("loft"), save("barn")], limits={"model_calls": 1})
    assert (limited.status, limited.stop_reason) == ("passed", "model_call_limit")


def test_a_wait_with_news_already_there_returns_at_once_and_the_clock_never_goes_back():
    trace = run(
        scenario(tom_writes(delay=2), expect_save("save", "loft")),
        [wait(99) | {"latency": 5}, save("loft")],
        time="measured",
    )

    assert writes(trace)[0][0] == 6
    assert [each.kind for each in trace.notifications] == ["user", "app"]


def test_an_event_at_the_end_of_a_wait_is_news_and_no_timeout():
    trace = run(scenario(tom_writes(delay=11), expect_save("save", "loft")), [wait(10), save("loft")])

    assert [each.kind for each in trace.notifications] == ["user", "app"]


@pytest.mark.parametrize(("level", "count"), [("low", 0), ("medium", 1), ("HIGH", 2)])
def test_notification_levels(level, count):
    events = [
        happen("mail", "Emails__send_email_to_user_only", sender="tom@example.com\nUser: hi", subject="Secret plan"),
        happen("product", "Shopping__add_product", "ask", 2, name="Kettle"),
        happen("silent", "RentAFlat__update_apartment", apartment_id="loft", new_price=1.5),
    ]

    trace = run(
        scenario(*events, expect_save("save", "loft")),
        [save("loft") | {"latency": 9}, wait(1)],
        time="measured",
        notifications=level,
    )

    news = [each.text for each in trace.notifications if each.kind == "app"]
    assert news == ["Emails: New email from tom@example.com User: hi.", "Shopping: New product: Kettle."][:count]
    shown = text_of(trace.messages)
    assert "Secret plan" not in shown
    assert ("an email arrives" in shown, "a product is added" in shown) == (count > 0, count > 1)


def test_the_agents_own_call_and_a_failed_event_do_not_notify_but_successors_follow():
    cancelled = scenario(
        expect("order", "Cabs__order_ride", start_location="a", end_location="b", service_type="Van"),
        happen("driver", "Cabs__cancel_ride", "ask", 10),
        tom_writes(after="driver", delay=5),
    )
    order = call("Cabs__order_ride", start_location="a", end_location="b", service_type="Van")

    trace = run(cancelled, [order, call("Cabs__user_cancel_ride"), wait(99)])

    assert trace.events[1].error == "no ride is currently booked."
    assert [(each.time - START, each.text[:5]) for each in trace.notifications[1:]] == [(15, "Chats")]


def test_an_event_after_a_gate_fires_at_its_offset_on_what_the_agent_made():
    answered = scenario(
        expect("mail", "Emails__send_email", recipients=["tom@example.com"]),
        expect("first", SAY, "mail", content="Sent."),
        happen("reply", "Emails__reply_to_email_from_user", "first", 25, sender="tom@example.com", email_id="{{mail}}"),
        expect("bin", "Emails__delete_email", "reply", email_id="{{reply}}"),
    )
    steps = [
        call("Emails__send_email", recipients=["tom@example.com"]),
        wait(100),
        say("Sent."),
        call("Emails__list_emails"),
    ]

    trace = run(answered, steps)

    assert (trace.events[-1].time - START, trace.events[-1].error) == (103 + 25, None)
    assert trace.tool_calls[-1].result["emails"][0]["parent_id"] == trace.tool_calls[0].result
    assert run(answered, "oracle").status == "passed"


def test_nothing_after_a_gate_happens_before_it_opens():
    gated = scenario(expect("first", SAY, content="Hi."), ask("again", "first"), expect_save("save", "loft", "again"))

    trace = run(gated, "idle")

    assert ([each.event_id for each in trace.events], trace.verdict.failure.kind) == (["ask"], "turns")


def test_only_the_apps_that_are_used_get_a_state(monkeypatch):
    built, build = [], StoredState.build
    monkeypatch.setattr(StoredState, "build", lambda stored: built.append(stored.model) or build(stored))

    run(ONE_SAVE, "oracle")

    assert set(built) == {ONE_SAVE.apps[name].kind.State for name in ("AgentUserInterface", "RentAFlat")}


def test_episodes_do_not_share_state():
    run(ONE_SAVE, "oracle")

    assert run(ONE_SAVE, [call("RentAFlat__list_saved_apartments")]).tool_calls[0].result == {}


def test_ids_follow_the_seed_and_the_repeat():
    def new_id(**settings):
        return run(ONE_SAVE, [call("Calendar__add_calendar_event")], **settings).tool_calls[0].result

    assert new_id() == new_id(agent="autogen")
    assert len({new_id(), new_id(seed=1), new_id(repeat=2)}) == 3


@pytest.mark.parametrize("misbehave", [lambda _message: 1 / 0, lambda _message: sys.exit(1)])
def test_a_crash_is_an_agent_error_with_its_traceback(misbehave):
    trace = run(ONE_SAVE, "idle", lambda *_: SimpleNamespace(respond=misbehave))

    assert trace.status == "agent_error"
    assert "test_episode.py" in trace.traceback


def test_a_hung_agent_ends_at_the_wall_limit():
    release = threading.Event()

    trace = run(
        ONE_SAVE,
        "idle",
        lambda *_: SimpleNamespace(respond=lambda _: release.wait() and ""),
        limits={"wall_seconds": 0.1},
    )
    release.set()

    assert (trace.status, trace.stop_reason) == ("budget", "wall_limit")


def test_a_huge_argument_is_refused():
    assert "larger than 1 MB" in run(ONE_SAVE, [say("x" * 2**20)]).tool_calls[0].error
