"""The two gateways as smolagents' own types: a tool and a model."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import smolagents
from smolagents.models import (
    ChatMessageStreamDelta,
    ChatMessageToolCall,
    ChatMessageToolCallFunction,
    ChatMessageToolCallStreamDelta,
)
from smolagents.monitoring import TokenUsage

from adapters.smolagents.internals import print_for_model, request_fields
from adapters.wording import parameter_terms
from are_core.base.json_text import json_text
from are_core.episode.gateway import Gateway
from are_core.episode.members import active_members
from are_core.episode.toolbox import Tool, Toolbox
from are_core.errors import EpisodeOver
from are_core.models.provider import Message
from are_core.models.reply import parse_arguments


def call_from_reply(toolbox: Toolbox, name: str, arguments: Any) -> str:
    """Run a call that a `ToolCallingAgent` has read, whatever its arguments are."""
    raw = arguments if isinstance(arguments, str) else json_text(arguments)
    return toolbox.call(str(name), parse_arguments(raw)).text_with_news


def call_from_code(
    toolbox: Toolbox, executor: smolagents.LocalPythonExecutor, name: str, arguments: dict[str, Any]
) -> Any:
    """Run a call that generated code makes."""
    if toolbox.is_closed:
        raise EpisodeOver
    result = toolbox.call(name, arguments)
    # Code often discards a result, and no other arm can overlook an error or a notification.
    if result.failed:
        print_for_model(executor, f"{name}: {result.text}")
    if result.news:
        print_for_model(executor, result.news)
    return result.value


class WorldTool(smolagents.Tool):
    """A tool of the episode.

    Args:
        spell_out_terms: Whether to repeat defaults and item types in words, since `CodeAgent` shows no schema.
    """

    skip_forward_signature_validation = True
    output_type = "any"

    def __init__(
        self, tool: Tool, call: Callable[[str, dict[str, Any]], Any], *, spell_out_terms: bool = False
    ) -> None:
        self.source = tool
        self.name = tool.name
        self.description = tool.description
        self.inputs = {}
        for name, schema in tool.parameters["properties"].items():
            terms = f" ({parameter_terms(tool, name)})" if spell_out_terms else ""
            self.inputs[name] = {"type": "any", **schema, "description": schema["description"] + terms}
        self._call = call
        self.is_initialized = True

    def __call__(self, /, *positional: Any, sanitize_inputs_outputs: bool = False, **named: Any) -> Any:
        # smolagents lets code pass all arguments as one dict.
        if len(positional) == 1 and not named and isinstance(positional[0], dict):
            return self._call(self.name, positional[0])
        if len(positional) > len(self.inputs) or named.keys() & list(self.inputs)[: len(positional)]:
            raise TypeError(f"{self.name} takes each of these arguments once: {', '.join(self.inputs) or 'none'}")
        return self._call(self.name, dict(zip(self.inputs, positional, strict=False)) | named)


def with_sorted_ids(calls: list[ChatMessageToolCall]) -> list[ChatMessageToolCall]:
    """smolagents lists a reply's results, unlabelled, by their calls' ids. A server's random ids would shuffle them."""
    return [replace(call, id=call_id) for call, call_id in zip(calls, sorted(each.id for each in calls), strict=True)]


class GatewayModel(smolagents.Model):
    """The gateway as a smolagents model."""

    def __init__(self, gateway: Gateway) -> None:
        super().__init__(flatten_messages_as_text=True, model_id="are-arena-gateway")
        self._gateway = gateway
        self._calls_in_text = 0

    def for_model(self, name: str) -> "GatewayModel":
        """Return the model that the run maps this name to."""
        return GatewayModel(self._gateway.for_model(name))

    def generate(
        self,
        messages: list[smolagents.ChatMessage],
        stop_sequences: list[str] | None = None,
        response_format: dict[str, str] | None = None,
        tools_to_call_from: list[smolagents.Tool] | None = None,
        **options: Any,
    ) -> smolagents.ChatMessage:
        schemas, foreign = [], []
        for tool in tools_to_call_from or ():
            if isinstance(tool, WorldTool):
                # smolagents would mark every optional argument as nullable, inviting a null that the tool refuses.
                schemas.append(tool.source.described_as(tool.description).schema)
            else:
                foreign.append(tool)
        history = self.as_history(messages, **options)
        request = request_fields(self, [], stop_sequences, response_format, foreign, **options)
        del request["messages"]
        schemas += request.pop("tools", [])
        if members := active_members():
            members.turn_to(None)
        reply = self._gateway.complete(history, schemas, **request)
        calls = [
            ChatMessageToolCall(ChatMessageToolCallFunction(call.arguments, call.name), call.id, "function")
            for call in reply.calls
        ]
        return smolagents.ChatMessage(
            smolagents.MessageRole.ASSISTANT,
            content=reply.text or (None if calls else ""),
            tool_calls=with_sorted_ids(calls) or None,
            token_usage=TokenUsage(reply.usage.input_tokens, reply.usage.output_tokens),
        )

    def as_history(self, messages: list[smolagents.ChatMessage], **options: Any) -> list[Message]:
        """Write the messages as smolagents' own clients do, in OpenAI's format."""
        written = request_fields(self, list(messages), **options)["messages"]
        return [{"role": each["role"].value, "content": each["content"]} for each in written]

    def generate_stream(self, messages: list[smolagents.ChatMessage], **options: Any) -> Iterator[Any]:
        """Stream the whole reply as one piece."""
        reply = self.generate(messages, **options)
        calls = [
            ChatMessageToolCallStreamDelta(
                at,
                call.id,
                call.type,
                ChatMessageToolCallFunction(json_text(call.function.arguments), call.function.name),
            )
            for at, call in enumerate(reply.tool_calls or ())
        ]
        yield ChatMessageStreamDelta(str(reply.content or ""), calls or None, reply.token_usage)

    def parse_tool_calls(self, message: smolagents.ChatMessage) -> smolagents.ChatMessage:
        """Read a call that the model wrote as text, and replace its random id so that traces repeat."""
        parsed = super().parse_tool_calls(message)
        for call in parsed.tool_calls or ():
            self._calls_in_text += 1
            call.id = f"text_call_{self._calls_in_text}"
        return parsed
