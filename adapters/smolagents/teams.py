"""smolagents' managed agents: `ToolCallingAgent`s with native tools and clients."""

from typing import Any

from adapters.smolagents.internals import follow_delegations
from adapters.smolagents.native import NativeSmolAgent, native_model, native_tools
from adapters.smolagents.stock import StockAgent
from adapters.wording import answer_text
from are_core.episode.team_plan import Member, TeamPlan


class ManagedTeam:
    """A node with edges manages those that they lead to."""

    Options = NativeSmolAgent.Options

    def __init__(self, plan: TeamPlan, **given: Any) -> None:
        self._plan = plan
        self._options = self.Options(**given).model_dump(exclude_none=True)
        self._manager = self._agent(plan.entry, plan.entry.description)

    def respond(self, message: str) -> str:
        with self._plan.manager.members.active():
            return answer_text(self._manager.run(message, reset=False))

    def _agent(self, member: Member, description: str) -> StockAgent:
        agent = StockAgent(
            native_tools(member.tools),
            native_model(member.model),
            managed_agents=[self._agent(self._plan.members[name], about) for name, about in member.passes_to.items()],
            name=member.name,
            description=description,
            instructions=member.instructions,
            **self._options,
        )
        follow_delegations(agent, member.model.members)
        return agent
