"""Agents whose model the gateway does not see."""

from adapters.registry import load_adapter
from are_core.episode import meter
from tests.support.episodes import run, text_of, writes
from tests.support.scenarios import SAY, WAIT, ask, expect, expect_save, save, say, scenario, tom_writes

SAVE = "RentAFlat__save_apartment"
ONE_SAVE = scenario(expect_save("save", "loft"), expect("answer", SAY, "save", content="Saved."))
TWO_TURNS = scenario(
    expect_save("save", "loft"),
    expect("first", SAY, "save", content="Saved."),
    ask("again", "first", 40, content="Now the barn."),
    expect_save("save-again", "barn", "again"),
    expect("second", SAY, "save-again", content="Both saved."),
)


def play(played, work, model="idle", **settings):
    return run(played, model, load_adapter(lambda tools, model: lambda text: work(tools, model)), **settings)


def test_each_call_and_the_answer_cost_a_second_and_a_later_turn_arrives_in_the_result():
    results = []

    def work(tools, _model):
        tools.call(SAVE, {"apartment_id": "loft"})
        results.append(tools.call(SAY, {"content": "Saved."}))
        tools.call(SAVE, {"apartment_id": "barn"})
        return "Both saved."

    trace = play(TWO_TURNS, work)

    assert (trace.status, trace.unmetered, trace.briefed) == ("passed", True, False)
    assert [time for time, _, _ in writes(trace)] == [1, 2, 43, 44]
    assert results[0].text_with_news == "null\n\n[2030-03-17 18:00:42] Message from the user:\nNow the barn."
    assert results[0].value is None


def test_a_notification_arrives_once_in_a_result():
    results = []

    def work(tools, _model):
        results.extend([tools.call(WAIT, {"timeout": 500}), tools.call(SAVE, {"apartment_id": "attic"})])
        return "Done."

    trace = play(scenario(tom_writes(), expect_save("save", "attic", "tom")), work)

    assert trace.status == "passed"
    assert ["Chats: New message" in result.news for result in results] == [True, False]


def test_measured_time_is_the_real_gap(monkeypatch):
    class Clock:
        now = 0.0
        monotonic = classmethod(lambda cls: cls.now)

    def work(tools, _model):
        Clock.now += 7
        tools.call(SAVE, {"apartment_id": "loft"})
        Clock.now += 2.5
        return "Saved."

    monkeypatch.setattr(meter, "time", Clock)

    assert [time for time, _, _ in writes(play(ONE_SAVE, work, time="measured"))] == [7, 9.5]


def test_the_limit_of_model_calls_caps_its_tool_calls():
    def work(tools, _model):
        while not tools.is_closed:
            tools.call("Shopping__list_cart", {})

    trace = play(ONE_SAVE, work, limits={"model_calls": 9})

    assert (trace.status, trace.stop_reason, len(trace.tool_calls)) == ("budget", "tool_call_limit", 9)
    assert trace.unmetered


def test_an_answer_from_nowhere_is_unmetered():
    assert play(ONE_SAVE, lambda _tools, _model: "No.").unmetered


def test_code_that_looks_something_up_for_the_gateways_model_stays_metered_and_loses_no_news():
    def work(tools, model):
        tools.call("SystemApp__get_current_time", {})
        while True:
            for call in model.complete([{"role": "user", "content": "Go."}], [tool.schema for tool in tools]).calls:
                tools.call(call.name, call.arguments)

    early = scenario(tom_writes(delay=0.5), expect_save("save", "attic", "tom"))

    trace = play(early, work, [save("attic"), say("Done.")])

    assert (trace.status, trace.unmetered, trace.briefed) == ("passed", False, True)
    assert text_of(trace.request(trace.model_calls[0])).count("Chats: New message") == 1


def test_an_agent_that_uses_the_gateway_on_the_side_is_unmetered_and_loses_no_news():
    results = []

    def work(tools, model):
        for _ in range(2):
            model.complete([{"role": "user", "content": "Summarise."}])
        results.append(tools.call(SAVE, {"apartment_id": "attic"}))
        return "Done."

    trace = play(scenario(tom_writes(delay=0.5), expect_save("save", "attic", "tom")), work)

    assert (trace.status, trace.unmetered) == ("passed", True)
    assert "Chats: New message" in results[0].news


def test_a_factory_that_looks_something_up_does_not_swallow_the_task():
    def build(tools, _model):
        tools.call("SystemApp__get_current_time", {})
        return lambda message: message.splitlines()[-1]

    assert writes(run(ONE_SAVE, "idle", load_adapter(build))) == [(2, "send_message_to_user", "Please see to it.")]


def test_an_agent_that_only_waits_after_using_the_gateway_is_unmetered():
    def work(tools, model):
        model.complete([{"role": "user", "content": "Hello."}])
        tools.call(WAIT, {"timeout": 100_000})

    assert play(ONE_SAVE, work).unmetered


def test_what_an_agent_passes_with_a_request_is_stored_without_keys():
    def work(_tools, model):
        model.complete([], response_format=Exception, api_key="hidden", extra_headers={"a": "hidden"}, max_tokens=5)
        return "Done."

    trace = play(ONE_SAVE, work)

    assert trace.model_calls[0].options == {"response_format": "Exception"}
    assert trace.overruled == ["api_key", "extra_headers", "max_tokens"]
    assert b"hidden" not in trace.to_json()
