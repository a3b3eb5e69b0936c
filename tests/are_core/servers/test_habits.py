"""One contract for both ways to reach a server: whatever its habits, the outcome is the one that the model earned."""

import json
from itertools import pairwise

import pytest

from are_core.episode.settings import EpisodeSettings
from are_core.models.provider import ModelSpec
from are_core.servers.faults import NO_TOOLS, NOTHING_FITS, QUOTA_SPENT, REJECTED, TRUNCATED, setup_fault_in
from are_core.servers.http_transport import can_send_directly
from tests.support.commands import eventually
from tests.support.episodes import run
from tests.support.model_server import Fault, Raw, completion, in_dialect
from tests.support.scenarios import SAY, call, expect, expect_save, save, scenario, tom_writes, wait

TASK = scenario(tom_writes(), expect_save("save", "attic", "tom"), expect("answer", SAY, "save", content="Saved."))
STEPS = [wait(100), call("Shopping__list_cart"), save("attic"), {"text": "Saved."}]
DRAFT = '{"action": "RentAFlat__save_apartment", "action_input": {"apartment_id": "loft"}}'
THOUGHT = f"Perhaps the loft? Action: {DRAFT}\nObservation: no."
NATIVE = ["react", "langgraph", "autogen", "smolagents"]
TEXT_ARMS = {"react-text": ["<end_action>"], "smolagents-code": ["</code>"]}


@pytest.fixture(params=["direct", "litellm"])
def play(request, server, monkeypatch, pauses):
    """Plays the task against a server that solves it, unless `habit(body, step, reply)` gives another answer."""
    monkeypatch.setenv("TOGETHER_API_KEY", "test-key")
    parameters = {"allowed_openai_params": ["tools", "tool_choice"]} if request.param == "litellm" else {}
    name = "local-model" if request.param == "direct" else "together_ai/local-model"
    spec = ModelSpec(name=name, api_base=server.url, parameters=parameters)
    assert can_send_directly(spec) == (request.param == "direct")

    def play(habit, agent="react", **settings):
        def answer(body):
            step = min(sum(each["role"] == "assistant" for each in body["messages"]), len(STEPS) - 1)
            reply = in_dialect(STEPS[step], body | ({"stop": TEXT_ARMS[agent]} if agent in TEXT_ARMS else {}), step)
            return habit(body, step, reply) or reply

        server.answer = answer
        return run(TASK, spec, agent, **settings)

    return play


def once(at, answer):
    """A habit that shows at one step, the first time only."""
    left = [answer]
    return lambda _body, step, _reply: left.pop() if step == at and left else None


def roles(body):
    return [each["role"] for each in body["messages"]]


def calls_as_text(_body, _step, reply):
    written = [
        {"name": each["function"]["name"], "arguments": json.loads(each["function"]["arguments"])}
        for each in reply["tool_calls"]
    ]
    return "".join(f"<tool_call>\n{json.dumps(each)}\n</tool_call>" for each in written)


def thinking(form):
    return lambda _body, _step, reply: reply | {"content": form.format(THOUGHT, reply["content"] or "")}


def stopping(form, **choice):
    """A server without a reasoning parser applies stop strings inside the reasoning too."""

    def habit(body, _step, reply):
        whole = text = form.format(THOUGHT, reply["content"]) + "\nObservation: invented."
        for each in body.get("stop", ()):
            text = text.partition(each)[0]
        return completion(text, **(choice if text != whole else {}))

    return habit


REPAIRED = {
    "think tags": ("reasoning_in_text", thinking("<think>{}</think>\n{}")),
    "a closing tag alone": ("reasoning_in_text", thinking("{}\n</think>\n\n{}")),
    "harmony": (
        "reasoning_in_text",
        thinking("<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>{}"),
    ),
    "calls in the text": ("calls_in_text", calls_as_text),
    "parts": (
        "content_in_parts",
        lambda _b, _s, reply: reply | {"content": [{"type": "text", "text": reply["content"]}]},
    ),
}


@pytest.mark.parametrize("agent", NATIVE)
@pytest.mark.parametrize("case", REPAIRED)
def test_what_a_well_set_up_server_would_have_done(play, case, agent):
    repair, habit = REPAIRED[case]

    trace = play(habit, agent, apps=["RentAFlat", "Chats", "Shopping"])

    assert (trace.status, len(trace.model_calls), len(trace.tool_calls)) == ("passed", 4, 4), trace.stop_detail
    assert trace.model_calls[0].repairs == [repair]
    assert trace.model_calls[0].raw_reply["content"] != trace.messages[trace.model_calls[0].reply]["content"]
    assert trace.tool_calls[-1].arguments["content"] == "Saved."


def test_repairs_can_be_turned_off(play):
    trace = play(calls_as_text, repairs=False)

    assert (trace.status, trace.model_calls[0].repairs) == ("failed", [])
    assert "<tool_call>" in trace.tool_calls[0].arguments["content"]


@pytest.mark.parametrize("agent", TEXT_ARMS)
def test_stop_strings_apply_to_the_answer_and_not_to_the_reasoning(play, server, agent):
    trace = play(stopping("<think>{}</think>{}"), agent)

    assert (trace.status, len(trace.model_calls)) == ("passed", 4), trace.stop_detail
    assert ["stop" in body for body in server.requests] == [True, False, False, False, False]
    assert "invented" not in json.dumps(trace.messages)


@pytest.mark.parametrize("agent", TEXT_ARMS)
def test_so_they_do_where_the_opening_tag_is_in_the_prompt(play, agent):
    trace = play(stopping("First an Observation: {}</think>{}", stop_reason="Observation:"), agent)

    assert (trace.status, len(trace.model_calls)) == ("passed", 4), trace.stop_detail


REFUSED = {
    "no_user_after_tool": (
        "react",
        lambda body: ("tool", "user") in pairwise(roles(body)),
        400,
        "Unexpected role 'user' after role 'tool'",
    ),
    "alternating_roles": (
        "autogen",
        lambda body: ("tool", "user") in pairwise(roles(body)),
        500,
        "Jinja Exception: Conversation roles must alternate",
    ),
    "no_system_message": ("langgraph", lambda body: "system" in roles(body), 400, "System role not supported"),
    "no_forced_call": (
        "smolagents",
        lambda body: "tool_choice" in body,
        400,
        "Thinking mode does not support this tool_choice",
    ),
    "no_stop": ("smolagents", lambda body: "stop" in body, 400, "Unsupported parameter: 'stop'"),
}


@pytest.mark.parametrize("habit", REFUSED)
def test_a_refusal_is_learned_from_one_request(play, server, habit):
    agent, refuses, status, message = REFUSED[habit]

    trace = play(lambda body, *_: Fault(status, message) if refuses(body) else None, agent)

    assert (trace.status, len(trace.model_calls), len(server.requests)) == ("passed", 4, 5), trace.stop_detail
    assert trace.model_calls[-1].accommodations == [habit]
    assert "New message in conversation" in json.dumps(server.requests[-1])


def test_a_parameter_that_the_user_chose_is_never_dropped(server):
    server.answer = lambda body: Fault(400, "temperature is not supported") if "temperature" in body else "Saved."

    trace = run(TASK, ModelSpec(name="local", api_base=server.url, parameters={"temperature": 0.5}))

    assert (setup_fault_in(trace.stop_detail), len(server.requests)) == (REJECTED, 1)


def test_the_judge_is_levelled_too(server):
    def answer(body):
        if "temperature" in body:
            return Fault(400, "Only the default temperature is supported.")
        return "Is it [[Failure]]? No.</think><subtask>Answer.</subtask> [[Success]]"

    server.answer = answer
    settings = EpisodeSettings(judge=ModelSpec(name="judge", api_base=server.url))

    trace = run(TASK, [*STEPS[:3], {"text": "It is saved."}], judge=settings.judge)

    assert trace.status == "passed", trace.stop_detail
    assert sum("temperature" in body for body in server.requests) == 1


TRANSIENT = {
    "an error in the choice": completion("", "error", error={"code": 502, "message": "upstream lost"}),
    "an error in place of choices": Raw({"error": {"code": 503, "message": "overloaded"}}),
    "an abort": completion("Sav", "abort"),
    "no resources": completion("Sav", "insufficient_system_resource"),
    "no choices": Raw({"choices": []}),
    "a shared cache that is full": Fault(500, "Context size has been exceeded."),
    "a rate limit on tokens": Fault(429, "Too many tokens, please wait before trying again."),
}


@pytest.mark.parametrize("case", TRANSIENT)
def test_the_providers_fault_is_retried_and_then_unscored(play, case):
    recovered = play(once(1, TRANSIENT[case]))
    lasting = play(lambda *_: TRANSIENT[case], retry_seconds=1)

    assert (recovered.status, len(recovered.model_calls)) == ("passed", 4), recovered.stop_detail
    assert (lasting.status, setup_fault_in(lasting.stop_detail)) == ("infra_error", None)


def test_a_call_that_drips_for_half_the_wall_limit_is_the_providers_fault(play, server, wall_time):
    wall_time(lambda: 0)

    trace = play(lambda *_: Raw(pause=0.05), limits={"wall_seconds": 1}, retry_seconds=0)

    eventually(lambda: server.requests)
    assert (trace.status, len(server.requests)) == ("infra_error", 1)
    assert "No whole reply came in 0.5 s" in trace.stop_detail


def test_an_agent_that_loops_until_the_wall_limit_is_out_of_budget(play, pauses):
    def slow(body, _step, _reply):
        pauses.append(300)
        return in_dialect(STEPS[1], body, len(pauses))

    trace = play(slow)

    assert (trace.status, trace.stop_reason, len(trace.model_calls)) == ("budget", "wall_limit", 7)


@pytest.mark.parametrize(
    "fault",
    [
        Fault(400, "Please adjust your prompt.", code="tool_use_failed"),
        Fault(500, "error parsing tool call: raw='{context length', err=unexpected end"),
        Fault(500, "The model produced output that does not match the expected peg-native format"),
        Raw({"error": "XML syntax error on line 8: unexpected EOF"}, 500),
    ],
)
def test_a_malformed_call_is_a_tool_error_and_has_no_free_retry(play, server, fault):
    trace = play(once(1, fault))

    assert (trace.status, len(trace.model_calls), len(server.requests)) == ("passed", 4, 4)
    assert [each.error for each in trace.tool_calls if each.error] == [
        "your tool call was malformed and could not be read. Write it again, with valid JSON."
    ]


def test_arguments_that_are_encoded_twice_get_an_error_that_says_so(play):
    twice = {"tool": "Contacts__search_contacts", "raw_args": json.dumps('{"query": "Tom"}')}

    trace = play(lambda body, step, _reply: in_dialect(twice, body, 1) if step == 1 else None)

    assert "encoded twice" in trace.tool_calls[1].error


@pytest.mark.parametrize(
    "fault",
    [
        Fault(400, "max_tokens must be at least 1, got -7584."),
        Fault(400, "request (9000 tokens) exceeds the available context size (8192 tokens)"),
        Fault(400, "Input length (9000 tokens) exceeds the maximum allowed length (8192 tokens)"),
        Fault(400, "Please reduce the length of the messages or completion."),
        Fault(400, "Input is too long for requested model."),
        Fault(400, "Too much.", code="context_length_exceeded"),
        Raw({"error": "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4096."}, 422),
        Raw(
            {
                "object": "error",
                "message": "Prompt has 9000 tokens, too large for model with 8192 maximum context length",
            },
            400,
        ),
    ],
)
def test_an_overflow_is_the_agents_unless_the_first_request_has_it(play, fault):
    later, first = play(once(2, fault)), play(once(0, fault))

    assert (later.status, later.stop_reason) == ("budget", "context_overflow")
    assert (first.status, setup_fault_in(first.stop_detail)) == ("infra_error", NOTHING_FITS)


BROKEN = {
    "quota": (Fault(429, "Try another day.", code="insufficient_quota"), QUOTA_SPENT),
    "credit": (Fault(402, "Insufficient Balance"), QUOTA_SPENT),
    "vLLM without a parser": (Fault(400, '"auto" tool choice requires --enable-auto-tool-choice'), NO_TOOLS),
    "llama.cpp without jinja": (Fault(500, "tools param requires --jinja flag"), NO_TOOLS),
    "a prompt cut to the context": (completion("Hello!", prompt_tokens=4096), TRUNCATED),
    "a prompt cut to half of it": (completion("Hello!", prompt_tokens=2050), TRUNCATED),
}


@pytest.mark.parametrize("case", BROKEN)
def test_a_broken_set_up_is_named_at_once_and_not_scored(play, server, case):
    answer, fault = BROKEN[case]

    trace = play(lambda *_: answer)

    assert (trace.status, setup_fault_in(trace.stop_detail), len(server.requests)) == ("infra_error", fault, 1)


def test_the_check_for_truncation_can_be_overruled(play):
    assert play(lambda _b, _s, reply: completion(reply, prompt_tokens=4096), truncation_check=False).status == "passed"


def test_a_reply_without_usage_is_priced_from_an_estimate(server):
    server.usage = None
    spec = ModelSpec(
        name="local", api_base=server.url, parameters={"input_cost_per_token": 1, "output_cost_per_token": 2}
    )

    usage = run(TASK, spec).model_calls[0].usage

    assert usage.estimated
    assert usage.cost_usd == usage.input_tokens + 2 * usage.output_tokens
