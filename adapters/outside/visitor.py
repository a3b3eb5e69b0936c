"""A client that the user starts, and that has nothing but MCP to learn its task from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from adapters.outside.desk import Desk, ModelRequest
from adapters.outside.model_calls import call_model
from are_core.apps.user_interface import MESSAGE_TO_USER
from are_core.episode.agent import Agent
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Tool, Toolbox, ToolResult
from are_core.prompt_files import load_prompt

_TASK_TOOL = Tool(
    "get_task",
    "Call this first. Returns how to work on this phone, and the user's request. The clock starts with it.",
    {"type": "object", "properties": {}, "required": []},
)


class Visitor:
    """The adapter for one episode. Its desk is open before the episode begins; closing it says that the client left."""

    def __init__(self, tools: Sequence[Tool], briefing: str) -> None:
        message_tool = next(tool.name for tool in tools if tool.name.endswith(MESSAGE_TO_USER))
        guidance = load_prompt(__package__, "visitor").format(task_tool=_TASK_TOOL.name, message_tool=message_tool)
        # The guidance comes first, since some clients cut long instructions short.
        self.desk = Desk([_TASK_TOOL, *tools], f"{guidance}\n\n{briefing}")

    def __call__(self, tools: Toolbox, model: Gateway, instructions: str, /) -> Agent:
        tools.allow_own_model()
        tools.on_close(self.desk.close)
        return _Visit(self.desk, tools, model, instructions)


@dataclass
class _Visit:
    desk: Desk
    tools: Toolbox
    model: Gateway
    briefing: str

    def respond(self, message: str) -> str:
        """Serve the client until it leaves. The world then plays to its end without it."""
        told, is_untold = [self.desk.instructions, message], True
        for request in self.desk.requests():
            if isinstance(request, ModelRequest):
                call_model(request, self.desk, self.model, self.briefing, "the client")
                continue
            if request.name == _TASK_TOOL.name:
                result = ToolResult("\n\n".join(told))
            else:
                result = self.tools.call(request.name, request.arguments)
                told += filter(None, [result.news])
                news = [
                    message if is_untold else "",
                    result.news,
                    "The episode is over." if self.tools.is_closed else "",
                ]
                result = replace(result, news="\n\n".join(filter(None, news)))
            is_untold = False
            request.outcome.set_result(result)
        return ""
