"""Anthropic's Messages API on the wire, with the threads that a request may continue."""

import uuid
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from adapters.external.protocols import translation
from adapters.external.protocols.protocol import MODEL_NAME, Body, ClientRequest, Vendor, WireProtocol, named_events
from adapters.external.protocols.stored_items import StoredItems
from adapters.external.protocols.translation import Fields, History, Part
from are_core.base.json_text import dump_json, json_text
from are_core.models.reply import Reply

_ERROR_TYPES = {401: "authentication_error", 404: "not_found_error", 413: "request_too_large"}


class _Block(Fields):
    # The gateway sets cache markers itself, for any model that needs them.
    harmless = frozenset({"cache_control", "caller", "parsed_output"})


class _Text(_Block):
    type: Literal["text"]
    text: str

    def part(self) -> Part:
        return translation.text_part(self.text)


class _Source(Fields):
    type: Literal["base64", "url", "text", "file"]
    media_type: str = ""
    data: str = ""
    url: str = ""


class _Attachment(_Block):
    type: Literal["image", "document"]
    source: _Source

    def part(self) -> Part:
        source = self.source
        if source.type == "text":
            return translation.text_part(source.data)
        if source.type == "file" or (source.type, self.type) == ("url", "document"):
            translation.refuse_stored(f"the {self.type}")
        url = source.url or f"data:{source.media_type};base64,{source.data}"
        return translation.image_part(url) if self.type == "image" else translation.file_part(url)


class _Call(_Block):
    type: Literal["tool_use"]
    id: str
    name: str
    input: dict[str, Any]


class _Result(_Block):
    type: Literal["tool_result"]
    tool_use_id: str
    content: Annotated[
        list[Annotated[_Text | _Attachment, Field(discriminator="type")]] | None, translation.text_as("text")
    ] = None
    is_error: bool | None = None

    def parts(self) -> list[Part]:
        """Chat has no flag for an error, so the text must say it."""
        parts = [each.part() for each in self.content or ()]
        says_so = bool(parts) and parts[0].get("text", "").startswith("Error")
        return [translation.text_part("Error:"), *parts] if self.is_error and not says_so else parts


class _Thinking(_Block):
    """This is another model's, and is reported as overruled. The gateway restores its own model's reasoning."""

    type: Literal["thinking", "redacted_thinking"]


class _Message(Fields):
    role: Literal["system", "user", "assistant"]
    content: Annotated[
        list[Annotated[_Text | _Attachment | _Call | _Result | _Thinking, Field(discriminator="type")]],
        translation.text_as("text"),
    ]

    def add_to(self, history: History) -> None:
        for block in self.content:
            if isinstance(block, _Call):
                history.add_call(block.id, block.name, json_text(block.input))
            elif isinstance(block, _Result):
                history.add_result(block.tool_use_id, block.parts())
            elif not isinstance(block, _Thinking):
                history.add_part(self.role, block.part())


class _Tool(Fields):
    harmless = frozenset({"type", "cache_control", "eager_input_streaming"})

    name: str
    description: str | None = None
    input_schema: dict[str, Any]
    strict: bool | None = None


def _only_functions(tool: Any) -> Any:
    if isinstance(tool, dict) and tool.get("type") not in (None, "custom"):
        translation.refuse_hosted_tool(tool["type"])
    return tool


class _ToolChoice(Fields):
    type: Literal["auto", "any", "tool", "none"]
    name: str = ""
    disable_parallel_tool_use: bool | None = None

    def for_chat(self) -> Any:
        return {"any": "required", "tool": translation.named_choice(self.name)}.get(self.type, self.type)


class _Format(Fields):
    type: Literal["json_schema"]
    json_schema: dict[str, Any] = Field(alias="schema")


class _OutputConfig(Fields):
    format: _Format | None = None


class _Thread(Fields):
    type: Literal["create", "continue"]
    previous_message_id: str | None = None


class _Request(Fields):
    harmless = frozenset({"metadata", "cache_control"})

    model: str = MODEL_NAME
    system: Annotated[list[_Text] | None, translation.text_as("text")] = None
    messages: list[_Message] = Field(min_length=1)
    tools: list[Annotated[_Tool, BeforeValidator(_only_functions)]] | None = None
    tool_choice: _ToolChoice | None = None
    stop_sequences: list[str] | None = None
    output_config: _OutputConfig | None = None
    output_format: _Format | None = None
    stream: bool | None = None
    thread: _Thread | None = None
    mcp_servers: None = None

    @field_validator("mcp_servers", mode="before")
    @classmethod
    def _no_hosted_servers(cls, servers: Any) -> None:
        if servers:
            translation.refuse_hosted_tool("mcp_servers")


class AnthropicMessages(WireProtocol):
    title = "Anthropic Messages"
    vendor = Vendor(
        "Anthropic",
        url_variables=("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE"),
        base_path="",
        key_variables=("ANTHROPIC_API_KEY",),
        key_header="x-api-key",
        other_key_variables=("ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"),
        upload_switches=("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",),
    )
    routes = "POST /v1/messages"
    call_route = "/v1/messages"
    count_route = "/v1/messages/count_tokens"
    telltale = b'"model"'

    def __init__(self) -> None:
        self._threads = StoredItems()

    @classmethod
    def error(cls, status: int, code: str, message: str) -> Body:
        error = {"type": _ERROR_TYPES.get(status, "invalid_request_error"), "message": message}
        return Body(dump_json({"type": "error", "error": error}))

    def read(self, path: str, fields: Any) -> ClientRequest:
        request, history = _Request.model_validate(self._whole(fields)), History()
        for block in request.system or ():
            history.add_part("system", block.part())
        for message in request.messages:
            message.add_to(history)
        tools = [
            translation.function_tool(each.name, each.description, each.input_schema, each.strict)
            for each in request.tools or ()
        ]
        choice = request.tool_choice
        output = (request.output_config and request.output_config.format) or request.output_format
        options = translation.chat_options(
            has_tools=bool(tools),
            tool_choice=choice.for_chat() if choice else None,
            parallel_tool_calls=False if choice and choice.disable_parallel_tool_use else None,
            stop=request.stop_sequences or None,
            response_format=translation.schema_format(output.json_schema) if output else None,
        )
        return ClientRequest(history.messages, tools, options, request.overruled(), request.model)

    def write(self, path: str, fields: Any, reply: Reply) -> Body:
        message = _message(reply)
        if fields.get("thread"):
            whole = self._whole(fields)
            lasting = {name: whole[name] for name in ("system", "tools") if name in whole}
            answer = {"role": "assistant", "content": message["content"]}
            self._threads.keep(message["id"], [lasting, *whole["messages"], answer])
        return named_events(_events(message)) if fields.get("stream") else Body(dump_json(message))

    def _whole(self, fields: Any) -> Any:
        """Complete a request that continues a thread, and so has only the new messages."""
        match fields:
            case {"thread": {"type": "continue"} as thread, "messages": list(new)}:
                lasting, *earlier = self._threads.recall(
                    thread.get("previous_message_id"), "thread.previous_message_id"
                )
                return lasting | fields | {"messages": [*earlier, *new]}
        return fields


def _message(reply: Reply) -> dict[str, Any]:
    text = [{"type": "text", "text": reply.text}] if reply.text or not reply.calls else []
    calls = [{"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments} for call in reply.calls]
    used = reply.usage
    return {
        "id": f"msg_{uuid.uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": MODEL_NAME,
        "content": [*text, *calls],
        "stop_reason": "tool_use" if calls else "end_turn",
        "stop_sequence": None,
        "usage": {
            # In this protocol, cached tokens are not part of the input's count.
            "input_tokens": max(used.input_tokens - used.cached_tokens - used.cache_write_tokens, 0),
            "cache_read_input_tokens": used.cached_tokens,
            "cache_creation_input_tokens": used.cache_write_tokens,
            "output_tokens": used.output_tokens,
        },
    }


def _events(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    usage = message["usage"]
    begun: dict[str, Any] = message | {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 0}}
    yield {"type": "message_start", "message": begun}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            empty = block | {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json_text(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": usage}
    yield {"type": "message_stop"}
