"""deepagents, with native tools and clients. It has a module of its own, since it takes seconds to import."""

from deepagents import CompiledSubAgent, SubAgent, create_deep_agent
from deepagents.middleware.subagents import GENERAL_PURPOSE_SUBAGENT

from adapters.langgraph.internals import build_sub_agents_on_first_use
from adapters.langgraph.native import native_model, native_tools
from adapters.langgraph.teams import Graph, GraphTeam
from are_core.episode.team_plan import Member


class DeepTeam(GraphTeam):
    """A node with edges is a deep agent, and those that they lead to are its sub-agents."""

    def build(self, member: Member) -> Graph:
        build_sub_agents_on_first_use()
        sub_agents = [self._sub_agent(self._plan.members[name], about) for name, about in member.passes_to.items()]
        return create_deep_agent(
            native_model(member.model),
            native_tools(member.tools),
            system_prompt=member.instructions,
            subagents=[self._general_purpose(member), *sub_agents],
            middleware=self.middleware(),
            name=member.name,
        )

    def _sub_agent(self, member: Member, description: str) -> SubAgent | CompiledSubAgent:
        if member.passes_to:
            return CompiledSubAgent(name=member.name, description=description, runnable=self.build(member))
        return SubAgent(
            name=member.name,
            description=description,
            system_prompt=member.instructions,
            model=native_model(member.model),
            tools=native_tools(member.tools),
            middleware=[*self.middleware()],
        )

    def _general_purpose(self, parent: Member) -> SubAgent:
        """Return the sub-agent that the library adds by itself, but briefed, and unable to speak to the user."""
        stock = GENERAL_PURPOSE_SUBAGENT
        return SubAgent(
            name=stock["name"],
            description=stock["description"],
            system_prompt=f"{self._plan.helper_instructions}\n\n{stock['system_prompt']}",
            tools=[each for each in native_tools(parent.tools) if each.name != self._plan.message_tool],
            middleware=[*self.middleware()],
        )
