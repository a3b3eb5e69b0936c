"""Responses, Anthropic Messages and Gemini, as their official SDKs meet them."""

import base64
import json
from functools import partial

import anthropic
import httpx
import openai
import pytest
from google import genai
from google.genai import types
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from adapters.external.model_api import AcceptedCall, ModelApi
from are_core.models.reply import Reply, RequestedCall

SCHEMA = {"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}
TOOL = {"name": "App__tool", "description": "Does it."}
PICTURE = b"\xff\xfe\xfd\xfb"
PICTURE_URL = f"data:image/png;base64,{base64.b64encode(PICTURE).decode()}"
HELLO = [{"role": "user", "content": "Hello."}]
GEMINI = "/v1beta/models/any:generateContent"


class Answer(BaseModel):
    count: int
    note: str | None


@pytest.fixture
def claude(site):
    with anthropic.Anthropic(base_url=site.server.origin, api_key=site.token) as client:
        yield client.messages


@pytest.fixture
def gemini(site):
    with genai.Client(vertexai=False, api_key=site.token, http_options={"base_url": site.server.origin}) as client:
        yield client.models


def assert_is_one_round_of_calls(site):
    """Every protocol's conversation comes to the same request."""
    asked = site.seen[-1].asked
    picture = {"type": "image_url", "image_url": {"url": PICTURE_URL}}
    assert asked.history == [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": [{"type": "text", "text": "Look."}, picture]},
        site.reply.as_message(),
        {"role": "tool", "tool_call_id": "a", "content": "Result a"},
        {"role": "tool", "tool_call_id": "b", "content": "Result b"},
    ]
    assert asked.tools == [{"type": "function", "function": TOOL | {"parameters": SCHEMA}}]
    assert (asked.model, asked.options) == ("mine", {"tool_choice": "required"})
    return asked.overruled


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize("memory", ["history", "previous_response_id", "item_reference"])
def test_responses(site, streams, memory):
    def ask(**fields):
        fields |= {"model": "mine", "instructions": "Be brief.", "tool_choice": "required", "temperature": 0}
        fields["tools"] = [TOOL | {"type": "function", "parameters": SCHEMA}]
        if not streams:
            return site.client.responses.create(**fields)
        with site.client.responses.stream(**fields) as stream:
            assert [each.delta for each in stream if each.type == "response.output_text.delta"] == ["On it."]
            return stream.get_final_response()

    parts = [{"type": "input_text", "text": "Look."}, {"type": "input_image", "image_url": PICTURE_URL}]
    opening = [{"role": "user", "content": parts}]
    first = ask(input=opening)
    results = [
        {"type": "function_call_output", "call_id": call.call_id, "output": f"Result {call.call_id}"}
        for call in first.output[1:]
    ]
    if memory == "previous_response_id":
        ask(input=results, previous_response_id=first.id)
    else:
        references = [{"type": "item_reference", "id": item.id} for item in first.output]
        ask(input=[*opening, *(first.output if memory == "history" else references), *results])

    assert (first.output_text, first.usage.total_tokens) == ("On it.", 10)
    assert assert_is_one_round_of_calls(site) == ["temperature"]
    openai.types.responses.Response.model_validate(first.model_dump())


@pytest.mark.parametrize("streams", [False, True])
def test_anthropic_messages(site, claude, streams):
    def ask(messages):
        system = [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}]
        fields = {"model": "mine", "max_tokens": 50, "system": system, "messages": messages}
        fields |= {"tools": [TOOL | {"input_schema": SCHEMA}], "tool_choice": {"type": "any"}}
        if not streams:
            return claude.create(**fields)
        with claude.stream(**fields) as stream:
            return stream.get_final_message()

    source = {"type": "base64", "media_type": "image/png", "data": PICTURE_URL.partition(",")[2]}
    opening = {"role": "user", "content": [{"type": "text", "text": "Look."}, {"type": "image", "source": source}]}
    first = ask([opening])
    results = [{"type": "tool_result", "tool_use_id": c.id, "content": f"Result {c.id}"} for c in first.content[1:]]
    ask([opening, {"role": "assistant", "content": first.content}, {"role": "user", "content": results}])

    assert (first.stop_reason, first.usage.input_tokens, first.usage.output_tokens) == ("tool_use", 7, 3)
    assert assert_is_one_round_of_calls(site) == ["max_tokens"]


def test_an_anthropic_thread_keeps_the_prompt_the_tools_and_the_history(site):
    with anthropic.Anthropic(base_url=site.server.origin, api_key=site.token) as client:
        ask = partial(client.beta.messages.create, model="any", max_tokens=9)
        first = ask(
            messages=HELLO, system="Be brief.", tools=[TOOL | {"input_schema": SCHEMA}], thread={"type": "create"}
        )
        ask(messages=HELLO, thread={"type": "continue", "previous_message_id": first.id})

    earlier, later = (each.asked for each in site.seen)
    assert (later.history, later.tools) == ([*earlier.history, site.reply.as_message(), *HELLO], earlier.tools)


@pytest.mark.parametrize("streams", [False, True])
@pytest.mark.parametrize("keeps_ids", [False, True])
def test_gemini(site, gemini, streams, keeps_ids):
    def ask(contents):
        config = {"system_instruction": "Be brief.", "tool_config": {"function_calling_config": {"mode": "ANY"}}}
        config |= {"tools": [{"function_declarations": [TOOL | {"parameters": SCHEMA}]}], "temperature": 0}
        method = gemini.generate_content_stream if streams else gemini.generate_content
        response = method(model="mine", contents=contents, config=config)
        return list(response)[-1] if streams else response

    opening = types.UserContent(["Look.", types.Part.from_bytes(data=PICTURE, mime_type="image/png")])
    first = ask([opening])
    results = []
    for call in first.function_calls:
        response, call.id = {"output": f"Result {call.id}"}, call.id if keeps_ids else None
        results.append(types.Part(function_response={"id": call.id, "name": call.name, "response": response}))
    ask([opening, first.candidates[0].content, types.UserContent(results)])

    assert first.usage_metadata.total_token_count == 10
    assert assert_is_one_round_of_calls(site) == ["generation_config.temperature"]


def test_equal_gemini_calls_without_ids_get_back_the_ids_that_the_model_gave():
    api, contents = ModelApi(), [{"parts": {"text": "Go."}}]
    for call_id in ("first", "second", "third"):
        accepted = api.accept("POST", GEMINI, json.dumps({"contents": contents}).encode())
        accepted.response(Reply("", (RequestedCall(call_id, "wait", {}),)))
        contents.append({"role": "model", "parts": [{"functionCall": {"name": "wait"}}]})
        contents.append({"parts": [{"functionResponse": {"name": "wait", "response": {}}}]})

    assert [message["tool_call_id"] for message in accepted.asked.history[2::2]] == ["first", "second"]


def test_structured_output(site, claude, gemini):
    site.reply = Reply('{"count": 3, "note": null}')
    as_json = {"response_mime_type": "application/json", "response_schema": Answer}

    answers = [
        site.client.responses.parse(model="any", input="Count.", text_format=Answer).output_parsed,
        claude.parse(model="any", max_tokens=9, messages=HELLO, output_format=Answer).parsed_output,
        gemini.generate_content(model="any", contents="Count.", config=as_json).parsed,
    ]

    assert answers == [Answer(count=3, note=None)] * 3
    for request in site.seen:
        properties = request.asked.options["response_format"]["json_schema"]["schema"]["properties"]
        assert properties["count"]["type"] == "integer"
        assert [each["type"] for each in properties["note"]["anyOf"]] == ["string", "null"]


def test_tokens_are_counted_without_a_model_call(site, claude, gemini):
    text = "word " * 400

    counts = {
        site.client.responses.input_tokens.count(model="any", input=text).input_tokens,
        claude.count_tokens(model="any", messages=[{"role": "user", "content": text}]).input_tokens,
        gemini.count_tokens(model="any", contents=text).total_tokens,
    }

    assert (counts, site.seen) == ({508}, [])


def test_a_hosted_tool_is_refused_by_name(site, claude, gemini):
    search = {"type": "web_search_20250305", "name": "web_search"}
    requests = [
        lambda: site.client.chat.completions.create(model="any", messages=HELLO, web_search_options={}),
        lambda: site.client.responses.create(model="any", input="Hi.", tools=[{"type": "web_search"}]),
        lambda: claude.create(model="any", max_tokens=9, messages=HELLO, tools=[search]),
        lambda: gemini.generate_content(model="any", contents="Hi.", config={"tools": [{"google_search": {}}]}),
    ]

    for request in requests:
        with pytest.raises(Exception, match=r"400.*[sS]earch.* is a tool that its provider hosts"):
            request()
    assert site.seen == []


def test_an_image_in_a_result_follows_all_the_results_and_an_error_says_so(site, claude):
    image = {"type": "image", "source": {"type": "url", "url": "http://127.0.0.1/a.png"}}
    calls = [{"type": "tool_use", "id": name, "name": "look", "input": {}} for name in "ab"]
    results = [
        {"type": "tool_result", "tool_use_id": "a", "content": [image]},
        {"type": "tool_result", "tool_use_id": "b", "content": "Too dark.", "is_error": True},
    ]

    claude.create(
        model="any",
        max_tokens=9,
        messages=[{"role": "assistant", "content": calls}, {"role": "user", "content": results}],
    )

    assert [(message["role"], message["content"]) for message in site.seen[0].asked.history[1:]] == [
        ("tool", ""),
        ("tool", "Error:\n\nToo dark."),
        ("user", [{"type": "image_url", "image_url": {"url": "http://127.0.0.1/a.png"}}]),
    ]


@pytest.mark.parametrize(
    ("path", "fields", "message"),
    [
        ("/v1/responses", {"input": "Hi.", "previous_response_id": "resp_1"}, "'resp_1' is not stored"),
        ("/v1/responses", {"input": "Hi.", "conversation": "conv_1"}, "conversation: this is stored with a provider"),
        ("/v1/responses", {"input": [{"type": "web_search_call"}]}, "'function_call_output'"),
        ("/v1/messages", {"messages": HELLO, "mcp_servers": [{}]}, "its provider hosts"),
        ("/v1/messages", {"messages": [{"content": "Hi."}]}, "messages[0].role: is required"),
        (GEMINI, {"contents": {"parts": {"fileData": {"fileUri": "gs://a/b"}}}}, "Send the content itself"),
        (GEMINI, {"contents": [{}], "generationConfig": {"candidateCount": 2}}, "should be 1"),
    ],
)
def test_what_cannot_be_honoured_is_explained(site, path, fields, message):
    response = httpx.post(site.server.origin + path, json=fields, headers=site.client.auth_headers)

    assert (response.status_code, site.seen) == (400, [])
    assert message in response.json()["error"]["message"]


WORDS = st.sampled_from(
    "input messages contents parts role user content text type tools name id function_call_output call_id output "  # noqa: SIM905
    "previous_response_id functionResponse functionDeclarations parameters properties tool_result system".split()
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=3),
)


@given(st.dictionaries(WORDS, ANYTHING, max_size=2), st.sampled_from(["/v1/responses", "/v1/messages", GEMINI]))
def test_any_request_is_answered_or_refused(changes, path):
    fields = {"input": "Hi.", "messages": HELLO, "contents": {"parts": {"text": "Hi."}}} | changes

    outcome = ModelApi().accept("POST", path, json.dumps(fields).encode())

    is_accepted = isinstance(outcome, AcceptedCall)
    assert (outcome.response(Reply("Hi.")) if is_accepted else outcome).status == (200 if is_accepted else 400)
