"""The two gateways as LangChain's own types: a tool and a chat model."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage, convert_to_openai_messages
from langchain_core.messages.ai import UsageMetadata
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import Runnable, RunnableConfig
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import BaseModel, ConfigDict, SkipValidation

from adapters.langgraph.internals import acting_member
from are_core.episode.branches import without_blocking
from are_core.episode.gateway import Gateway
from are_core.episode.members import active_members
from are_core.episode.toolbox import Tool, Toolbox
from are_core.errors import EpisodeOver
from are_core.models.provider import Message, ModelRequest, estimate_usage
from are_core.models.reply import Reply, RequestedCall


class _AnyArguments(BaseModel):
    model_config = ConfigDict(extra="allow")


class WorldTool(BaseTool):
    """A tool of the episode. A subclass, because `StructuredTool` drops arguments with certain names."""

    source: SkipValidation[Tool]
    toolbox: Toolbox

    @classmethod
    def wrap(cls, tool: Tool, toolbox: Toolbox) -> "WorldTool":
        return cls(
            name=tool.name, description=tool.description, args_schema=tool.parameters, source=tool, toolbox=toolbox
        )

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        """The inherited method says no more, and takes long enough to be felt with a hundred tools."""
        return _AnyArguments

    def _run(self, /, **arguments: Any) -> str:
        if self.toolbox.is_closed:
            raise EpisodeOver  # Nothing else stops a graph that has a model of its own.
        return self.toolbox.call(self.name, arguments).text_with_news

    async def _arun(self, /, **arguments: Any) -> str:
        return await without_blocking(partial(self._run, **arguments))


class GatewayChatModel(BaseChatModel):
    """The gateway as a LangChain chat model."""

    gateway: Gateway

    @property
    def _llm_type(self) -> str:
        return "are-arena-gateway"

    def for_model(self, name: str) -> "GatewayChatModel":
        """Return the model that the run maps this name to."""
        return GatewayChatModel(gateway=self.gateway.for_model(name))

    def bind_tools(
        self, tools: Sequence[Any], *, tool_choice: Any = None, **options: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        if tool_choice:
            options["tool_choice"] = _tool_choice(tool_choice)
        # This belongs in each tool's schema, where the episode's optional arguments would not allow it.
        options.pop("strict", None)
        return self.bind(tools=[tool_schema(each) for each in tools], **options)

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **options: Any
    ) -> ChatResult:
        if stop:
            options["stop"] = stop
        if members := active_members():
            members.turn_to(acting_member())
        reply = self.gateway.complete([to_openai(message) for message in messages], **options)
        return ChatResult(generations=[ChatGeneration(message=as_ai_message(reply))])

    async def _agenerate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **options: Any
    ) -> ChatResult:
        return await without_blocking(partial(self._generate, messages, stop, **options))

    def get_num_tokens(self, text: str) -> int:
        """Estimate, since the inherited method downloads a tokenizer."""
        return estimate_usage(ModelRequest([{"content": text}]), {}).input_tokens


def as_ai_message(reply: Reply) -> AIMessage:
    calls = [{"id": call.id, "name": call.name, "args": call.arguments} for call in reply.calls]
    used = reply.usage
    usage = UsageMetadata(
        input_tokens=used.input_tokens,
        output_tokens=used.output_tokens,
        total_tokens=used.input_tokens + used.output_tokens,
    )
    return AIMessage(reply.text, tool_calls=calls, usage_metadata=usage)


def tool_schema(tool: Any) -> dict[str, Any]:
    """Write anything that LangChain takes as a tool in OpenAI's format."""
    if isinstance(tool, dict) and tool.get("type") == "function":
        return tool
    if isinstance(tool, WorldTool):
        return tool.source.described_as(tool.description).schema
    return convert_to_openai_tool(tool)


def _tool_choice(choice: Any) -> Any:
    if choice is True or choice == "any":
        return "required"
    is_a_name = isinstance(choice, str) and choice not in ("auto", "none", "required")
    return {"type": "function", "function": {"name": choice}} if is_a_name else choice


def to_openai(message: BaseMessage) -> Message:
    if isinstance(message, AIMessage):
        calls = tuple(RequestedCall(call["id"] or "", call["name"], call["args"]) for call in message.tool_calls)
        return Reply(str(message.text), calls).as_message()
    if isinstance(message, ToolMessage):
        return {"role": "tool", "tool_call_id": message.tool_call_id, "content": str(message.text)}
    return convert_to_openai_messages(message)
