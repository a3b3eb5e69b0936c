"""The gateway against a loopback server."""

import json

import pytest

from are_core.episode.conversation import Conversation
from are_core.models.provider import Completion
from are_core.trace.trace import Usage
from tests.support.episodes import ADAPTERS, run, served, writes
from tests.support.model_server import Fault, in_dialect
from tests.support.scenarios import SAY, call, expect, save, scenario

ANSWER = scenario(expect("answer", SAY, content="Done."))
NATIVE = ["react", "langgraph", "autogen"]


def tool_call(name="Shopping__list_cart", call_id="same", **fields):
    calls = [{"id": call_id, "type": "function", "function": {"name": name, "arguments": "{}"}}]
    return {"role": "assistant", "content": None, "tool_calls": calls, **fields}


@pytest.mark.parametrize("name", ["local-model", "some-org/some-model"])
def test_a_bare_name_with_an_api_base_needs_no_key(server, name):
    trace = run(ANSWER, served(server, name))

    assert trace.status == "passed"
    assert server.requests[0]["model"] == name
    assert trace.model_calls[0].usage.cost_usd is None


@pytest.mark.parametrize("agent", ADAPTERS)
def test_the_server_sees_the_sampling_settings(server, agent):
    server.play([{"text": "Done."}])

    run(ANSWER, served(server, temperature=0.25, top_p=0.5, max_tokens=77), agent)

    assert {name: server.requests[0][name] for name in ("temperature", "top_p", "max_tokens")} == {
        "temperature": 0.25,
        "top_p": 0.5,
        "max_tokens": 77,
    }


def test_retries_honour_retry_after_and_cost_no_simulated_time(server, pauses):
    server.reply_with(Fault(429, headers={"Retry-After": "200"}), Fault(503), "Done.")

    trace = run(ANSWER, served(server), time="measured", retry_seconds=600)

    assert (trace.status, len(server.requests), len(trace.model_calls)) == ("passed", 3, 1)
    assert pauses[0] == 200
    assert 0 < pauses[1] <= 1
    assert trace.end_time - trace.start_time < 100


def test_measured_time_is_the_providers_latency(server, pauses):
    server.answer = lambda _body: pauses.append(700) or "Done."

    trace = run(ANSWER, served(server), time="measured")

    assert 700 < writes(trace)[0][0] < 1400
    assert writes(trace)[0][0] == pytest.approx(trace.model_calls[0].sim_seconds, abs=1e-3)


def test_back_off_does_not_use_up_the_wall_limit(server, pauses, wall_time):
    wall_time(lambda: sum(pauses))
    server.reply_with(Fault(429, headers={"Retry-After": "200"}), "Done.")

    trace = run(ANSWER, served(server), limits={"wall_seconds": 150})

    assert (trace.status, trace.wall_seconds) == ("passed", 200)


@pytest.mark.parametrize("agent", ADAPTERS)
def test_an_outage_is_an_infra_error_after_about_a_minute(server, pauses, agent):
    server.reply_with(Fault(500))

    trace = run(ANSWER, served(server), agent)

    assert (trace.status, trace.verdict, trace.end_time) == ("infra_error", None, trace.start_time)
    assert 50 < sum(pauses) <= 60
    assert len(server.requests) == len(pauses) + 1


@pytest.mark.parametrize("agent", ADAPTERS)
@pytest.mark.parametrize(
    "message", ["This model's maximum context length is 8192 tokens.", "request exceeds the available context size"]
)
def test_context_overflow_counts_against_the_agent(server, agent, message):
    server.reply_with(tool_call(), Fault(400, message))

    trace = run(ANSWER, served(server), agent)

    assert (trace.status, trace.stop_reason, len(server.requests)) == ("budget", "context_overflow", 2)


def test_a_refused_key_is_not_retried_and_not_stored(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "very-secret-value")
    server.reply_with(Fault(401, "Incorrect key: very-secret-value"))

    trace = run(ANSWER, served(server))

    assert (trace.status, len(server.requests)) == ("infra_error", 1)
    assert "Incorrect key" in trace.stop_detail
    assert b"very-secret-value" not in trace.to_json()


def test_the_token_limit(server):
    server.reply_with(tool_call())

    trace = run(ANSWER, served(server), limits={"tokens": 300})

    assert (trace.status, trace.stop_reason, len(server.requests)) == ("budget", "token_limit", 3)


def test_the_money_limit_with_a_given_price(server):
    server.reply_with(tool_call())
    model = served(server, "priced-model", input_cost_per_token=0.001, output_cost_per_token=0.005)

    trace = run(ANSWER, model, limits={"cost_usd": 0.3})

    assert (trace.status, trace.stop_reason) == ("budget", "cost_limit")
    assert [each.usage.cost_usd for each in trace.model_calls] == pytest.approx([0.2, 0.2])


def test_cached_tokens_are_counted_and_cost_less(server):
    server.usage = {"prompt_tokens": 10_000, "completion_tokens": 10, "total_tokens": 10_010}
    full = run(ANSWER, served(server, "openai/gpt-4o-mini")).model_calls[0].usage
    server.usage |= {"prompt_tokens_details": {"cached_tokens": 9000}}

    cached = run(ANSWER, served(server, "openai/gpt-4o-mini")).model_calls[0].usage

    assert (full.cached_tokens, cached.cached_tokens, cached.input_tokens) == (0, 9000, 10_000)
    assert 0 < cached.cost_usd < full.cost_usd


def test_tokens_are_estimated_if_the_server_reports_none(server):
    server.usage = None

    usage = run(ANSWER, served(server)).model_calls[0].usage

    assert usage.estimated
    assert usage.input_tokens > 5000


@pytest.mark.parametrize("agent", NATIVE)
def test_reasoning_is_passed_back_and_repeated_ids_are_made_unique(server, agent):
    server.reply_with(tool_call(reasoning_content="first"), tool_call(reasoning_content="second"), "Done.")

    trace = run(ANSWER, served(server), agent)

    replies = [message for message in server.requests[2]["messages"] if message["role"] == "assistant"]
    assert [reply["reasoning_content"] for reply in replies] == ["first", "second"]
    assert len({reply["tool_calls"][0]["id"] for reply in replies}) == 2
    assert len(trace.tool_calls) == 3


@pytest.mark.parametrize("agent", NATIVE)
def test_a_malformed_call_never_goes_back_to_the_provider_malformed(server, agent):
    server.play([{"tool": "Rent A Flat.save", "raw_args": "{oops"}, {"text": "Done."}])

    run(ANSWER, served(server), agent)

    function = server.requests[1]["messages"][2]["tool_calls"][0]["function"]
    assert function["name"] == "Rent-A-Flat-save"
    assert list(json.loads(function["arguments"]).values()) == ["{oops"]


def test_two_replies_with_the_same_text_keep_their_own_reasoning():
    conversation, history = Conversation(), []
    for thought in ("first", None, "third"):
        message = {"role": "assistant", "content": "Same."} | ({"reasoning_content": thought} if thought else {})
        history += [
            {"role": "user", "content": "Go."},
            conversation.accept(Completion(message, Usage(), 1)).as_message(),
        ]

    sent = conversation.complete_history(history, "")

    assert [each.get("reasoning_content") for each in sent[1::2]] == ["first", None, "third"]


def test_stop_strings_are_applied_here_for_a_model_that_takes_none(server):
    server.answer = lambda body: (
        in_dialect({"text": "Done."}, body | {"stop": ["<end_action>"]}, 1)["content"] + "<end_action>x"
    )

    trace = run(ANSWER, served(server, "openai/gpt-5-mini"), "react-text")

    assert trace.status == "passed"
    assert "stop" not in server.requests[0]
    assert trace.messages[-1]["content"].endswith("}}")


@pytest.mark.parametrize("agent", ADAPTERS)
def test_a_trace_stores_each_message_once(agent):
    steps = [call("Contacts__search_contacts", query=str(number)) for number in range(20)]

    trace = run(ANSWER, [*steps, save("loft")], agent)

    stored = [json.dumps(message, sort_keys=True) for message in trace.messages]
    assert len(set(stored)) == len(stored) <= 3 * len(trace.model_calls) + 2
    assert len(trace.request(trace.model_calls[-1])) == 42
