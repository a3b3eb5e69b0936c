"""Whole episodes, as litellm sends them to OpenAI, Anthropic and Gemini, against each provider's rules."""

import json
import threading
from collections import Counter, defaultdict
from functools import partial
from itertools import permutations, product

import httpx
import pytest
import respx

from are_core.episode.settings import Limits
from tests.support.episodes import ADAPTERS, run, writes
from tests.support.noisy import noisy
from tests.support.sampling import in_turn
from tests.support.scenarios import SAY, WAIT, ask, call, expect, expect_save, save, say, scenario, tom_writes, wait
from tests.support.teams import delegate, run_team, team
from tests.support.wire_formats import LOOPBACK, Anthropic, Gemini, OpenAI, OpenAIResponses

PROVIDERS = {
    "openai": partial(OpenAI, "openai/gpt-5-mini"),
    "responses": partial(OpenAIResponses, "openai/responses/gpt-5.4", reasoning_effort="low"),
    "anthropic": partial(Anthropic, "anthropic/claude-sonnet-4-5"),
    "gemini": partial(Gemini, "gemini/gemini-3-flash-preview"),
}
EVENTS = (
    expect_save("loft", "loft"),
    tom_writes(delay=0.5),
    expect("first", SAY, "loft", content="Saved."),
    ask("again", "first", 5, "And the attic."),
    tom_writes("tom-again", "again"),
    expect_save("attic", "attic", "tom-again"),
    expect("second", SAY, "attic", content="Done."),
)
NEWS = "New message in conversation with-tom"
STEPS = [
    [{"text": "Looking."}, call("Shopping__list_cart"), save("no-such-flat"), save("loft")],
    call("9 invented.tool"),
    {"text": "Saved."},
    wait(100),
    save("attic"),
    say("Done."),
]


@pytest.fixture(autouse=True)
def _keys(monkeypatch):
    for provider in ("OPENAI", "ANTHROPIC", "GEMINI"):
        monkeypatch.setenv(f"{provider}_API_KEY", "test-key")


def served(hosted, play, network=lambda hosted: hosted):
    """Play an episode against a provider, and hold every request to its rules."""
    with respx.mock:
        respx.post(url__startswith=LOOPBACK).side_effect = network(hosted)
        trace = play(hosted.spec)
    for body in hosted.bodies:
        hosted.check(body)
    for body in {json.dumps(body["tools"]): body for body in hosted.bodies if "tools" in body}.values():
        hosted.check_tools(body)
    return trace


def tools_offered(trace, made):
    return () if made.toolset is None else tuple(tool["function"]["name"] for tool in trace.toolsets[made.toolset])


def over_the_wire(provider, play, steps, **how_served):
    """Play a script, then have the provider give the same replies. Returns the provider and the second trace."""
    scripted = play(steps)
    replies = defaultdict(list)
    for made in scripted.model_calls:
        replies[tools_offered(scripted, made)].append(scripted.messages[made.reply])
    hosted = provider(replies)
    trace = served(hosted, play, **how_served)
    assert (trace.status, writes(trace)) == (scripted.status, writes(scripted)), trace.stop_detail
    sent = Counter(tuple(hosted.tool_names(body)) for body in hosted.bodies)
    assert sent == Counter(tools_offered(trace, made) for made in trace.model_calls)
    return hosted, trace


# These three send the same requests, so they take turns.
LEVELLED = ["langgraph", "autogen", "react"]
UNLIKE = [agent for agent in ADAPTERS if agent not in LEVELLED]


@pytest.mark.parametrize(("provider", "agent"), [*in_turn(PROVIDERS, LEVELLED), *product(PROVIDERS, UNLIKE)])
def test_every_adapter_keeps_the_rules(provider, agent):
    hosted, trace = over_the_wire(PROVIDERS[provider], partial(run, scenario(*EVENTS), agent=agent), STEPS)

    assert trace.status == "passed"
    assert len(hosted.tool_names(hosted.bodies[0])) >= 101 or agent in ("react-text", "smolagents-code")
    told = [json.dumps(hosted.turns(body)).count(NEWS) for body in hosted.bodies]
    assert told == [0, 1, 1, 1, 2, 2]
    for after_news in (hosted.bodies[1], hosted.bodies[4]):
        last = hosted.turns(after_news)[-1]
        assert (last["role"], NEWS in json.dumps(last)) == ("user", True)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_renamed_tools_keep_the_rules(provider):
    play = partial(run, noisy(expect_save("loft", "loft"), expect("done", SAY, "loft", content="Done.")), noise="high")

    hosted, _trace = over_the_wire(PROVIDERS[provider], play, [save("loft"), say("Done.")])

    assert "RentAFlat__shortlist" in hosted.tool_names(hosted.bodies[0])


def overtaking(early, late, hosted):
    """Hold back requests that offer the tool `late` until one that offers `early` has been answered."""
    answered = threading.Event()

    def deliver(request):
        tools = hosted.tool_names(json.loads(request.content))
        assert late not in tools or answered.wait(60)
        response = hosted(request)
        if early in tools:
            answered.set()
        return response

    return deliver


@pytest.mark.parametrize(
    ("provider", "order"), in_turn(PROVIDERS, list(permutations(["RentAFlat__save_apartment", "Shopping__list_cart"])))
)
def test_a_team_keeps_the_rules_whichever_request_arrives_first(provider, order):
    kept = {"framework": "autogen", "apps": ["RentAFlat"], "memory": "kept"}
    topology = team(
        "lead > flats", "lead ~ shop", lead={"framework": "langgraph"}, flats=kept, shop={"apps": ["Shopping"]}
    )
    steps = [
        [delegate("shop", {"text": "Empty."}), delegate("flats", save("loft"), {"text": ""})],
        delegate("flats", {"text": "Saved."}),
        say("Done."),
    ]
    asked = scenario(expect_save("loft", "loft"), expect("done", SAY, "loft", content="Done."))
    play = partial(run_team, asked, topology)

    _hosted, trace = over_the_wire(PROVIDERS[provider], play, steps, network=partial(overtaking, *order))

    assert trace.status == "passed"


@pytest.mark.parametrize("agent", ADAPTERS)
@pytest.mark.parametrize("provider", PROVIDERS)
def test_blank_replies_and_wrong_arguments_keep_the_rules(provider, agent):
    wrong = [call(WAIT, timeout="0"), call("RentAFlat__save_apartment"), save(None)]
    blank = {"role": "assistant", "content": ""}
    asked = scenario(tom_writes(delay=10), tom_writes("more", delay=20), expect("done", SAY, "ask", content="Done."))
    scripted = run(asked, [wrong, {"text": "Done."}], agent, apps=["RentAFlat", "Chats"])
    first, last = (scripted.messages[each.reply] for each in scripted.model_calls[:2])
    padded = first | {"content": first["content"] or "\n\n"}
    hosted = PROVIDERS[provider]([padded, blank, blank | {"content": " \n"}, last])

    trace = served(hosted, partial(run, asked, agent=agent, apps=["RentAFlat", "Chats"]))

    assert len(hosted.bodies) == 4
    assert [each.error for each in trace.tool_calls[:3]] == [each.error for each in scripted.tool_calls[:3]]
    assert trace.stop_reason == "last_turn_closed", trace.stop_detail


GEMINI_USAGE = {"usageMetadata": {"promptTokenCount": 10, "totalTokenCount": 10}}
CLAUDE_REPLY = {"id": "reply", "type": "message", "role": "assistant", "model": "served", "content": []}
CLAUDE_USAGE = {"usage": {"input_tokens": 10, "output_tokens": 5}}
THOUGHT = {"type": "thinking", "thinking": "Hm", "signature": "signed"}
RESPONSE = {"id": "reply", "object": "response", "created_at": 1, "model": "served", "status": "completed"}
REASONING = {"type": "reasoning", "id": "rs", "summary": []}
REFUSAL = {
    "type": "message",
    "id": "m",
    "role": "assistant",
    "status": "completed",
    "content": [{"type": "refusal", "refusal": "No."}],
}
NOTHING_SAID = {
    "out of tokens": ("gemini", {"candidates": [{"content": {}, "finishReason": "MAX_TOKENS"}]} | GEMINI_USAGE),
    "filtered": ("gemini", {"candidates": [{"finishReason": "SAFETY"}]} | GEMINI_USAGE),
    "blocked": ("gemini", {"promptFeedback": {"blockReason": "OTHER"}} | GEMINI_USAGE),
    "refusal": ("anthropic", CLAUDE_REPLY | CLAUDE_USAGE | {"stop_reason": "refusal"}),
    "only thought": ("anthropic", CLAUDE_REPLY | CLAUDE_USAGE | {"content": [THOUGHT], "stop_reason": "max_tokens"}),
    "only reasoning": ("responses", RESPONSE | {"output": [REASONING]}),
    "refused response": ("responses", RESPONSE | {"output": [REFUSAL]}),
    "cut off": (
        "responses",
        RESPONSE
        | {"output": [REASONING], "status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}},
    ),
}


@pytest.mark.parametrize("case", NOTHING_SAID)
def test_a_reply_that_says_nothing_is_the_models_own_and_is_scored(case):
    provider, response = NOTHING_SAID[case]
    hosted = PROVIDERS[provider]([httpx.Response(200, json=response), {"content": "Done."}])

    trace = served(
        hosted, partial(run, scenario(tom_writes(), expect("done", SAY, "tom", content="Done.")), retry_seconds=0)
    )

    assert trace.status == "passed", trace.stop_detail
    assert len(trace.model_calls) == 2


@pytest.mark.parametrize("agent", ["react", "smolagents"])
@pytest.mark.parametrize("provider", ["gemini", "openai"])
def test_a_call_that_litellm_cannot_read_is_a_tool_error_and_is_not_retried(provider, agent):
    runaway = {"id": "deep", "function": {"name": SAY, "arguments": "[" * 20_000}}
    withheld = httpx.Response(200, json={"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]} | GEMINI_USAGE)
    done = {"id": "done", "function": {"name": SAY, "arguments": '{"content": "Done."}'}}
    first = withheld if provider == "gemini" else {"tool_calls": [runaway]}
    hosted = PROVIDERS[provider]([first, {"tool_calls": [done]}])
    asked = scenario(expect("done", SAY, content="Done."))

    trace = served(hosted, partial(run, asked, agent=agent, apps=["City"], limits=Limits(cost_usd=1)))

    assert trace.status == "passed", trace.stop_detail
    assert [each.error is None for each in trace.tool_calls] == [False, True]
    assert len(trace.model_calls) == len(hosted.bodies) == 2


@pytest.mark.parametrize(
    "provider",
    [
        partial(OpenAI, "openai/o4-mini"),
        partial(OpenAI, "openai/gpt-4.1"),
        partial(Anthropic, "anthropic/claude-opus-5-5"),
        partial(Anthropic, "anthropic/claude-sonnet-4-5", reasoning_effort="low"),
    ],
    ids=lambda provider: provider.args[0],
)
def test_a_frameworks_stop_strings_and_forced_call_go_only_to_models_that_take_them(provider):
    play = partial(run, scenario(expect("done", SAY, content="Done.")), agent="smolagents", apps=["City"])

    hosted, _trace = over_the_wire(provider, play, [say("Done.")])

    assert ("tool_choice" in hosted.bodies[0]) == (provider.func is OpenAI)
    assert bool(hosted.bodies[0].keys() & {"stop", "stop_sequences"}) == ("o4" not in hosted.spec.name)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_the_judges_requests_keep_the_rules(provider):
    judge = PROVIDERS[provider]([{"content": "<subtask>Answer.</subtask> [[Success]]"}] * 9)
    asked = scenario(expect("done", SAY, content="Done."))

    trace = served(judge, lambda spec: run(asked, [say("It is done.")], judge=spec))

    assert trace.status == "passed", trace.stop_detail
    assert judge.bodies
    assert not any("tools" in body for body in judge.bodies)
