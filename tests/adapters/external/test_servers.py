"""The two servers, as the official clients meet them."""

import asyncio

import httpx
import openai
import pytest

from adapters.external.request_queue import RequestQueue
from tests.support.by_rule import connect

HELLO = [{"role": "user", "content": "Hello."}]


def test_a_stream_adds_up_to_the_whole_reply(site):
    chat = site.client.chat.completions
    whole = chat.create(model="any", messages=HELLO)
    with chat.stream(model="any", messages=HELLO, stream_options={"include_usage": True}) as stream:
        streamed = stream.get_final_completion()

    for completion in (whole, streamed):
        (choice,) = completion.choices
        assert (choice.message.content, choice.finish_reason, completion.usage.total_tokens) == (
            "On it.",
            "tool_calls",
            10,
        )
        assert [(call.id, call.function.arguments) for call in choice.message.tool_calls] == [
            ("a", '{"text":"True \\"North\\" é"}'),
            ("b", "{}"),
        ]


def test_there_is_one_model(site):
    assert [model.id for model in site.client.models.list()] == [site.client.models.retrieve("any").id] == ["are-arena"]


def test_messages_are_passed_on_in_the_form_that_every_provider_takes(site):
    messages = [
        {"role": "developer", "content": [{"type": "text", "text": "Be brief."}]},
        {"role": "assistant", "content": None, "refusal": None, "annotations": [], "tool_calls": None},
    ]

    site.client.chat.completions.create(model="any", messages=messages, extra_body={"mock_response": "Free."})

    chat = site.seen[0].asked
    assert chat.history == [{"role": "system", "content": "Be brief."}, {"role": "assistant", "content": ""}]
    assert (chat.options, chat.overruled) == ({}, ["mock_response"])
    assert chat.model == "any"


def test_after_the_end_a_client_is_refused_without_retrying(site):
    site.queue.close()

    with pytest.raises(openai.BadRequestError, match="The episode is over") as refused:
        site.client.chat.completions.create(model="any", messages=HELLO)

    assert refused.value.request.headers["x-stainless-retry-count"] == "0"


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("embeddings", b"{}", 404, "Accepted: POST /v1/chat/completions, POST /v1/responses"),
        ("chat/completions", b"{", 400, "Invalid request"),
        ("chat/completions", b"\xff", 400, "Invalid request"),
        ("chat/completions", b"[]", 400, "should be an object"),
        ("chat/completions", b"[" * 5000, 400, "nested too deeply"),
        ("chat/completions", b'{"messages": []}', 400, "messages"),
        ("chat/completions", b'{"messages": [{"content": "Hi."}]}', 400, "messages[0].role: is required"),
        ("chat/completions", b'{"messages": [{"role": "user"}], "n": 2}', 400, "n: should be 1"),
        ("chat/completions", b" " * 10_001, 413, "larger than"),
    ],
    ids=range(9),
)
def test_a_bad_request_is_explained_and_never_reaches_the_episode(site, path, body, status, message, monkeypatch):
    monkeypatch.setattr("adapters.external.model_api.MAX_REQUEST_BYTES", 10_000)

    response = httpx.post(f"{site.server.origin}/v1/{path}", content=body, headers=site.client.auth_headers)

    assert (response.status_code, site.seen) == (status, [])
    assert message in response.json()["error"]["message"]


def test_only_a_running_episodes_token_opens_anything(site):
    with site.server.serving(RequestQueue([], "")) as earlier:
        pass

    for url in (site.server.mcp_url, f"{site.server.origin}/v1/chat/completions"):
        for headers in ({}, {"Authorization": f"Bearer {earlier}"}):
            assert httpx.post(url, json={"messages": HELLO}, headers=headers).status_code == 401


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_mcp_offers_the_briefing_and_the_tools_and_nothing_else(site, mode):
    async def look():
        async with connect(site.server.mcp_url, site.token, mode=mode) as client:
            assert client.instructions == "The briefing."
            assert (client.server_capabilities.resources, client.server_capabilities.prompts) == (None, None)
            assert [tool.name for tool in (await client.list_tools()).tools] == ["App__tool"]
            return await client.call_tool("App__tool")

    result = asyncio.run(look())

    assert (result.is_error, [block.text for block in result.content]) == (True, ["Error: no.\n\nNews."])
