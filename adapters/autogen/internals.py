"""Everything that relies on AutoGen's private or undocumented parts. No other module may.

tests/adapters/test_internals.py fails, naming the part, when a new release of the framework moves one.
"""

import asyncio
import inspect
import logging
from collections.abc import Sequence
from functools import cache, partial, wraps
from typing import Any

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.base import ChatAgent
from autogen_agentchat.teams._group_chat._base_group_chat_manager import BaseGroupChatManager
from autogen_core import FunctionCall
from autogen_core.tools import Workbench

from adapters.wording import task_text
from are_core.episode.branches import without_blocking
from are_core.episode.members import active_members
from are_core.episode.team_plan import MANAGER_NODE
from are_core.errors import DelegationCapped, EpisodeOver
from are_core.models.reply import parse_arguments


def acting_member() -> str | None:
    """Name the agent that is calling its model. AutoGen does not tell a client, so this looks up the call stack."""
    frame = inspect.currentframe()
    while frame is not None:
        caller = frame.f_locals.get("self") if frame.f_code.co_varnames[:1] == ("self",) else None
        if isinstance(caller, ChatAgent):
            return caller.name
        if isinstance(caller, BaseGroupChatManager):
            return MANAGER_NODE
        frame = frame.f_back
    return None


@cache
def overlap_delegations() -> None:
    """Have the calls of a reply run as branches of simulated time, where the tools include agents or teams.

    AutoGen has no hook around a tool call, so its method is wrapped, once for the process. Outside `Members.active`
    the wrapper only calls the original.
    """
    original = AssistantAgent._execute_tool_call

    @wraps(original)
    async def execute(tool_call: FunctionCall, workbench: Sequence[Workbench], **further: Any) -> Any:
        members, agents = active_members(), _agents_as_tools(workbench)
        if members is None or not agents:
            return await original(tool_call, workbench, **further)

        async def run() -> Any:
            agent = agents.get(tool_call.name)
            await without_blocking(partial(members.wait_for, agent))
            with members.task(task_text(parse_arguments(tool_call.arguments)), tool_call.name, agent) as task:
                call, result = await original(tool_call, workbench, **further)
                task.answer = result.content
            return call, result

        return await members.branches.as_branch(run)

    AssistantAgent._execute_tool_call = staticmethod(execute)  # type: ignore[method-assign,assignment]


def _agents_as_tools(workbenches: Sequence[Workbench]) -> dict[str, Any]:
    tools = (tool for each in workbenches for tool in getattr(each, "_tools", ()))
    return {tool.name: tool._task_runner for tool in tools if hasattr(tool, "_task_runner")}


def tool_round_limits(runner: Any) -> dict[str, int]:
    """Return `max_tool_iterations` of an assistant, or of each one in a team, by name."""
    if isinstance(runner, AssistantAgent):
        return {runner.name: runner._max_tool_iterations}
    members = getattr(runner, "_participants", ())
    return {name: limit for member in members for name, limit in tool_round_limits(member).items()}


def completions_of(model: Any) -> Any:
    """Return the part of the OpenAI SDK through which AutoGen's client sends its requests."""
    return model._client.chat.completions


def silence_endings() -> None:
    """Keep a team's runtime from logging what a member raises to stop, since that is how every episode ends."""
    logging.getLogger("autogen_core").addFilter(_is_worth_logging)


def _is_worth_logging(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    is_aftermath = "QueueShutDown" in repr(error) or "GroupChatError" in repr(error)
    # The OpenAI client wraps what the gateway raises.
    is_ending = any(isinstance(each, EpisodeOver | DelegationCapped) for each in (error, error and error.__cause__))
    return not (is_aftermath or is_ending)


async def recover(team: Any) -> None:
    """Ready a team that a limit has cut short for another task. It would hang, even after `reset`."""
    if (runtime := getattr(team, "_runtime", None)) is None:
        return
    await asyncio.gather(*runtime._background_tasks, return_exceptions=True)
    runtime._background_exception = None
    while not team._output_message_queue.empty():
        team._output_message_queue.get_nowait()
    for part in runtime._instantiated_agents.values():
        getattr(part, "_active_speakers", []).clear()
        await recover(getattr(part, "_agent", None))
