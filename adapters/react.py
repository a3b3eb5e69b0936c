"""The plain reference loop: native tool calls and no framework."""

from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox
from are_core.models.provider import Message, Schemas


class ReactAgent:
    """Calls the model, runs the tools it asks for, and repeats until it answers in text."""

    def __init__(self, tools: Toolbox, model: Gateway, instructions: str) -> None:
        self._tools = tools
        self._schemas = Schemas(tool.schema for tool in tools)
        self._model = model
        self._history: list[Message] = [{"role": "system", "content": instructions}]

    def respond(self, message: str) -> str:
        self._history.append({"role": "user", "content": message})
        while True:
            reply = self._model.complete(self._history, self._schemas)
            self._history.append(reply.as_message())
            if not reply.calls:
                return reply.text
            for call in reply.calls:
                result = self._tools.call(call.name, call.arguments)
                self._history.append({"role": "tool", "tool_call_id": call.id, "content": result.text})
