"""Model clients that an agent builds itself, in process. Each points at a loopback server that records its requests."""

import os
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import anthropic
import httpx
import httpx2
import openai
import pytest
import requests
from google import genai
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

from adapters.registry import load_adapter
from are_arena import evaluate
from are_arena.agents import agent_factory
from are_core.errors import InputError
from tests.support.commands import EXAMPLES
from tests.support.episodes import run, served, text_of, writes
from tests.support.model_server import ModelServer
from tests.support.scenarios import SAY, ask, expect, expect_save, save, scenario, tom_writes, wait
from tests.support.teams import run_team, team

ANSWER = scenario(expect("answer", SAY, content="Done."))
HELLO = [{"role": "user", "content": "Hello."}]


@pytest.fixture
def theirs():
    """The server that an agent's own client is pointed at."""
    with ModelServer() as running:
        yield running


def plain(respond):
    return agent_factory("plain")(lambda _tools, _model: lambda _message: respond())


def with_openai(url):
    return (
        openai.OpenAI(base_url=url, api_key="k")
        .chat.completions.create(model="m", messages=HELLO)
        .choices[0]
        .message.content
    )


async def with_async_responses(url):
    async with openai.AsyncOpenAI(base_url=url, api_key="k").responses.stream(model="m", input="Hello.") as stream:
        return (await stream.get_final_response()).output_text


def with_anthropic(url):
    client = anthropic.Anthropic(base_url=url, api_key="k")
    with client.messages.stream(model="m", max_tokens=9, messages=HELLO) as stream:
        return stream.get_final_text()


def with_gemini(url):
    with genai.Client(vertexai=False, api_key="k", http_options={"base_url": url}) as client:
        return client.models.generate_content(model="m", contents="Hello.").text


async def with_async_gemini(url):
    async with genai.Client(vertexai=False, api_key="k", http_options={"base_url": url}).aio as client:
        return "".join(
            [each.text async for each in await client.models.generate_content_stream(model="m", contents="Hello.")]
        )


def _litellm():
    for name in ("LITELLM_LOCAL_MODEL_COST_MAP", "LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS"):
        os.environ.setdefault(name, "True")
    import litellm

    return litellm


def with_litellm(url):
    return _litellm().completion("anthropic/m", HELLO, api_base=url, api_key="k").choices[0].message.content


async def with_async_litellm(url):
    return (await _litellm().acompletion("openai/m", HELLO, api_base=url, api_key="k")).choices[0].message.content


def with_requests(url):
    return requests.post(f"{url}/chat/completions", json={"model": "m", "messages": HELLO}).json()["choices"][0][
        "message"
    ]["content"]


def on_a_thread(url):
    with ThreadPoolExecutor() as pool:
        return pool.submit(with_openai, url).result()


CLIENTS = [
    *(with_openai, with_async_responses, with_anthropic, with_gemini, with_async_gemini),
    *(with_litellm, with_async_litellm, with_requests, on_a_thread),
]


@pytest.mark.parametrize("client", CLIENTS)
def test_the_runs_model_answers_an_agents_own_client(client, server, theirs):
    server.reply_with("Done.")

    trace = run(ANSWER, served(server), load_adapter(plain(lambda: client(theirs.url))), intercept=True)

    assert (trace.status, trace.unmetered, trace.briefed) == ("passed", False, True), trace.traceback
    assert ([call.usage.input_tokens for call in trace.model_calls], theirs.requests) == ([100], [])
    assert server.requests[0]["model"] == "local-model"


def test_a_frameworks_wrapper_is_clocked_and_notified_like_the_given_model(theirs):
    world = scenario(tom_writes(), expect_save("attic", "attic", "tom"), expect("done", SAY, "attic", content="Done."))
    steps = [wait(60), save("attic"), {"text": "Done."}]
    own = ChatOpenAI(model="mine", base_url=theirs.url, api_key="k")
    langgraph = agent_factory("langgraph")

    intercepted = run(world, steps, load_adapter(langgraph(lambda t, _: create_agent(own, t))), intercept=True)
    given = run(world, steps, load_adapter(langgraph(lambda tools, model: create_agent(model, tools))))

    assert (intercepted.status, intercepted.unmetered, writes(intercepted)) == ("passed", False, writes(given))
    assert "Chats: New message" in text_of(intercepted.request(intercepted.model_calls[1]))


@pytest.mark.parametrize("client", [with_openai, with_async_litellm, with_requests, on_a_thread])
def test_without_the_flag_a_planner_on_its_own_client_is_left_alone_but_noticed(client, server, theirs, caplog):
    def build(tools, model):
        def respond(message):
            plan = tools.result_of(client(theirs.url))
            return model.complete([{"role": "user", "content": plan}]).text

        return respond

    build.__name__ = client.__name__

    trace = run(ANSWER, served(server), load_adapter(agent_factory("plain")(build)))

    assert (trace.status, trace.unmetered, len(theirs.requests), len(trace.model_calls)) == ("passed", True, 1, 1)
    assert "Pass --intercept" in caplog.text


@pytest.mark.parametrize(
    ("path", "fields", "is_unmetered"),
    [("/embeddings", {"model": "m"}, True), ("/messages", {"to": "Tom"}, False), ("/search", {"model": "m"}, False)],
)
def test_other_requests_go_where_they_were_sent(path, fields, is_unmetered, theirs):
    theirs.answer = lambda body: body.setdefault("model", "m")

    def respond():
        httpx.post(theirs.url + path, json=fields)
        return with_openai(theirs.url)

    trace = run(ANSWER, [{"text": "Done."}], load_adapter(plain(respond)), intercept=True)

    assert (trace.status, trace.unmetered, len(theirs.requests)) == ("passed", is_unmetered, 1)


@pytest.mark.parametrize("intercept", [False, True])
def test_our_own_model_and_judge_are_never_taken_for_the_agents(intercept, server, theirs):
    server.reply_with("That is done now.")
    theirs.reply_with("[[Success]]")

    def build(tools, model):
        return lambda _message: tools.call(SAY, {"content": model.complete(HELLO).text}).text

    turns = scenario(
        expect("answer", SAY, content="I saved it."), ask("more", "answer", 1, "Again."), expect("two", SAY, "more")
    )
    adapter = load_adapter(agent_factory("plain")(build))
    trace = run(turns, served(server), adapter, intercept=intercept, judge=served(theirs, "judge"))

    assert (trace.unmetered, len(trace.model_calls)) == (False, len(server.requests))
    assert theirs.requests


def test_each_node_of_a_team_is_charged_for_its_own_client(theirs):
    own = ChatOpenAI(model="mine", base_url=theirs.url, api_key="k")
    node = {"framework": agent_factory("langgraph")(lambda tools, _model: create_agent(own, tools))}
    world = scenario(expect_save("save", "loft"), expect("answer", SAY, "save", content="Saved."))

    pair = team("boss > hand", boss=node, hand=node | {"apps": ["RentAFlat"]})
    trace = run_team(world, pair, "oracle", intercept=True)

    assert (trace.status, trace.unmetered) == ("passed", False)
    assert [call.node for call in trace.model_calls] == ["boss", "hand", "hand", "boss"]


def process_state():
    hooked = [httpx.HTTPTransport.handle_request, httpx2.AsyncHTTPTransport.handle_async_request]
    return [*hooked, requests.adapters.HTTPAdapter.send, aiohttp.ClientSession._request, dict(os.environ)]


def test_a_client_that_is_built_on_import_needs_no_key_and_the_caller_is_left_as_it_was(tmp_path, theirs, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", theirs.url)
    (tmp_path / "mine.py").write_text(
        "import openai, os\n"
        "client = openai.OpenAI()\n"
        "assert os.environ['OPENAI_AGENTS_DISABLE_TRACING'] == '1'\n"
        "def build(tools, model):\n"
        "    return lambda message: client.responses.create(model='mine', input=message).output_text\n",
        encoding="utf-8",
    )
    settings = {"agent": f"{tmp_path}/mine.py:build", "model": "idle", "out": tmp_path / "run", "report": False}
    before = process_state()

    with pytest.raises(InputError, match="With --intercept"):
        evaluate(EXAMPLES[0], **settings)
    (row,) = evaluate(EXAMPLES[0], intercept=True, **settings).rows

    assert (row.status, row.unmetered, theirs.requests) == ("failed", False, [])
    assert row.model_calls > 0
    assert process_state() == before


def test_a_model_call_on_import_is_refused(tmp_path, theirs):
    code = f"import openai\nopenai.OpenAI(base_url={theirs.url!r}).responses.create(model='mine', input='Hi.')\n"
    (tmp_path / "eager.py").write_text(code, encoding="utf-8")

    with pytest.raises(InputError, match="only during an episode"):
        evaluate(EXAMPLES[0], agent=f"{tmp_path}/eager.py:build", intercept=True, out=tmp_path / "run")

    assert theirs.requests == []
