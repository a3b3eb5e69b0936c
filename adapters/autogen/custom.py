"""A user's AutoGen agent or team."""

from collections.abc import Callable
from functools import partial
from typing import Any

from autogen_agentchat.base import ChatAgent, TaskResult, Team
from autogen_agentchat.messages import BaseChatMessage, HandoffMessage
from autogen_core.models import AssistantMessage

from adapters.autogen.gateways import GatewayClient, WorldTool
from adapters.autogen.internals import overlap_delegations, recover, silence_endings
from adapters.autogen.limits import limit_reached
from adapters.autogen.scripted import STOP_WORD
from adapters.driver import Driver
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox


class AutoGenDriver(Driver):
    accepted = "an AutoGen agent or team, or a function of the message"
    framework = "autogen"
    _last: Any = None

    def native(self, tools: Toolbox, model: Gateway) -> tuple[Any, Any]:
        overlap_delegations()
        silence_endings()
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
            if self._toolbox.is_out_of_calls:
                await recover(runner)
            raise
        self._toolbox.note_framework_limit(limit_reached(runner, result))
        self._last = result.messages[-1] if result.messages else None
        return result


def _own_words(message: BaseChatMessage) -> str:
    """A handoff has a stock text. What its agent said beside it is in the context."""
    if not isinstance(message, HandoffMessage):
        return message.to_text()
    replies = [each for each in message.context if isinstance(each, AssistantMessage)]
    return "".join(each.content if isinstance(each.content, str) else each.thought or "" for each in replies)
