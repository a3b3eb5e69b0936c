"""OpenAI's Responses API on the wire, with the earlier responses that a request may refer to."""

import time
import uuid
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from adapters.external.protocols import translation
from adapters.external.protocols.openai_style import HARMLESS_FIELDS, OnlyFunctions, OpenAIStyle
from adapters.external.protocols.protocol import MODEL_NAME, Body, ClientRequest, named_events
from adapters.external.protocols.stored_items import StoredItems
from adapters.external.protocols.translation import Fields, History, Part
from are_core.base.json_text import dump_json, json_text
from are_core.models.reply import Reply

_NOTHING_YET: dict[str, dict[str, Any]] = {"message": {"content": []}, "function_call": {"arguments": ""}}


class _Text(Fields):
    harmless = frozenset({"annotations", "logprobs", "parsed"})

    type: Literal["input_text", "output_text"]
    text: str

    def part(self) -> Part:
        return translation.text_part(self.text)


class _Image(Fields):
    type: Literal["input_image"]
    image_url: str | None = None
    detail: str | None = None

    def part(self) -> Part:
        return translation.image_part(self.image_url or translation.refuse_stored("the image"), self.detail)


class _File(Fields):
    type: Literal["input_file"]
    file_data: str | None = None
    filename: str | None = None

    def part(self) -> Part:
        return translation.file_part(self.file_data or translation.refuse_stored("the file"), self.filename)


_Content = Annotated[
    list[Annotated[_Text | _Image | _File, Field(discriminator="type")]], translation.text_as("input_text")
]


class _Item(Fields):
    harmless = frozenset({"id", "status", "phase", "parsed_arguments"})


class _Message(_Item):
    type: Literal["message"]
    role: Literal["system", "developer", "user", "assistant"]
    content: _Content

    def add_to(self, history: History) -> None:
        for each in self.content:
            history.add_part("system" if self.role == "developer" else self.role, each.part())


class _Call(_Item):
    type: Literal["function_call"]
    call_id: str
    name: str
    arguments: str = "{}"

    def add_to(self, history: History) -> None:
        history.add_call(self.call_id, self.name, self.arguments)


class _Result(_Item):
    type: Literal["function_call_output"]
    call_id: str
    output: _Content

    def add_to(self, history: History) -> None:
        history.add_result(self.call_id, [each.part() for each in self.output])


class _Reasoning(_Item):
    type: Literal["reasoning"]

    def add_to(self, history: History) -> None:
        """This is another model's, and is reported as overruled. The gateway restores its own model's reasoning."""


class _Tool(Fields):
    type: str
    name: str
    description: str | None = None
    parameters: dict[str, Any] | None = None
    strict: bool | None = None


_FunctionTool = Annotated[_Tool, OnlyFunctions]


class _Format(Fields):
    type: Literal["text", "json_object", "json_schema"]
    name: str = "response"
    description: str | None = None
    json_schema: dict[str, Any] = Field(default_factory=dict, alias="schema")
    strict: bool | None = None

    def for_chat(self) -> dict[str, Any] | None:
        if self.type != "json_schema":
            return None if self.type == "text" else {"type": self.type}
        return translation.schema_format(self.json_schema, self.name, description=self.description, strict=self.strict)


class _TextSettings(Fields):
    format: _Format | None = None


class _Request(Fields):
    harmless = HARMLESS_FIELDS

    model: str = MODEL_NAME
    instructions: str | None = None
    input: list[Annotated[_Message | _Call | _Result | _Reasoning, Field(discriminator="type")]] = Field(min_length=1)
    previous_response_id: str | None = None
    tools: list[_FunctionTool] | None = None
    tool_choice: Literal["auto", "none", "required"] | _FunctionTool | None = None
    parallel_tool_calls: bool | None = None
    text: _TextSettings | None = None
    stream: bool | None = None
    include: list[str] | None = None
    conversation: None = None
    prompt: None = None

    @field_validator("conversation", "prompt", mode="before")
    @classmethod
    def _not_stored(cls, given: Any) -> None:
        if given is not None:
            translation.refuse_stored("this")


class Responses(OpenAIStyle):
    title = "OpenAI Responses"
    routes = "POST /v1/responses"
    call_route = "/responses"
    count_route = "/responses/input_tokens"
    telltale = b'"model"'

    def __init__(self) -> None:
        self._stored = StoredItems()

    def read(self, path: str, fields: Any) -> ClientRequest:
        request = _Request.model_validate(
            fields | {"input": self._items(fields)} if isinstance(fields, dict) else fields
        )
        history = History()
        if request.instructions:
            history.add_part("system", translation.text_part(request.instructions))
        for item in request.input:
            item.add_to(history)
        tools = [
            translation.function_tool(each.name, each.description, each.parameters, each.strict)
            for each in request.tools or ()
        ]
        choice = request.tool_choice
        options = translation.chat_options(
            has_tools=bool(tools),
            tool_choice=translation.named_choice(choice.name) if isinstance(choice, _Tool) else choice,
            parallel_tool_calls=request.parallel_tool_calls,
            response_format=request.text.format.for_chat() if request.text and request.text.format else None,
        )
        # Clients ask for the reasoning only in order to send it back, which the gateway does for them.
        included = [name for name in request.include or () if name != "reasoning.encrypted_content"]
        return ClientRequest(history.messages, tools, options, request.overruled() + included, request.model)

    def write(self, path: str, fields: Any, reply: Reply) -> Body:
        response = _response(fields, reply)
        if fields.get("store") is not False:
            self._stored.keep(response["id"], [*self._items(fields), *response["output"]])
            for item in response["output"]:
                self._stored.keep(item["id"], [item])
        if not fields.get("stream"):
            return Body(dump_json(response))
        return named_events(event | {"sequence_number": number} for number, event in enumerate(_events(response)))

    def _items(self, fields: dict[str, Any]) -> list[Any]:
        """Return the whole conversation: what the request refers to, and then its own input."""
        previous, given = fields.get("previous_response_id"), fields.get("input") or []
        earlier = self._stored.recall(previous, "previous_response_id") if previous else []
        own = given if isinstance(given, list) else [{"role": "user", "content": given}]
        return [*earlier, *map(self._whole, own)]

    def _whole(self, item: Any) -> Any:
        if not isinstance(item, dict):
            return item
        kind = item.get("type") or ("item_reference" if "id" in item and "role" not in item else "message")
        return self._stored.recall(item.get("id"), "input")[0] if kind == "item_reference" else item | {"type": kind}


def _new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex}"


def _response(fields: dict[str, Any], reply: Reply) -> dict[str, Any]:
    output: list[dict[str, Any]] = [
        {"type": "function_call", "id": _new_id("fc"), "call_id": call.id, "name": call.name}
        | {"arguments": json_text(call.arguments), "status": "completed"}
        for call in reply.calls
    ]
    if reply.text or not output:
        content = [{"type": "output_text", "text": reply.text, "annotations": [], "logprobs": []}]
        message = {"type": "message", "id": _new_id("msg"), "role": "assistant", "status": "completed"}
        output.insert(0, message | {"content": content})
    used = reply.usage
    return {
        "id": _new_id("resp"),
        "object": "response",
        "created_at": int(time.time()),
        "status": "completed",
        "model": MODEL_NAME,
        "output": output,
        "error": None,
        "incomplete_details": None,
        "previous_response_id": fields.get("previous_response_id"),
        "tools": [],
        "tool_choice": fields.get("tool_choice") or "auto",
        "parallel_tool_calls": fields.get("parallel_tool_calls") is not False,
        "usage": {
            "input_tokens": used.input_tokens,
            "input_tokens_details": {
                "cached_tokens": used.cached_tokens,
                "cache_write_tokens": used.cache_write_tokens,
            },
            "output_tokens": used.output_tokens,
            "output_tokens_details": {"reasoning_tokens": used.reasoning_tokens},
            "total_tokens": used.input_tokens + used.output_tokens,
        },
    }


def _events(response: dict[str, Any]) -> Iterator[dict[str, Any]]:
    begun: dict[str, Any] = response | {"status": "in_progress", "output": [], "usage": None}
    yield {"type": "response.created", "response": begun}
    yield {"type": "response.in_progress", "response": begun}
    for index, item in enumerate(response["output"]):
        is_text, place = item["type"] == "message", {"output_index": index, "item_id": item["id"]}
        empty = item | {"status": "in_progress"} | _NOTHING_YET[item["type"]]
        yield {"type": "response.output_item.added", "output_index": index, "item": empty}
        if is_text:
            (part,), place = item["content"], place | {"content_index": 0}
            yield {"type": "response.content_part.added", "part": part | {"text": ""}, **place}
            yield {"type": "response.output_text.delta", "delta": part["text"], "logprobs": [], **place}
            yield {"type": "response.output_text.done", "text": part["text"], "logprobs": [], **place}
            yield {"type": "response.content_part.done", "part": part, **place}
        else:
            whole = {"name": item["name"], "arguments": item["arguments"]}
            yield {"type": "response.function_call_arguments.delta", "delta": item["arguments"], **place}
            yield {"type": "response.function_call_arguments.done", **whole, **place}
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": "response.completed", "response": response}
