"""langgraph-supervisor and langgraph-swarm, over `create_agent`s with native tools and clients."""

import warnings
from typing import Any, Literal

import langgraph_supervisor
import langgraph_swarm
from langchain.agents import create_agent
from langchain.agents.middleware import AgentMiddleware, ToolErrorMiddleware
from langchain_core.messages import HumanMessage
from langchain_core.tools import BaseTool
from langgraph.prebuilt import ToolNode
from langgraph.pregel import Pregel
from langgraph.warnings import LangGraphDeprecationWarning
from pydantic import PositiveInt

from adapters.langgraph.custom import new_config
from adapters.langgraph.internals import remember_tool_analysis
from adapters.langgraph.native import native_model, native_tools
from adapters.options import FrameworkOptions
from are_core.episode.team_plan import Member, TeamPlan
from are_core.errors import ToolError

Graph = Pregel[Any, Any, Any, Any]

# The library calls a deprecated function of LangGraph's, which no user of ours can change.
warnings.filterwarnings("ignore", category=LangGraphDeprecationWarning, module="langgraph_supervisor")


class GraphTeam:
    """Invokes a team's graph once for each message. A subclass builds it."""

    class Options(FrameworkOptions):
        recursion_limit: PositiveInt | None = None
        handle_tool_errors: bool = False

    def __init__(self, plan: TeamPlan, **given: Any) -> None:
        remember_tool_analysis()
        self._plan = plan
        self._given = given
        self._options = self.Options(**given)
        self._config = new_config()
        if self._options.recursion_limit:
            self._config["recursion_limit"] = self._options.recursion_limit
        with plan.manager.members.active():
            self._graph = self.build(plan.entry)
        self._state: dict[str, Any] = {"messages": []}

    def build(self, member: Member) -> Graph:
        """Return the graph in which a member works with those that it passes work to."""
        raise NotImplementedError

    def respond(self, message: str) -> str:
        # The whole state is handed back, which keeps what a checkpointer would at a fraction of its cost.
        given = self._state | {"messages": [*self._state["messages"], HumanMessage(message)]}
        with self._plan.manager.members.active():
            self._state = self._graph.invoke(given, self._config)
        return str(self._state["messages"][-1].text)

    def agent(self, member: Member, *transfers: BaseTool) -> Graph:
        return create_agent(
            native_model(member.model),
            [*native_tools(member.tools), *transfers],
            system_prompt=member.instructions,
            middleware=self.middleware(),
            name=member.name,
        )

    def middleware(self) -> list[AgentMiddleware[Any, Any, Any]]:
        if not self._options.handle_tool_errors:
            return []
        return [ToolErrorMiddleware(lambda error, _: _error_text(error) if isinstance(error, ToolError) else None)]


class SupervisorTeam(GraphTeam):
    """A node with edges is the supervisor of those that they lead to."""

    class Options(GraphTeam.Options):
        output_mode: Literal["last_message", "full_history"] = "last_message"

    def build(self, member: Member) -> Graph:
        if not member.passes_to:
            return self.agent(member)
        # Left to the library, the transfers would say nothing of each agent, and their order would vary by process.
        transfers = [
            langgraph_supervisor.create_handoff_tool(agent_name=name, description=_transfer_text(name, about))
            for name, about in member.passes_to.items()
        ]
        tools = [*native_tools(member.tools), *transfers]
        options = self.Options(**self._given)
        supervised = langgraph_supervisor.create_supervisor(
            [self.build(self._plan.members[name]) for name in member.passes_to],
            model=native_model(member.model),
            tools=ToolNode(tools, handle_tool_errors=_error_text) if options.handle_tool_errors else ToolNode(tools),
            prompt=member.instructions,
            supervisor_name=member.name,
            output_mode=options.output_mode,
        )
        graph: Graph = supervised.compile(name=member.name)
        return graph


class SwarmTeam(GraphTeam):
    """Whoever was active last takes the user's next message."""

    def build(self, member: Member) -> Graph:
        agents = [self.agent(each, *_swarm_transfers(each)) for each in self._plan.members.values()]
        graph: Graph = langgraph_swarm.create_swarm(agents, default_active_agent=member.name).compile()
        return graph


def _swarm_transfers(member: Member) -> list[BaseTool]:
    return [
        langgraph_swarm.create_handoff_tool(agent_name=name, description=_transfer_text(name, about))
        for name, about in member.passes_to.items()
    ]


def _transfer_text(name: str, description: str) -> str:
    return f"Transfer to the agent {name}. {description}"


def _error_text(error: ToolError) -> str:
    return f"Error: {error}"
