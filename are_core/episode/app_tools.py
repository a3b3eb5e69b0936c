"""The apps' tools, as an agent is offered them."""

from contextlib import suppress
from functools import partial
from typing import Any

from are_core.episode.context import AgentContext
from are_core.episode.episode import Episode
from are_core.episode.toolbox import BoundTool, Tool
from are_core.errors import ToolError
from are_core.noise.noise import FAULT, Noise
from are_core.real_apps.images import keep_pictures
from are_core.real_apps.real_app import RealApp
from are_core.scenario.scenario import AppTool
from are_core.trace.trace import ToolCall


def app_tools(episode: Episode) -> dict[AppTool, BoundTool]:
    """Return the tools that a scenario's apps offer to agents."""
    return {tool: _bind(tool, episode.noise) for tool in episode.tools}


def _bind(tool: AppTool, noise: Noise) -> BoundTool:
    new_name = noise.tool_names.get(tool.name)
    offered = Tool(new_name or tool.name, noise.description(tool), tool.spec.signature.schema)
    return BoundTool(offered, partial(_run_app_tool, tool), canonical_name=tool.name if new_name else None)


def _run_app_tool(tool: AppTool, context: AgentContext, call: ToolCall) -> Any:
    call.write = tool.spec.writes
    if context.episode.noise.fails_next(tool):
        call.injected_fault = True
        raise ToolError(f"{call.called_as or call.tool} {FAULT}")
    if tool.app in context.episode.scenario.real_apps:
        return _run_real_tool(tool, context.episode, call)
    returned = context.episode.world.perform(tool, call, strict=not tool.spec.lenient)
    if call.error is not None:
        return None
    if tool.speaks_to_user:
        context.end_turn()
    elif tool == context.episode.scenario.wait_tool:
        context.wait_for_notification(tool.app, call.arguments["timeout"])
    elif isinstance(returned, bytes):
        # The trace keeps base64, but a model reads text far better.
        with suppress(UnicodeDecodeError):
            return returned.decode()
    return call.result


def _run_real_tool(tool: AppTool, episode: Episode, call: ToolCall) -> Any:
    """A slow or hung app is not the agent's doing, so it must not run the agent into the wall limit."""
    app = episode.world.apps[tool.app]
    assert isinstance(app, RealApp)
    with episode.wall_clock.paused():
        episode.world.perform(tool, call, strict=True)
        keep_pictures(app.pictures, call, episode.trace)
    app.pictures.clear()
    return call.result
