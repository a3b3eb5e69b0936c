"""Gemini's `generateContent` on the wire."""

import re
from collections import Counter, defaultdict
from typing import Annotated, Any, Literal, Self, TypeVar
from urllib.parse import unquote

import orjson
from pydantic import BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from adapters.external.protocols import translation
from adapters.external.protocols.protocol import EVENT_STREAM, MODEL_NAME, Body, ClientRequest, Vendor, WireProtocol
from adapters.external.protocols.translation import Fields, History, Part
from are_core.base.json_text import dump_json, json_text
from are_core.base.seeds import digest
from are_core.models.reply import Reply

_ROUTE = r"/models/([^?]+)(?::|%3A)"
_MODEL = {"name": f"models/{MODEL_NAME}", "supportedGenerationMethods": ["generateContent", "countTokens"]}
_STATUSES = {401: "UNAUTHENTICATED", 404: "NOT_FOUND"}
_STANDARD_BASE64 = str.maketrans("-_", "+/")

_Item = TypeVar("_Item")
_OneOrMany = Annotated[list[_Item], BeforeValidator(lambda given: [given] if isinstance(given, dict) else given or [])]


class _Fields(Fields):
    """Gemini takes each name in camel case or snake case, and its SDKs mix the two."""

    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


class _Media(_Fields):
    harmless = frozenset({"displayName", "display_name"})

    mime_type: str = ""
    data: str = ""
    file_uri: str = ""

    def part(self) -> Part:
        is_image = self.mime_type.startswith("image/")
        if self.file_uri and not (is_image and re.match(r"https?://(?!generativelanguage\.)", self.file_uri)):
            translation.refuse_stored("the file")
        url = self.file_uri or f"data:{self.mime_type};base64,{self.data.translate(_STANDARD_BASE64)}"
        return translation.image_part(url) if is_image else translation.file_part(url)


class _Call(_Fields):
    id: str | None = None
    name: str
    args: dict[str, Any] | None = None


class _Result(_Fields):
    id: str | None = None
    name: str
    response: dict[str, Any] = Field(default_factory=dict)
    parts: _OneOrMany["_Part"] = Field(default_factory=list)

    def for_chat(self) -> list[Part]:
        """A result must be an object here, so clients wrap text in one."""
        wrapped = self.response.get("output", self.response.get("result")) if len(self.response) == 1 else None
        text = wrapped if isinstance(wrapped, str) else json_text(self.response)
        return [translation.text_part(text), *filter(None, (each.content() for each in self.parts))]


class _Part(_Fields):
    # The gateway restores its own model's reasoning and signatures.
    harmless = frozenset({"thoughtSignature", "thought_signature"})

    text: str | None = None
    inline_data: _Media | None = None
    file_data: _Media | None = None
    function_call: _Call | None = None
    function_response: _Result | None = None

    def content(self) -> Part | None:
        if media := self.inline_data or self.file_data:
            return media.part()
        return None if self.text is None else translation.text_part(self.text)


class _Content(_Fields):
    role: str | None = None
    parts: _OneOrMany[_Part] = Field(default_factory=list)


class _Declaration(_Fields):
    # What a function returns is seen in its results.
    harmless = frozenset({"response", "responseJsonSchema", "response_json_schema"})

    name: str
    description: str | None = None
    parameters: dict[str, Any] | None = None
    parameters_json_schema: dict[str, Any] | None = None

    def for_chat(self) -> dict[str, Any]:
        schema = self.parameters_json_schema or _json_schema(self.parameters)
        return translation.function_tool(self.name, self.description, schema, strict=False)


class _Tool(_Fields):
    function_declarations: _OneOrMany[_Declaration] = Field(default_factory=list)

    @model_validator(mode="after")
    def _only_functions(self) -> Self:
        for name, value in (self.model_extra or {}).items():
            if value is not None:
                translation.refuse_hosted_tool(name)
        return self


class _Calling(_Fields):
    mode: Annotated[
        Literal["MODE_UNSPECIFIED", "AUTO", "ANY", "NONE", "VALIDATED"], BeforeValidator(lambda mode: str(mode).upper())
    ] = "MODE_UNSPECIFIED"
    allowed_function_names: list[str] | None = None


class _ToolConfig(_Fields):
    function_calling_config: _Calling = _Calling()


class _Generation(_Fields):
    stop_sequences: list[str] | None = None
    response_mime_type: Literal["text/plain", "application/json"] | None = None
    response_schema: dict[str, Any] | None = None
    response_json_schema: dict[str, Any] | None = None
    response_modalities: list[Literal["TEXT"]] | None = None
    candidate_count: Literal[1] | None = None

    def response_format(self) -> dict[str, Any] | None:
        if schema := self.response_json_schema or _json_schema(self.response_schema):
            return translation.schema_format(schema)
        return {"type": "json_object"} if self.response_mime_type == "application/json" else None


class _Request(_Fields):
    harmless = frozenset({"model", "labels"})

    system_instruction: _Content | None = None
    contents: Annotated[_OneOrMany[_Content], Field(min_length=1)]
    tools: _OneOrMany[_Tool] = Field(default_factory=list)
    tool_config: _ToolConfig = _ToolConfig()
    generation_config: _Generation = _Generation()
    cached_content: str | None = None


class Gemini(WireProtocol):
    title = "Gemini"
    vendor = Vendor(
        "Gemini",
        url_variables=("GOOGLE_GEMINI_BASE_URL", "GEMINI_API_BASE"),
        base_path="",
        key_variables=("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        key_header="x-goog-api-key",
    )
    routes = "POST /v1beta/models/MODEL:generateContent"
    call_route = f"{_ROUTE}(?:generateContent|streamGenerateContent)"
    count_route = f"{_ROUTE}countTokens"
    count_field = "totalTokens"

    def __init__(self) -> None:
        self._given_ids: defaultdict[str, list[str]] = defaultdict(list)

    @classmethod
    def lookup(cls, path: str) -> Body | None:
        if path == "/v1beta/models":
            return Body(dump_json({"models": [_MODEL]}))
        return Body(dump_json(_MODEL)) if path.startswith("/v1beta/models/") else None

    @classmethod
    def error(cls, status: int, code: str, message: str) -> Body:
        error = {"code": status, "message": message, "status": _STATUSES.get(status, "INVALID_ARGUMENT")}
        return Body(dump_json({"error": error}))

    def read(self, path: str, fields: Any) -> ClientRequest:
        request = _Request.model_validate(
            fields.get("generateContentRequest", fields) if isinstance(fields, dict) else fields
        )
        if request.cached_content:
            translation.refuse_stored("cachedContent")
        calling, generation = request.tool_config.function_calling_config, request.generation_config
        allowed = calling.allowed_function_names
        declared = (each for tool in request.tools for each in tool.function_declarations)
        tools = [each.for_chat() for each in declared if not allowed or each.name in allowed]
        options = translation.chat_options(
            has_tools=bool(tools),
            tool_choice={"ANY": "required", "NONE": "none"}.get(calling.mode),
            stop=generation.stop_sequences or None,
            response_format=generation.response_format(),
        )
        named = re.search(_ROUTE, path)
        model = unquote(named[1]) if named else MODEL_NAME
        return ClientRequest(self._history(request).messages, tools, options, request.overruled(), model)

    def write(self, path: str, fields: Any, reply: Reply) -> Body:
        for call in reply.calls:
            self._given_ids[_signature(call.name, call.arguments)].append(call.id)
        response = dump_json(_response(reply))
        if "streamGenerateContent" not in path:
            return Body(response)
        return Body(b"data: %s\r\n\r\n" % response, EVENT_STREAM) if "alt=sse" in path else Body(b"[%s]" % response)

    def _history(self, request: _Request) -> History:
        history, repeats = History(), Counter[str]()
        unanswered: dict[str, str] = {}
        turns = [("system", request.system_instruction or _Content())]
        turns += [("assistant" if each.role == "model" else "user", each) for each in request.contents]
        for role, part in ((role, part) for role, content in turns for part in content.parts):
            if call := part.function_call:
                call_id = self._id_of(call, repeats)
                unanswered[call_id] = call.name
                history.add_call(call_id, call.name, json_text(call.args or {}))
            elif result := part.function_response:
                candidates = [each for each, name in unanswered.items() if name == result.name]
                if not candidates:
                    raise ValueError("contents: a functionResponse should follow a functionCall of the same name")
                call_id = result.id if result.id and result.id in candidates else candidates[0]
                del unanswered[call_id]
                history.add_result(call_id, result.for_chat())
            elif content := part.content():
                history.add_part(role, content)
        return history

    def _id_of(self, call: _Call, repeats: Counter[str]) -> str:
        """Some clients drop the ids, by which the gateway knows a call. The nth equal call gets the nth id back."""
        signature = _signature(call.name, call.args or {})
        number, given = repeats[signature], self._given_ids.get(signature, [])
        repeats[signature] += 1
        return call.id or (given[number] if number < len(given) else f"call_{signature[:16]}_{number}")


def _signature(name: str, arguments: dict[str, Any]) -> str:
    return digest(name, orjson.dumps(arguments, option=orjson.OPT_SORT_KEYS).decode())


def _json_schema(schema: Any) -> Any:
    """Translate Gemini's own kind of schema, which has types in upper case and `nullable`."""
    if not isinstance(schema, dict):
        return [_json_schema(each) for each in schema] if isinstance(schema, list) else schema
    result = {to_camel(key) if "_" in key else key: value for key, value in schema.items()}
    result |= {key: _json_schema(result[key]) for key in ("items", "anyOf", "additionalProperties") if key in result}
    if isinstance(properties := result.get("properties"), dict):
        result["properties"] = {name: _json_schema(each) for name, each in properties.items()}
    result.pop("propertyOrdering", None)
    is_nullable = result.pop("nullable", False)
    if isinstance(kind := result.get("type"), str):
        result["type"] = kind.lower()
    return {"anyOf": [result, {"type": "null"}]} if is_nullable else result


def _response(reply: Reply) -> dict[str, Any]:
    text = [{"text": reply.text}] if reply.text or not reply.calls else []
    calls = [{"functionCall": {"id": call.id, "name": call.name, "args": call.arguments}} for call in reply.calls]
    used = reply.usage
    return {
        "candidates": [{"index": 0, "content": {"role": "model", "parts": [*text, *calls]}, "finishReason": "STOP"}],
        "modelVersion": MODEL_NAME,
        "usageMetadata": {
            "promptTokenCount": used.input_tokens,
            "cachedContentTokenCount": used.cached_tokens,
            "candidatesTokenCount": used.output_tokens,
            "totalTokenCount": used.input_tokens + used.output_tokens,
        },
    }
