"""A client that the user starts, and that has nothing but MCP to learn its task from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from adapters.external.request_queue import QueuedModelCall, RequestQueue
from are_core.apps.user_interface import MESSAGE_TO_USER
from are_core.base.prompt_files import load_prompt
from are_core.episode.agent import Agent
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Tool, Toolbox, ToolResult

_TASK_TOOL = Tool(
    "get_task",
    "Call this first. Returns how to work on this phone, and the user's request. The clock starts with it.",
    {"type": "object", "properties": {}, "required": []},
)


class McpClientAgent:
    """The adapter for one episode. Its queue opens before the episode begins, and closes when the client leaves."""

    def __init__(self, tools: Sequence[Tool], briefing: str) -> None:
        message_tool = next(tool.name for tool in tools if tool.name.endswith(MESSAGE_TO_USER))
        guidance = load_prompt(__package__, "mcp_client").format(task_tool=_TASK_TOOL.name, message_tool=message_tool)
        # The guidance comes first, since some clients cut long instructions short.
        self.queue = RequestQueue([_TASK_TOOL, *tools], f"{guidance}\n\n{briefing}")

    def __call__(self, tools: Toolbox, model: Gateway, instructions: str, /) -> Agent:
        tools.allow_own_model()
        tools.on_close(self.queue.close)
        return _Session(self.queue, tools, model, instructions)


@dataclass
class _Session:
    queue: RequestQueue
    tools: Toolbox
    model: Gateway
    briefing: str

    def respond(self, message: str) -> str:
        """Serve the client until it leaves. The world then plays to its end without it."""
        told, is_untold = [self.queue.instructions, message], True
        for request in self.queue.requests(self.tools):
            if isinstance(request, QueuedModelCall):
                request.carry_out(self.model, self.briefing)
                continue
            if request.name == _TASK_TOOL.name:
                result = ToolResult("\n\n".join(told))
            else:
                result = self.tools.call(request.name, request.arguments)
                told += filter(None, [result.news])
                notes = [
                    message if is_untold else "",
                    result.news,
                    "The episode is over." if self.tools.is_closed else "",
                ]
                result = replace(result, news="\n\n".join(filter(None, notes)))
            is_untold = False
            request.outcome.set_result(result)
        return ""
