"""The apps' tools, as an agent is offered them."""

from contextlib import suppress
from functools import partial
from typing import Any

from are_core.episode.episode import Episode
from are_core.episode.seat import Seat
from are_core.episode.toolbox import BoundTool, Tool
from are_core.scenario.scenario import AppTool
from are_core.trace import ToolCall


def app_tools(episode: Episode) -> dict[AppTool, BoundTool]:
    """Return the tools that a scenario's apps offer to agents."""
    return {
        tool: BoundTool(
            Tool(name, tool.spec.signature.description, tool.spec.signature.schema), partial(_run_app_tool, tool)
        )
        for name, tool in episode.scenario.tools.items()
        if tool.spec.for_agent
    }


def _run_app_tool(tool: AppTool, seat: Seat, call: ToolCall) -> Any:
    call.write = tool.spec.writes
    returned = seat.episode.world.perform(tool, call, strict=not tool.spec.lenient)
    if call.error is not None:
        return None
    if tool.speaks_to_user:
        seat.has_spoken = True
        seat.episode.close_turn()
    elif tool == seat.episode.scenario.wait_tool:
        seat.wait_for_notification(tool.app, call.arguments["timeout"])
    elif isinstance(returned, bytes):
        # The trace keeps base64, but a model reads text far better.
        with suppress(UnicodeDecodeError):
            return returned.decode()
    return call.result
