"""OpenAI's chat completions on the wire: reading a request, and writing a reply whole or as a stream."""

import time
import uuid
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from adapters.external.protocols.openai_style import HARMLESS_FIELDS, OnlyFunctions, OpenAIStyle
from adapters.external.protocols.protocol import EVENT_STREAM, MODEL_NAME, Body, ClientRequest
from adapters.external.protocols.translation import Fields, refuse_hosted_tool
from are_core.base.json_text import dump_json
from are_core.episode.model_choice import SHAPES_THE_REPLY
from are_core.models.provider import Message
from are_core.models.reply import Reply


class _Function(BaseModel):
    name: str
    arguments: str = "{}"


class _Call(BaseModel):
    id: str
    type: Literal["function"] = "function"
    function: _Function


class _Message(BaseModel):
    role: Literal["system", "developer", "user", "assistant", "tool"]
    content: str | list[dict[str, Any]] | None = None
    name: str | None = None
    tool_calls: list[_Call] | None = None
    tool_call_id: str | None = None

    def plain(self) -> Message:
        """Write it as the stock agents do, which every provider takes."""
        content = self.content
        if isinstance(content, list) and all(isinstance(part.get("text"), str) for part in content):
            content = "\n\n".join(part["text"] for part in content)
        role = "system" if self.role == "developer" else self.role
        rest = self.model_dump(exclude={"role", "content"})
        return {"role": role, "content": content if self.tool_calls else content or ""} | {
            key: value for key, value in rest.items() if value
        }


class _ToolFunction(BaseModel):
    model_config = ConfigDict(extra="allow")

    name: str


class _Tool(BaseModel):
    type: Literal["function"]
    function: _ToolFunction


class _StreamOptions(BaseModel):
    include_usage: bool | None = None


class _Delivery(Fields):
    stream: bool | None = None
    stream_options: _StreamOptions | None = None


class _ChatRequest(_Delivery):
    """A request. Only the fields named here can reach the model; the run chooses the model and its sampling."""

    harmless = HARMLESS_FIELDS

    model: str = MODEL_NAME
    messages: list[_Message] = Field(min_length=1)
    tools: list[Annotated[_Tool, OnlyFunctions]] | None = None
    stop: str | list[str] | None = None
    tool_choice: Literal["auto", "none", "required"] | _Tool | None = None
    parallel_tool_calls: bool | None = None
    response_format: dict[str, Any] | None = None
    n: Literal[1] | None = None
    functions: None = None
    web_search_options: None = None

    @field_validator("web_search_options", mode="before")
    @classmethod
    def _no_hosted_search(cls, options: Any) -> None:
        if options is not None:
            refuse_hosted_tool("web_search")

    @property
    def options(self) -> dict[str, Any]:
        """What the agent needs in order to read the reply."""
        options = self.model_dump(include=set(SHAPES_THE_REPLY), exclude_none=True)
        return options | ({"stop": [self.stop]} if isinstance(self.stop, str) else {})


class ChatCompletions(OpenAIStyle):
    title = "OpenAI Chat Completions"
    routes = "POST /v1/chat/completions"
    call_route = "/chat/completions"

    def read(self, path: str, fields: Any) -> ClientRequest:
        chat = _ChatRequest.model_validate(fields)
        history, tools = [each.plain() for each in chat.messages], [each.model_dump() for each in chat.tools or ()]
        return ClientRequest(history, tools, chat.options, chat.overruled(), chat.model)

    def write(self, path: str, fields: Any, reply: Reply) -> Body:
        delivery = _Delivery.model_validate(fields)
        if delivery.stream:
            return Body(b"".join(_streamed_reply(reply, delivery)), EVENT_STREAM)
        return Body(_whole_reply(reply))


def _whole_reply(reply: Reply) -> bytes:
    """Write a `chat.completion`."""
    choice = {"index": 0, "message": reply.as_message(), "finish_reason": _finish_reason(reply)}
    return dump_json(_heading("chat.completion") | {"choices": [choice], "usage": _usage(reply)})


def _streamed_reply(reply: Reply, request: _Delivery) -> Iterator[bytes]:
    heading, delta = _heading("chat.completion.chunk"), reply.as_message()
    if reply.calls:
        delta["tool_calls"] = [{"index": index} | call for index, call in enumerate(delta["tool_calls"])]
    chunks: list[dict[str, Any]] = [
        {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": _finish_reason(reply)}]},
    ]
    if request.stream_options and request.stream_options.include_usage:
        chunks.append({"choices": [], "usage": _usage(reply)})
    for chunk in chunks:
        yield b"data: " + dump_json(heading | chunk) + b"\n\n"
    yield b"data: [DONE]\n\n"


def _heading(kind: str) -> dict[str, Any]:
    return {"id": f"chatcmpl-{uuid.uuid4().hex}", "object": kind, "created": int(time.time()), "model": MODEL_NAME}


def _finish_reason(reply: Reply) -> str:
    return "tool_calls" if reply.calls else "stop"


def _usage(reply: Reply) -> dict[str, int]:
    read, written = reply.usage.input_tokens, reply.usage.output_tokens
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
