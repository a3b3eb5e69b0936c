"""The plain description of a team from which an adapter builds its framework's own."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Protocol

from are_core.episode.agent import Agent
from are_core.episode.gateway import Gateway
from are_core.episode.toolbox import Toolbox

MANAGER_NODE = "chat-manager"
"""The node of an orchestrator's own calls, such as to choose a speaker. No node of a topology can have this name."""

Coordination = Literal["delegation", "supervision", "swarm", "group_chat", "led_chat"]
"""How an orchestrator's members work together. docs/reference/framework-teams.md describes each."""


@dataclass(frozen=True)
class Member:
    """One node, with its own view of the two gateways.

    Attributes:
        description: What it can do itself, for a list of all members.
        passes_to: Whom it may pass work to, each with what can be got done that way.
    """

    name: str
    description: str
    instructions: str
    tools: Toolbox
    model: Gateway
    passes_to: Mapping[str, str]


@dataclass(frozen=True)
class TeamPlan:
    """A team for one episode.

    Attributes:
        members: By name, with the entry first.
        manager: The model for the orchestrator's own calls.
        helper_instructions: For a sub-agent that the framework adds by itself.
        message_tool: The name of the entry's tool for messages to the user.
    """

    entry: Member
    members: Mapping[str, Member]
    manager: Gateway
    helper_instructions: str
    message_tool: str


class Orchestrator(Protocol):
    """Builds a fresh team for an episode. To the episode, that team is one agent."""

    def __call__(self, plan: TeamPlan, /) -> Agent:
        """Return an agent that answers the user for the whole team."""
