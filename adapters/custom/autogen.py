"""A user's AutoGen agent or team."""

import asyncio
import logging
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, cast

from autogen_agentchat.base import ChatAgent, TaskResult, Team
from autogen_agentchat.messages import BaseChatMessage, HandoffMessage
from autogen_core import CancellationToken
from autogen_core.models import AssistantMessage
from autogen_core.tools import BaseTool, ToolSchema
from pydantic import BaseModel, ConfigDict

from adapters.autogen import GatewayClient
from adapters.custom.driver import Driver
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Tool, Toolbox
from are_core.errors import DelegationCapped, EpisodeOver
from are_core.scripted.dialects import STOP_WORD


class AutoGenDriver(Driver):
    accepted = "an AutoGen agent or team, or a function of the message"
    _last: Any = None

    def native(self, tools: Toolbox, model: Gateway) -> tuple[Any, Any]:
        return [WorldTool(tool, tools) for tool in tools], GatewayClient(model)

    def adopt(self, built: Any) -> Callable[[str], Any] | None:
        return partial(self._run, built) if isinstance(built, ChatAgent | Team) else None

    def text_of(self, answer: Any) -> str:
        """Return the last thing that an agent said, without the word by which AutoGen's agents end a run."""
        if not isinstance(answer, TaskResult):
            return super().text_of(answer)
        said = [each for each in answer.messages if isinstance(each, BaseChatMessage) and each.source != "user"]
        texts = list(map(_own_words, said))
        return next(filter(None, (text.strip().removesuffix(STOP_WORD).strip() for text in reversed(texts))), "")

    async def _run(self, runner: ChatAgent | Team, message: str) -> TaskResult:
        task: str | HandoffMessage = message
        if isinstance(self._last, HandoffMessage):
            # A swarm that has handed over to the user resumes only when handed back to.
            task = HandoffMessage(source=self._last.target, target=self._last.source, content=message)
        try:
            result = await runner.run(task=task, output_task_messages=False)
        except RuntimeError:
            if self._toolbox.context.is_capped:
                await _recover(runner)
            raise
        self._last = result.messages[-1] if result.messages else None
        return result


async def _recover(team: Any) -> None:
    """Ready a team that a limit has cut short for another task. It would hang, even after `reset`."""
    if (runtime := getattr(team, "_runtime", None)) is None:
        return
    await asyncio.gather(*runtime._background_tasks, return_exceptions=True)
    runtime._background_exception = None
    while not team._output_message_queue.empty():
        team._output_message_queue.get_nowait()
    for part in runtime._instantiated_agents.values():
        getattr(part, "_active_speakers", []).clear()
        await _recover(getattr(part, "_agent", None))


def _own_words(message: BaseChatMessage) -> str:
    """A handoff has a stock text. What its agent said beside it is in the context."""
    if not isinstance(message, HandoffMessage):
        return message.to_text()
    replies = [each for each in message.context if isinstance(each, AssistantMessage)]
    return "".join(each.content if isinstance(each.content, str) else each.thought or "" for each in replies)


class _Arguments(BaseModel):
    model_config = ConfigDict(extra="allow")


class WorldTool(BaseTool[_Arguments, Any]):
    """A tool of the episode. It runs inline, without yielding to the event loop, which keeps calls in order."""

    def __init__(self, tool: Tool, toolbox: Toolbox) -> None:
        super().__init__(_Arguments, str, tool.name, tool.description)
        self._source = tool
        self._toolbox = toolbox

    @property
    def schema(self) -> ToolSchema:
        return cast(ToolSchema, self._source.schema["function"])

    async def run(self, args: _Arguments, cancellation_token: CancellationToken) -> str:
        return await self.run_json(args.model_dump(), cancellation_token)

    async def run_json(
        self, args: Mapping[str, Any], cancellation_token: CancellationToken, call_id: str | None = None
    ) -> str:
        return self._toolbox.call(self.name, args).text_with_news


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """A team's runtime logs whatever a member raises, and that is how every episode ends."""
    error = record.exc_info[1] if record.exc_info else None
    is_aftermath = "QueueShutDown" in repr(error) or "GroupChatError" in repr(error)
    return not (is_aftermath or isinstance(error, EpisodeOver | DelegationCapped))


logging.getLogger("autogen_core").addFilter(_is_worth_logging)

DRIVER = AutoGenDriver
