"""AutoGen's own teams, over `AssistantAgent`s with native tools and clients."""

import itertools
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.base import Handoff, Team
from autogen_agentchat.conditions import TextMentionTermination
from autogen_agentchat.messages import BaseChatMessage, TextMessage
from autogen_agentchat.teams import MagenticOneGroupChat, SelectorGroupChat, Swarm
from pydantic import PositiveInt

from adapters.autogen.internals import silence_endings
from adapters.autogen.native import native_model, native_tools
from adapters.autogen.scripted import STOP_WORD
from adapters.options import FrameworkOptions
from are_core.episode.team_plan import Member, TeamPlan

_HOW_TO_STOP = (
    f"Plain text is your final answer to the user only if you end it with the word {STOP_WORD}. "
    "Write that word nowhere else."
)

# AutoGen's client logs each parsed ledger through a type that does not expect one, and pydantic warns every time.
warnings.filterwarnings("ignore", message=r"(?s)Pydantic serializer warnings.*field_name='parsed'")


class _TalksUntilStopped:
    """A team that talks until its entry says the stop word. What the entry has just said is the answer."""

    _team: Team

    def __init__(self, plan: TeamPlan, *, with_handoffs: bool) -> None:
        self._entry = plan.entry.name
        self._stop = TextMentionTermination(STOP_WORD, sources=[self._entry])
        self._agents = [
            _assistant(each, _HOW_TO_STOP if each is plan.entry else "", with_handoffs=with_handoffs)
            for each in plan.members.values()
        ]

    async def respond(self, message: str) -> str:
        result = await self._team.run(task=message, output_task_messages=False)
        said = [each for each in reversed(result.messages) if isinstance(each, BaseChatMessage)]
        own = itertools.takewhile(lambda each: each.source == self._entry and isinstance(each, TextMessage), said)
        return next(filter(None, (each.to_text().strip().removesuffix(STOP_WORD).strip() for each in own)), "")


class SelectorTeam(_TalksUntilStopped):
    class Options(FrameworkOptions):
        allow_repeated_speaker: bool = False

    def __init__(self, plan: TeamPlan, **given: Any) -> None:
        super().__init__(plan, with_handoffs=False)
        self._team = SelectorGroupChat(
            [*self._agents],
            native_model(plan.manager),
            termination_condition=self._stop,
            **self.Options(**given).model_dump(),
        )


class SwarmTeam(_TalksUntilStopped):
    def __init__(self, plan: TeamPlan) -> None:
        super().__init__(plan, with_handoffs=True)
        self._team = Swarm([*self._agents], termination_condition=self._stop)


class MagenticTeam:
    """The orchestrator plans, says who does what, and answers the user."""

    class Options(FrameworkOptions):
        max_turns: PositiveInt | None = None
        max_stalls: PositiveInt | None = None

    def __init__(self, plan: TeamPlan, **given: Any) -> None:
        self._team = MagenticOneGroupChat(
            [_assistant(each) for each in plan.members.values()],
            native_model(plan.manager),
            **self.Options(**given).model_dump(exclude_none=True),
        )
        self._earlier: list[str] = []

    async def respond(self, message: str) -> str:
        result = await self._team.run(task=_with_earlier_turns(self._earlier, message))
        answer = result.messages[-1].to_text()
        self._earlier += [message, f"Your answer:\n{answer}"]
        return answer


def _assistant(member: Member, further: str = "", *, with_handoffs: bool = False) -> AssistantAgent:
    silence_endings()
    handoffs = [
        Handoff(target=name, description=f"Transfer to the agent {name}. {about}")
        for name, about in member.passes_to.items()
    ]
    return AssistantAgent(
        member.name,
        native_model(member.model),
        tools=[*native_tools(member.tools)],
        handoffs=[*handoffs] if with_handoffs else None,
        description=member.description,
        system_message=f"{member.instructions}\n\n{further}".strip(),
        # The default, 1, would make the first tool result all that the member says.
        max_tool_iterations=sys.maxsize,
    )


def _with_earlier_turns(earlier: Sequence[str], message: str) -> str:
    """The orchestrator empties every member's memory at the start of a run, so a later turn would lack the first."""
    if not earlier:
        return message
    return "\n\n".join(
        ["Earlier in this conversation:", *earlier, "What has come since, and is to be seen to now:", message]
    )
