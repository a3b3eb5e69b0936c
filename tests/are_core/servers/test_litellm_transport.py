"""What reaches other providers' wire formats through litellm."""

import json

import httpx
import pytest
import respx

from are_core.models.provider import ModelSpec
from are_core.servers.catalogue import listed_model
from tests.support.episodes import run
from tests.support.scenarios import SAY, expect, scenario, tom_writes

LOOPBACK = "http://127.0.0.1:9"
NOTIFIED = scenario(tom_writes(delay=0.5), expect("answer", SAY, "tom", content="Done."))


def bodies(route):
    return [json.loads(call.request.content) for call in route.calls]


def claude_reply(*content):
    usage = {"input_tokens": 10, "output_tokens": 5, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 90}
    reply = {"id": "reply", "type": "message", "role": "assistant", "model": "claude-sonnet-4-5", "usage": usage}
    return httpx.Response(200, json=reply | {"content": content, "stop_reason": "end_turn"})


@pytest.mark.parametrize("agent", ["react", "langgraph", "autogen"])
@respx.mock
def test_claude_gets_cache_markers_and_its_thinking_back(monkeypatch, agent):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "test-key")
    thinking = {"type": "thinking", "thinking": "Look first.", "signature": "signed"}
    use = {"type": "tool_use", "id": "toolu_1", "name": "Shopping__list_cart", "input": {}}
    route = respx.post(url__startswith=LOOPBACK)
    route.side_effect = [claude_reply(thinking, use), claude_reply({"type": "text", "text": "Done."})]
    model = ModelSpec(name="anthropic/claude-sonnet-4-5", api_base=LOOPBACK, parameters={"reasoning_effort": "low"})

    trace = run(NOTIFIED, model, agent)

    assert trace.status == "passed", trace.stop_detail
    second = bodies(route)[1]
    assert [message["role"] for message in second["messages"]] == ["user", "assistant", "user"]
    assert second["messages"][1]["content"][0] == thinking
    assert [block["type"] for block in second["messages"][2]["content"]] == ["tool_result", "text"]
    assert "cache_control" in second["system"][-1]
    assert "cache_control" in second["messages"][-1]["content"][-1]
    assert json.dumps(second).count("cache_control") == 2
    usage = trace.model_calls[0].usage
    assert (usage.input_tokens, usage.cached_tokens, usage.cache_write_tokens) == (1000, 900, 90)
    assert usage.cost_usd > 0


@respx.mock
def test_claudes_retry_after_is_honoured(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "test-key")
    pauses = []
    monkeypatch.setattr("are_core.servers.retries.time.sleep", pauses.append)
    limited = httpx.Response(429, json={"error": {"type": "rate_limit_error"}}, headers={"retry-after": "12"})
    respx.post(url__startswith=LOOPBACK).side_effect = [limited, claude_reply({"type": "text", "text": "Done."})]

    trace = run(NOTIFIED, ModelSpec(name="anthropic/claude-sonnet-4-5", api_base=LOOPBACK))

    assert trace.status == "passed"
    assert 12 in pauses


@pytest.mark.parametrize("agent", ["react", "langgraph", "autogen"])
@respx.mock
def test_gemini_gets_its_thought_signature_back(monkeypatch, agent):
    monkeypatch.setenv("GEMINI_API_KEY", "test-key")

    def reply(part):
        usage = {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15}
        candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
        return httpx.Response(200, json={"candidates": [candidate], "usageMetadata": usage})

    use = {"functionCall": {"name": "Shopping__list_cart", "args": {}}, "thoughtSignature": "c2lnbmVk"}
    route = respx.post(url__startswith=LOOPBACK)
    route.side_effect = [reply(use), reply({"text": "Done."})]

    trace = run(NOTIFIED, ModelSpec(name="gemini/gemini-2.5-flash", api_base=LOOPBACK), agent)

    assert trace.status == "passed", trace.stop_detail
    assert bodies(route)[1]["contents"][1]["parts"][0]["thoughtSignature"] == "c2lnbmVk"
    assert trace.toolsets == run(NOTIFIED, "idle").toolsets


@respx.mock
def test_ollama_gets_its_chat_endpoint_and_a_context_size():
    reply = {"model": "qwen3", "message": {"role": "assistant", "content": "Done."}, "done": True}
    route = respx.post(f"{LOOPBACK}/api/chat").respond(json=reply)
    respx.post(url__startswith=LOOPBACK).respond(json={})

    trace = run(NOTIFIED, ModelSpec(name="ollama/qwen3", api_base=LOOPBACK), apps=["Chats"])

    assert trace.status == "passed", trace.stop_detail
    assert (bodies(route)[0]["options"]["num_ctx"], bool(bodies(route)[0]["tools"])) == (65_536, True)


@respx.mock
def test_bedrock_gets_the_models_output_limit(monkeypatch):
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "test-key")
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "test-key")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    name = "bedrock/us.anthropic.claude-haiku-4-5-20251001-v1:0"
    reply = {"output": {"message": {"role": "assistant", "content": [{"text": "Done."}]}}, "stopReason": "end_turn"}
    usage = {"inputTokens": 10, "outputTokens": 5, "totalTokens": 15}
    route = respx.post(url__startswith=LOOPBACK).respond(json=reply | {"usage": usage})

    trace = run(NOTIFIED, ModelSpec(name=name, api_base=LOOPBACK, parameters={"aws_region_name": "us-east-1"}))

    assert trace.status == "passed", trace.stop_detail
    assert bodies(route)[0]["inferenceConfig"]["maxTokens"] == listed_model(name)["max_output_tokens"] > 4096
