"""What the protocols share in turning a request into the gateway's chat format."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NoReturn

from pydantic import BaseModel, BeforeValidator, ConfigDict

from are_core.errors import shorten
from are_core.models.provider import Message

Part = dict[str, Any]


class Fields(BaseModel):
    """An object in a request. Only the fields that it declares can reach the model.

    Attributes:
        harmless: Further fields, which change nothing that the model reads or writes.
    """

    model_config = ConfigDict(extra="allow")
    harmless: ClassVar[frozenset[str]] = frozenset()

    def overruled(self) -> list[str]:
        """Name all that is asked for, here or further in, and that the agent does not get."""
        return list(dict.fromkeys(self._undeclared()))

    def _undeclared(self) -> Iterator[str]:
        for name, value in self:
            if name in type(self).model_fields:
                inner = (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, Fields))
                yield from (f"{name}.{found}" for each in inner for found in each._undeclared())
            elif name not in self.harmless and value is not False and value not in (None, [], {}):
                yield name


def text_as(part_type: str) -> BeforeValidator:
    """Read plain text as a list of one part."""
    return BeforeValidator(lambda given: [{"type": part_type, "text": given}] if isinstance(given, str) else given)


def refuse_hosted_tool(name: object) -> NoReturn:
    raise ValueError(
        f"{shorten(str(name), 60)!r} is a tool that its provider hosts or defines, which the run's model cannot use. "
        "Remove it, or offer a function tool in its place"
    )


def refuse_stored(what: str) -> NoReturn:
    raise ValueError(f"{what} is stored with a provider, where the run's model cannot read it. Send the content itself")


def text_part(text: str) -> Part:
    return {"type": "text", "text": text}


def image_part(url: str, detail: str | None = None) -> Part:
    return {"type": "image_url", "image_url": {"url": url} | ({"detail": detail} if detail else {})}


def file_part(data_url: str, name: str | None = None) -> Part:
    return {"type": "file", "file": {"file_data": data_url, "filename": name or "file"}}


def function_tool(name: str, description: str | None, parameters: dict[str, Any] | None, strict: bool | None) -> Part:
    schema = parameters or {"type": "object", "properties": {}}
    function = {"name": name, "description": description or "", "parameters": schema}
    return {"type": "function", "function": function | ({"strict": True} if strict else {})}


def named_choice(name: str) -> dict[str, Any]:
    """Return the `tool_choice` that forces a call of one tool."""
    return {"type": "function", "function": {"name": name}}


def schema_format(schema: dict[str, Any], name: str = "response", **further: Any) -> dict[str, Any]:
    """Return the `response_format` for structured output."""
    return {"type": "json_schema", "json_schema": {"name": name, "schema": schema} | _without_none(further)}


def chat_options(
    *, has_tools: bool, tool_choice: Any, parallel_tool_calls: bool | None = None, **others: Any
) -> dict[str, Any]:
    """Return the options that are set. Chat servers refuse those about tools in a request that has none."""
    about_tools = {"tool_choice": tool_choice, "parallel_tool_calls": parallel_tool_calls} if has_tools else {}
    return _without_none(about_tools | others)


def _without_none(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


class History:
    """Builds chat messages, written as the stock agents write them, which every provider takes."""

    def __init__(self) -> None:
        self.messages: list[Message] = []

    def add_part(self, role: str, part: Part) -> None:
        """Add text, an image or a file, to the last message if that has the same role."""
        message = self._last_of(role)
        content = message["content"]
        if part["type"] == "text" and not isinstance(content, list):
            message["content"] = "\n\n".join(filter(None, [content, part["text"]]))
        else:
            earlier = content if isinstance(content, list) else [text_part(content)] if content else []
            message["content"] = [*earlier, part]

    def add_call(self, call_id: str, name: str, arguments: str) -> None:
        message = self._last_of("assistant")
        call = {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}
        message |= {"content": message["content"] or None, "tool_calls": [*message.get("tool_calls", ()), call]}

    def add_result(self, call_id: str, parts: Sequence[Part]) -> None:
        """Add a call's result. It can hold only text, so its images follow all the results, as the user's."""
        position = len(self.messages)
        while position and self.messages[position - 1]["role"] == "user":
            position -= 1
        text = "\n\n".join(part["text"] for part in parts if part["type"] == "text")
        self.messages.insert(position, {"role": "tool", "tool_call_id": call_id, "content": text})
        for part in parts:
            if part["type"] != "text":
                self.add_part("user", part)

    def _last_of(self, role: str) -> Message:
        if not self.messages or self.messages[-1]["role"] != role:
            self.messages.append({"role": role, "content": ""})
        return self.messages[-1]
