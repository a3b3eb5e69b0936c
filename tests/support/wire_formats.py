"""Stand-ins for hosted providers: each answers in its own format, and asserts the rules that its API states."""

import json
import re
from itertools import pairwise, takewhile

import httpx
from jsonschema import Draft202012Validator

from are_core.models.provider import ModelSpec

LOOPBACK = "http://127.0.0.1:9"
TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


class Hosted:
    """A side effect for respx that gives these messages or raw responses in order. `bodies` holds the requests.

    A team's requests arrive in any order. Its replies are therefore a dictionary, with a list for each agent under the
    names of the tools that the agent is offered.
    """

    def __init__(self, name, replies, **parameters):
        self.spec = ModelSpec(name=name, api_base=LOOPBACK, parameters=parameters)
        self.bodies = []
        lists = replies if isinstance(replies, dict) else {None: replies}
        self._replies = {tools: iter(each) for tools, each in lists.items()}

    def __call__(self, request):
        body = json.loads(request.content)
        self.bodies.append(body)
        remaining = self._replies.get(None) or self._replies.get(tuple(self.tool_names(body)), iter(()))
        if (reply := next(remaining, None)) is None:
            return httpx.Response(400, json={"error": {"message": "No reply is left for a request with these tools."}})
        if isinstance(reply, httpx.Response):
            return reply
        calls = [
            (each["id"], *map(each["function"].get, ("name", "arguments"))) for each in reply.get("tool_calls", ())
        ]
        return httpx.Response(200, json=self.answer(reply.get("content") or "", calls))


class OpenAI(Hosted):
    def answer(self, text, calls):
        listed = [
            {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
            for call_id, name, arguments in calls
        ]
        message = {"role": "assistant", "content": text or None, "tool_calls": listed or None, "refusal": None}
        return {
            **{"id": "reply", "object": "chat.completion", "created": 1, "model": "served"},
            "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}],
            "usage": {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15},
        }

    def turns(self, body):
        return body["messages"]

    def tool_names(self, body):
        return [tool["function"]["name"] for tool in body.get("tools", ())]

    def check_tools(self, body):
        assert len(body["tools"]) <= 128
        for function in (tool["function"] for tool in body["tools"]):
            assert TOOL_NAME.fullmatch(function["name"])
            assert len(function["description"]) <= 1024, function["name"]
            _check_json_schema(function["parameters"])

    def check(self, body):
        assert "tools" in body or "tool_choice" not in body
        assert len(body.get("stop", ())) <= 4
        assert "stop" not in body or not re.match(r"gpt-5|o3(?!-mini)|o4", body["model"])
        messages = body["messages"]
        assert all(each["role"] != "system" for each in messages[1:])
        assert messages[-1]["role"] in ("user", "tool")
        for position, message in enumerate(messages):
            assert message.keys() <= {"role", "content", "tool_calls", "tool_call_id", "name"}
            assert message.get("tool_calls") != []
            calls = message.get("tool_calls", ())
            assert calls or message["content"].strip()
            if message["role"] != "tool":
                results = takewhile(lambda each: each["role"] == "tool", messages[position + 1 :])
                assert [each["tool_call_id"] for each in results] == [call["id"] for call in calls]
            for call in calls:
                assert len(call["id"]) <= 40
                assert TOOL_NAME.fullmatch(call["function"]["name"])
                assert isinstance(json.loads(call["function"]["arguments"]), dict)
        # The chat templates of many open models refuse this.
        assert all(one["role"] != other["role"] or one["role"] == "tool" for one, other in pairwise(messages[1:]))


class OpenAIResponses(Hosted):
    """The API that litellm turns to for some of OpenAI's models."""

    def answer(self, text, calls):
        output = [{"type": "reasoning", "id": f"rs_{len(self.bodies)}", "summary": [], "encrypted_content": "sealed"}]
        if text or not calls:
            content = [{"type": "output_text", "text": text, "annotations": []}]
            output += [{"type": "message", "id": "msg", "role": "assistant", "status": "completed", "content": content}]
        output += [
            {"type": "function_call", "id": f"fc_{call_id}", "call_id": call_id, "name": name, "arguments": arguments}
            for call_id, name, arguments in calls
        ]
        return {
            **{"id": "reply", "object": "response", "created_at": 1, "model": "served", "status": "completed"},
            "output": output,
            "usage": {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15},
        }

    def turns(self, body):
        return body["input"]

    def tool_names(self, body):
        return [tool["name"] for tool in body.get("tools", ())]

    def check_tools(self, body):
        for tool in body["tools"]:
            assert TOOL_NAME.fullmatch(tool["name"])
            # Anything else has the server make every argument required.
            assert tool["strict"] is False
            _check_json_schema(tool["parameters"])

    def check(self, body):
        assert "tools" in body or "tool_choice" not in body
        assert "stop" not in body
        items = body["input"]
        unanswered = []
        for item, following in pairwise([*items, {}]):
            if item["type"] == "function_call":
                assert TOOL_NAME.fullmatch(item["name"])
                assert len(item["call_id"]) <= 64
                unanswered.append(item["call_id"])
            elif item["type"] == "function_call_output":
                unanswered.remove(item["call_id"])
            elif item["type"] == "reasoning":
                assert following.get("type") == "function_call" or following.get("role") == "assistant"
            else:
                assert item["role"] == "assistant" or not unanswered
        assert not unanswered
        reasoning = [item["id"] for item in items if item["type"] == "reasoning"]
        assert len(set(reasoning)) == len(reasoning)


class Anthropic(Hosted):
    def answer(self, text, calls):
        content = [{"type": "text", "text": text}] if text else []
        content += [
            {"type": "tool_use", "id": call_id, "name": name, "input": json.loads(arguments)}
            for call_id, name, arguments in calls
        ]
        return {
            **{"id": "reply", "type": "message", "role": "assistant", "model": "served", "content": content},
            "stop_reason": "tool_use" if calls else "end_turn",
            "usage": {"input_tokens": 10, "output_tokens": 5},
        }

    def turns(self, body):
        return body["messages"]

    def tool_names(self, body):
        return [tool["name"] for tool in body.get("tools", ())]

    def check_tools(self, body):
        for tool in body["tools"]:
            assert TOOL_NAME.fullmatch(tool["name"])
            assert all(re.fullmatch(r"[A-Za-z0-9_.-]{1,64}", name) for name in tool["input_schema"]["properties"])
            _check_json_schema(tool["input_schema"])

    def check(self, body):
        assert "tools" in body or "tool_choice" not in body
        assert body["max_tokens"] > body.get("thinking", {}).get("budget_tokens", 0)
        assert "thinking" not in body or body.get("tool_choice", {"type": "auto"})["type"] == "auto"
        assert all(stop.strip() for stop in body.get("stop_sequences", ()))
        assert json.dumps(body).count('"cache_control"') <= 4
        messages = body["messages"]
        assert [each["role"] for each in messages] == ["user", "assistant"] * (len(messages) // 2) + ["user"]
        used = []
        for content in (body["system"], *(each["content"] for each in messages)):
            assert content
            assert all(block["text"].strip() for block in content if block["type"] == "text")
            results = [block for block in content if block["type"] == "tool_result"]
            assert content[: len(results)] == results
            assert [block["tool_use_id"] for block in results] == [block["id"] for block in used]
            used = [block for block in content if block["type"] == "tool_use"]
            assert not used or "tools" in body
            assert all(TOOL_NAME.fullmatch(block["id"]) and TOOL_NAME.fullmatch(block["name"]) for block in used)


class Gemini(Hosted):
    SCHEMA_FIELDS = frozenset(
        {"type", "format", "title", "description", "nullable", "enum", "default", "example", "anyOf"}
        | {"items", "minItems", "maxItems", "minimum", "maximum", "minLength", "maxLength", "pattern"}
        | {"properties", "required", "minProperties", "maxProperties", "propertyOrdering"}
    )

    def answer(self, text, calls):
        parts = [{"text": text}] if text else []
        parts += [{"functionCall": {"name": name, "args": json.loads(arguments)}} for _id, name, arguments in calls]
        if calls:
            parts[-len(calls)]["thoughtSignature"] = "c2lnbmVk"
        return {
            "candidates": [
                {"content": {"role": "model"} | ({"parts": parts} if parts else {}), "finishReason": "STOP"}
            ],
            "usageMetadata": {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15},
        }

    def turns(self, body):
        return body["contents"]

    def tool_names(self, body):
        return [each["name"] for tool in body.get("tools", ()) for each in tool["function_declarations"]]

    def check_tools(self, body):
        [tool] = body["tools"]
        for function in tool["function_declarations"]:
            assert re.fullmatch(r"[A-Za-z_][A-Za-z0-9_.:-]{0,63}", function["name"])
            assert function["parameters"]["type"] == "object"
            for schema in _nested(function["parameters"]):
                assert schema.keys() <= self.SCHEMA_FIELDS, function
                assert "anyOf" in schema or isinstance(schema["type"], str), function
                assert schema.get("type") != "array" or schema["items"], function
                assert schema.get("properties") != {}, function
                assert all(isinstance(each, str) and each for each in schema.get("enum", ())), function
                assert set(schema.get("required", ())) <= schema.get("properties", {}).keys(), function

    def check(self, body):
        assert "tools" in body or "toolConfig" not in body
        assert len(body.get("generationConfig", {}).get("stop_sequences", ())) <= 5
        turns = body["contents"]
        assert turns[0]["role"] == turns[-1]["role"] == "user"
        assert not any(one["role"] == other["role"] == "model" for one, other in pairwise(turns))
        called = []
        for parts in (body["system_instruction"]["parts"], *(each["parts"] for each in turns)):
            assert parts
            assert all(part["text"] for part in parts if "text" in part)
            # The turn after calls holds their responses and nothing else.
            if called or any("function_response" in part for part in parts):
                assert [part.get("function_response", {}).get("name") for part in parts] == called
            calls = [part for part in parts if "function_call" in part]
            assert not calls or calls[0]["thoughtSignature"]
            called = [part["function_call"]["name"] for part in calls]


def _check_json_schema(parameters):
    Draft202012Validator.check_schema(parameters)
    assert parameters["type"] == "object"
    assert "properties" in parameters
    assert not parameters.keys() & {"anyOf", "oneOf", "allOf", "enum", "not"}
    assert all("items" in schema for schema in _nested(parameters) if schema.get("type") == "array")


def _nested(schema):
    yield schema
    for inner in (*schema.get("properties", {}).values(), *schema.get("anyOf", ()), schema.get("items")):
        if inner:
            yield from _nested(inner)
