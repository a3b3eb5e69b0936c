"""A user's own team: its members are nodes, and what its framework declares parallel overlaps in simulated time."""

import asyncio
import operator
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, TypedDict

import pytest
import smolagents
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_agentchat.tools import AgentTool
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import interrupt
from langgraph_supervisor import create_supervisor

from adapters.registry import load_adapter
from are_arena.agents import agent_factory
from tests.support.episodes import run, text_of, writes
from tests.support.scenarios import SAY, call, expect, expect_save, save, say, scenario, tom_writes, wait

ONE_SAVE = scenario(expect_save("save", "loft"), expect("answer", SAY, "save", content="Saved."))
SLOW = {"text": "Found.", "latency": 2}
HELPERS = [f"helper{number}" for number in range(5)]


class Found(TypedDict):
    found: Annotated[list[str], operator.add]


def play(factory, model, played=ONE_SAVE):
    trace = run(played, model, load_adapter(factory), time="measured", limits={"wall_seconds": 60})
    assert trace.status != "agent_error", trace.traceback
    return trace


def starts(trace):
    return [(each.node, each.time - trace.start_time) for each in trace.model_calls]


def fan_out(make_node, names=HELPERS, *, is_async=False, **config):
    @agent_factory("langgraph")
    def build(tools, model):
        builder = StateGraph(Found)
        for name in names:
            builder.add_node(name, make_node(model, tools)).add_edge(START, name)
        graph = builder.compile()

        async def respond(_message):
            return " ".join((await graph.ainvoke({}, config))["found"])

        return respond if is_async else lambda _message: " ".join(graph.invoke({}, config)["found"])

    return build


def asks(model, _tools):
    return lambda _state: {"found": [model.invoke("Look.").text]}


def awaits(model, _tools):
    async def node(_state):
        await asyncio.sleep(0)
        return {"found": [(await model.ainvoke("Look.")).text]}

    return node


@pytest.mark.parametrize(("node", "is_async"), [(asks, False), (asks, True), (awaits, True)])
def test_the_tasks_of_a_superstep_overlap_however_few_cores_there_are(node, is_async):
    names = [f"n{number:02}" for number in range(min(os.cpu_count() + 6, 40))]

    trace = play(fan_out(node, names, is_async=is_async), [SLOW] * len(names))

    assert starts(trace) == [(name, 0) for name in names]
    assert writes(trace)[0][0] == 2
    assert list(trace.team.nodes) == names


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 9), min_size=2, max_size=5), st.booleans())
def test_a_superstep_takes_as_long_as_its_slowest_task(latencies, is_async):
    factory = fan_out(awaits if is_async else asks, HELPERS[: len(latencies)], is_async=is_async)

    trace = play(factory, [{"text": str(each), "latency": each} for each in latencies])

    assert writes(trace) == [(max(latencies), "send_message_to_user", " ".join(map(str, latencies)))]


@pytest.mark.parametrize(("limit", "seconds"), [(1, 10), (2, 6)])
@pytest.mark.parametrize(("node", "is_async"), [(asks, False), (awaits, True)])
def test_a_graphs_own_limit_of_concurrency_holds(node, is_async, limit, seconds):
    assert writes(play(fan_out(node, is_async=is_async, max_concurrency=limit), [SLOW] * 5))[0][0] == seconds


def test_a_users_own_threads_stay_sequential_even_inside_a_branch():
    def threaded(model, _tools):
        def node(_state):
            with ThreadPoolExecutor(2) as pool:
                return {"found": [each.text for each in pool.map(model.invoke, ["Look.", "Look."])]}

        return node

    assert writes(play(fan_out(threaded, ["a", "b"]), [SLOW] * 4))[0][0] == 8


def test_a_blocking_call_in_a_coroutine_holds_the_other_branches_and_does_not_hang():
    def blocks(model, _tools):
        async def node(_state):
            return {"found": [model.invoke("Look.").text]}

        return node

    assert writes(play(fan_out(blocks, is_async=True), [SLOW] * 5))[0][0] == 10


def test_a_notification_wakes_every_branch_that_waits():
    def waits(model, tools):
        return lambda _state: {"found": [create_agent(model, tools).invoke({"messages": ["Go."]})["messages"][-1].text]}

    played = scenario(tom_writes(), expect_save("save", "attic", "tom"))
    trace = play(fan_out(waits, ["a", "b"]), [wait(500), wait(500), SLOW, SLOW], played)

    assert starts(trace) == [("a", 0), ("b", 0), ("a", 30), ("b", 30)]
    assert all("Chats: New message" in text_of(trace.request(each)) for each in trace.model_calls[2:])


def test_a_call_after_a_wait_in_one_reply_still_follows_it():
    trace = play(lambda tools, model: create_agent(model, tools), [[wait(20), save("loft")], say("Saved.")])

    assert writes(trace)[0][0] == 21
    assert (trace.team, {each.node for each in trace.model_calls}) == (None, {"main"})


def test_an_error_in_one_branch_is_the_agents_and_interrupts_are_merged():
    def breaks(_model, _tools):
        return lambda _state: 1 / 0

    def asking(_tools, _model):
        builder = StateGraph(MessagesState)
        for name in "ab":
            builder.add_node(name, lambda _state, name=name: interrupt(name)).add_edge(START, name)
        graph = builder.compile(checkpointer=InMemorySaver())
        return lambda _message: " ".join(each.value for each in graph.invoke({"messages": []})["__interrupt__"])

    assert "ZeroDivisionError" in run(ONE_SAVE, "idle", load_adapter(fan_out(breaks))).stop_detail
    assert writes(play(asking, "idle"))[0][2] == "a b"


def helpers_as_tools(model, tools):
    def as_tool(name):
        helper = create_agent(model, tools)
        return tool(name, description="Helps.")(lambda task: helper.invoke({"messages": [task]})["messages"][-1].text)

    return list(map(as_tool, HELPERS))


def langgraph_boss(tools, model):
    return create_agent(model, helpers_as_tools(model, tools), name="boss")


def tool_node_boss(tools, model):
    helpers = helpers_as_tools(model, tools)
    graph = StateGraph(MessagesState).add_node("tools", ToolNode(helpers))
    graph.add_node("boss", lambda state: {"messages": [model.bind_tools(helpers).invoke(state["messages"])]})
    return graph.add_edge(START, "boss").add_edge("tools", "boss").add_conditional_edges("boss", tools_condition)


def async_tool_node_boss(tools, model):
    graph = tool_node_boss(tools, model).compile()
    return lambda message: graph.ainvoke({"messages": [message]})


def autogen_boss(tools, model):
    helpers = [AssistantAgent(name, model, tools=tools, max_tool_iterations=9) for name in HELPERS]
    as_tools = [AgentTool(each, return_value_as_last_message=True) for each in helpers]
    return AssistantAgent("boss", model, tools=as_tools, max_tool_iterations=9)


def smolagents_boss(tools, model):
    helpers = [smolagents.ToolCallingAgent(tools, model, name=name, description="Helps.") for name in HELPERS]
    return smolagents.ToolCallingAgent([], model, managed_agents=helpers, name="boss")


@pytest.mark.parametrize("boss", [langgraph_boss, tool_node_boss, async_tool_node_boss, autogen_boss, smolagents_boss])
def test_the_delegations_of_one_reply_overlap_and_are_recorded(boss):
    tasks = [call(name, task=f"Look, {name}.") for name in HELPERS]

    trace = play(boss, [tasks, *[SLOW] * 4, save("loft"), {"text": "Found."}, {"text": "Saved."}])

    assert trace.status == "passed"
    assert starts(trace) == [("boss", 0), *((name, 1) for name in HELPERS), ("helper4", 2), ("boss", 3)]
    assert [(each.caller, each.node, each.task, each.end_time - trace.start_time) for each in trace.delegations] == [
        ("boss", name, f"Look, {name}.", 3) for name in HELPERS
    ]
    assert all("Found." in each.answer for each in trace.delegations)
    assert [(each.node, each.delegation) for each in trace.tool_calls] == [("helper4", 4), ("boss", None)]
    assert trace.handoffs == []


@pytest.mark.parametrize("boss", [autogen_boss, smolagents_boss])
def test_tasks_for_an_agent_object_with_one_memory_queue(boss):
    tasks = [call(name, task="Look.") for name in ("helper0", "helper0", "helper1")]

    trace = play(boss, [tasks, *[SLOW] * 3, {"text": "Saved."}])

    assert starts(trace) == [("boss", 0), ("helper0", 1), ("helper1", 1), ("helper0", 3), ("boss", 5)]


def test_speakers_who_take_turns_hand_off():
    def pair(tools, model):
        return RoundRobinGroupChat([AssistantAgent(name, model, tools=tools) for name in ("left", "right")])

    trace = play(pair, "oracle")

    assert [each.node for each in trace.tool_calls] == ["left", "right"]
    assert [(each.caller, each.node) for each in trace.handoffs] == [("left", "right")]
    assert trace.team.topology["edges"] == [{"from": "left", "to": "right"}]
    assert {each.node for each in trace.notifications} == {"left"}


def test_a_supervisors_random_ids_do_not_reach_the_trace():
    def supervised(tools, model):
        clerk = create_agent(model, [each for each in tools if each.name != SAY], name="clerk")
        return create_supervisor([clerk], model=model)

    first, second = (play(supervised, "oracle") for _ in range(2))

    assert (first.status, list(first.team.nodes)) == ("passed", ["supervisor", "clerk"])
    assert first.messages == second.messages
