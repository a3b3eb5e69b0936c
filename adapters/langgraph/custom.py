"""A user's LangGraph graph."""

import uuid
from collections.abc import Callable
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import set_config_context
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel
from langgraph.types import Command

from adapters.driver import Driver
from adapters.langgraph.gateways import GatewayChatModel, WorldTool
from adapters.langgraph.internals import ONE_THREAD, needs_event_loop, overlap_parallel_work
from adapters.langgraph.limits import limit_reached
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox


def new_config() -> RunnableConfig:
    """Return the settings of one agent's runs. The thread is new, since a checkpointer may be shared."""
    overlap_parallel_work()
    return {"max_concurrency": ONE_THREAD, "configurable": {"thread_id": str(uuid.uuid4())}}


class GraphDriver(Driver):
    accepted = "a LangGraph graph, or a function of the message"
    framework = "langgraph"

    def native(self, tools: Toolbox, model: Gateway) -> tuple[Any, Any]:
        self._config = new_config()
        return [WorldTool.wrap(tool, tools) for tool in tools], GatewayChatModel(gateway=model)

    def adopt(self, built: Any) -> Callable[[str], Any] | None:
        graph = built.compile() if isinstance(built, StateGraph) else built
        if not isinstance(graph, Pregel):
            return None
        if "messages" not in graph.channels:
            raise TypeError(
                "the graph's state has no key messages. Return a function that says how a message goes in and the "
                'answer comes out, such as lambda message: graph.invoke({"question": message})["answer"]'
            )
        if limit := (graph.config or {}).get("max_concurrency"):
            self._config["max_concurrency"] = limit
        chat = Chat(graph, self._config)
        return chat.respond_async if needs_event_loop(graph) else chat.respond

    def text_of(self, answer: Any) -> str:
        if isinstance(answer, dict) and answer.get("messages"):
            answer = convert_to_messages(answer["messages"][-1:])[0]
        if isinstance(answer, BaseMessage):
            return "" if isinstance(answer, HumanMessage) else str(answer.text)
        return super().text_of(answer)

    def respond(self, message: str) -> str:
        # A graph that the user's own function invokes inherits the settings from the context.
        with set_config_context(self._config) as context:
            answer = context.run(super().respond, message)
        self._toolbox.note_framework_limit(limit_reached(answer))
        return answer


class Chat:
    """Runs a graph on each message. Without a checkpointer, the earlier messages are handed back with it."""

    def __init__(self, graph: Pregel[Any, Any, Any, Any], config: RunnableConfig) -> None:
        self._graph = graph
        self._config = config
        self._messages: list[Any] = []
        self._questions: list[Any] = []

    def respond(self, message: str) -> Any:
        # Streamed, so that the history survives a run that a limit cuts short.
        for state in self._graph.stream(self._input(message), self._config, stream_mode="values"):
            self._note(state)
        return self._answer()

    async def respond_async(self, message: str) -> Any:
        async for state in self._graph.astream(self._input(message), self._config, stream_mode="values"):
            self._note(state)
        return self._answer()

    def _input(self, message: str) -> Any:
        was_interrupted, self._questions = bool(self._questions), []
        if not isinstance(self._graph.checkpointer, BaseCheckpointSaver):
            return {"messages": [*self._messages, HumanMessage(message)]}
        return Command(resume=message) if was_interrupted else {"messages": [HumanMessage(message)]}

    def _note(self, state: Any) -> None:
        self._messages = state.get("messages", self._messages)
        self._questions += [each.value for each in state.get("__interrupt__", ())]

    def _answer(self) -> Any:
        """What a graph interrupts itself with is its question to the user."""
        if self._questions:
            return self._questions[0]
        return {"messages": self._messages} if self._messages else ""
