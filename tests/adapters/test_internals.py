"""The private parts of each framework that its `internals` module relies on. A failure names the one that moved."""

import asyncio
import inspect
from importlib import import_module
from operator import attrgetter

import pytest
import smolagents
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_agentchat.tools import AgentTool
from autogen_ext.models.openai import OpenAIChatCompletionClient
from langchain_core.tools import tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode

from adapters.autogen.gateways import GatewayClient
from adapters.autogen.internals import tool_round_limits
from adapters.langgraph.internals import needs_event_loop
from adapters.smolagents.internals import print_for_model
from are_core.models.reply import Reply


def require(framework, holder, *paths):
    for path in paths:
        try:
            attrgetter(path)(holder)
        except AttributeError:
            pytest.fail(f"{type(holder).__name__}.{path} is gone. Update adapters/{framework}/internals.py.")


def test_autogen_teams_keep_their_runtime_where_we_look():
    class Model:
        def complete(self, *_, **__):
            return Reply("Done.")

    team = RoundRobinGroupChat([AssistantAgent("one", GatewayClient(Model()))], max_turns=1)
    asyncio.run(team.run(task="Go."))

    runtime = ["_background_tasks", "_background_exception", "_instantiated_agents"]
    require("autogen", team, "_output_message_queue", *(f"_runtime.{name}" for name in runtime))
    parts = {type(each).__name__: each for each in team._runtime._instantiated_agents.values()}
    require("autogen", parts["RoundRobinGroupChatManager"], "_active_speakers")
    require("autogen", parts["ChatAgentContainer"], "_agent")
    assert tool_round_limits(team) == {"one": 1}, "Update tool_round_limits in adapters/autogen/internals.py."


def test_langgraph_graphs_show_which_parts_are_async():
    @tool
    async def look() -> str:
        """Looks."""
        return ""

    builder = StateGraph(MessagesState).add_node("tools", ToolNode([look]))
    graph = builder.add_conditional_edges(START, lambda _state: "tools").compile()

    require("langgraph", graph.nodes["tools"], "bound.tools_by_name", "bound.func", "bound.afunc", "subgraphs")
    require("langgraph", next(iter(graph.builder.branches[START].values())), "path")
    assert needs_event_loop(graph)


def test_smolagents_builds_requests_and_keeps_printed_text_where_we_look():
    require("smolagents", smolagents.Model(), "_prepare_completion_kwargs")
    order = list(inspect.signature(smolagents.Model()._prepare_completion_kwargs).parameters)[:4]
    assert order == ["messages", "stop_sequences", "response_format", "tools_to_call_from"]

    executor = smolagents.LocalPythonExecutor([])
    executor.send_tools({"note": lambda: print_for_model(executor, "Seen.")})
    assert executor("note()").logs == "Seen.\n", "Update print_for_model in adapters/smolagents/internals.py."


@pytest.mark.parametrize(
    ("module", "path", "parameters"),
    [
        ("langgraph.pregel._runner", "PregelRunner.tick", ["tasks", "timeout", "get_waiter"]),
        ("langgraph.pregel._runner", "PregelRunner.atick", ["tasks", "timeout", "get_waiter"]),
        ("langgraph.prebuilt.tool_node", "ToolNode._run_one", ["call"]),
        ("langgraph.prebuilt.tool_node", "ToolNode._arun_one", ["call", "input_type", "tool_runtime"]),
        ("langgraph.prebuilt.tool_node", "get_executor_for_config", ["config"]),
        ("langgraph.prebuilt.tool_node", "_get_all_injected_args", ["tool"]),
        ("langchain_core.tools.base", "_create_subset_model", ["name", "model", "field_names", "descriptions"]),
        ("langchain_openai.chat_models.base", "convert_to_openai_tool", ["tool"]),
        ("deepagents.middleware.subagents", "create_sub_agent", ["spec"]),
        ("autogen_agentchat.agents", "AssistantAgent._execute_tool_call", ["tool_call", "workbench"]),
        ("smolagents", "ToolCallingAgent.process_tool_calls", ["chat_message", "memory_step"]),
    ],
)
def test_the_functions_that_we_wrap_take_what_we_pass(module, path, parameters):
    found = inspect.signature(attrgetter(path)(import_module(module))).parameters

    assert [name for name in found if name in parameters] == parameters, f"{path} has changed. Update internals.py."


def test_autogen_keeps_an_agents_tools_and_its_sdk_client_where_we_look():
    client = OpenAIChatCompletionClient(model="gpt-4o", base_url="http://gateway.invalid/v1", api_key="unused")
    boss = AssistantAgent("boss", client, tools=[AgentTool(AssistantAgent("helper", client))])

    require("autogen", client, "_client.chat.completions.create")
    require("autogen", boss._workbench[0], "_tools")
    require("autogen", boss._workbench[0]._tools[0], "_task_runner")
