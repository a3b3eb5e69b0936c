"""Users' agents on the real frameworks."""

import asyncio
import json
import operator
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, TypedDict

import pytest
import smolagents
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.conditions import HandoffTermination, TextMentionTermination
from autogen_agentchat.teams import RoundRobinGroupChat, Swarm
from autogen_core.model_context import BufferedChatCompletionContext
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, HumanMessage, RemoveMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import interrupt
from pydantic import BaseModel

from adapters.autogen.gateways import GatewayClient
from adapters.registry import load_adapter
from adapters.smolagents.gateways import GatewayModel
from are_arena import evaluate
from are_arena.agents import agent_factory
from are_core.models.reply import Reply, RequestedCall
from tests.support.episodes import run, text_of, writes
from tests.support.model_server import in_dialect
from tests.support.scenarios import SAY, ask, call, expect, expect_save, save, say, scenario, tom_writes, wait
from tests.support.shared import ROOT
from tests.support.teams import run_team
from tests.support.teams import team as topology_of

ONE_SAVE = scenario(expect_save("save", "loft"), expect("answer", SAY, "save", content="Saved."))
AFTER_TOM = scenario(tom_writes(), expect_save("save", "attic", "tom"))
TWO_TURNS = scenario(
    expect_save("save", "loft"),
    expect("first", SAY, "save", content="Saved."),
    ask("again", "first", 40, content="Now the barn."),
    expect_save("save-again", "barn", "again"),
    expect("second", SAY, "save-again", content="Both saved."),
)
NOTIFICATION = "Chats: New message"
LOOK = call("Shopping__list_cart")


def play(played, model, factory, **settings):
    trace = run(played, model, load_adapter(factory), **settings)
    return trace, [text_of(trace.request(each)) for each in trace.model_calls]


def loop_graph(act, tools):
    graph = StateGraph(MessagesState)
    graph.add_node("act", act)
    graph.add_node("tools", ToolNode(tools))
    graph.add_edge(START, "act")
    graph.add_conditional_edges("act", tools_condition)
    graph.add_edge("tools", "act")
    return graph


def sync_graph(tools, model):
    return loop_graph(lambda state: {"messages": [model.bind_tools(tools).invoke(state["messages"])]}, tools)


def async_sub_graph(tools, model):
    async def act(state):
        return {"messages": [await model.bind_tools(tools).ainvoke(state["messages"])]}

    outer = StateGraph(MessagesState).add_node("inner", loop_graph(act, tools).compile()).add_edge(START, "inner")
    return outer.compile(checkpointer=InMemorySaver())


def streamed_by_a_function(tools, model):
    graph = create_agent(model, tools, checkpointer=InMemorySaver())
    return lambda message: list(graph.stream({"messages": [message]}, stream_mode="messages"))[-1][0]


def assistant(tools, model):
    return AssistantAgent("assistant", model, tools=tools, max_tool_iterations=50, model_client_stream=True)


def team(tools, model):
    return RoundRobinGroupChat([assistant(tools, model)], max_turns=1)


def tool_calling_agent(tools, model):
    return smolagents.ToolCallingAgent(tools, model, stream_outputs=True)


def code_agent(tools, model):
    return smolagents.CodeAgent(tools, model, return_full_result=True)


async def threaded_function(tools, model):
    history = []

    def run_late_if_first(position, requested):
        time.sleep(0.05 * (position == 0))
        return {
            "role": "tool",
            "tool_call_id": requested.id,
            "content": tools.call(requested.name, requested.arguments).text,
        }

    async def respond(message):
        await asyncio.sleep(0)
        history.append({"role": "user", "content": message})
        while (reply := model.complete(history, [tool.schema for tool in tools])).calls:
            with ThreadPoolExecutor(4) as pool:
                history.extend([reply.as_message(), *pool.map(run_late_if_first, range(99), reply.calls)])
        return reply.text

    return respond


SHAPES = [sync_graph, async_sub_graph, streamed_by_a_function, assistant, team, tool_calling_agent, code_agent]


@pytest.mark.parametrize("factory", [*SHAPES, agent_factory("plain")(threaded_function)])
def test_every_shape_is_briefed_keeps_order_and_remembers(factory, capfd, patience):
    played = scenario(
        *(expect_save(flat, flat) for flat in ("loft", "attic", "barn")),
        expect("first", SAY, ["loft", "attic", "barn"], content="Saved."),
        ask("again", "first", 40, content="Anything else?"),
        expect("second", SAY, "again", content="No."),
    )
    steps = [[save("loft"), save("attic"), save(7), save("barn")], {"text": "Saved."}, LOOK, say("No.")]

    trace, requests = play(played, steps, factory)

    assert (trace.status, trace.unmetered, trace.briefed) == ("passed", False, True), trace.traceback
    assert [(time, text) for time, _, text in writes(trace)] == [
        *[(1, flat) for flat in ("loft", "attic", "barn")],
        (2, "Saved."),
        (44, "No."),
    ]
    assert requests[-1].count("This conversation began on") == 1
    assert requests[-1].index("should be a valid string, got 7") < requests[-1].index("Anything else?")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("file", ["langgraph_graph", "autogen_team", "smolagents_manager"])
def test_the_examples_pass_a_time_and_an_adaptability_scenario(file, tmp_path):
    sources = [
        ROOT / f"examples/scenarios/{name}.json" for name in ("time_cab_after_proofs", "adaptability_moved_lunch")
    ]

    result = evaluate(
        sources, agent=f"{ROOT}/examples/agents/{file}.py:build", out=tmp_path / "run", progress=False, report=False
    )

    assert sorted((row.capability, row.status) for row in result.rows) == [
        ("adaptability", "passed"),
        ("time", "passed"),
    ]


def test_news_reaches_a_graph_that_summarises_its_history_away():
    def forgetful(tools, model):
        def act(state):
            if len(state["messages"]) > 4:
                model.invoke([HumanMessage("Summarise.")])
                forgotten = [RemoveMessage(each.id) for each in state["messages"]]
                return {"messages": [*forgotten, HumanMessage("Summary."), think([HumanMessage("Summary.")])]}
            return {"messages": [think(state["messages"])]}

        think = model.bind_tools(tools).invoke
        return loop_graph(act, tools)

    trace, requests = play(AFTER_TOM, [LOOK, wait(500), LOOK, save("attic"), say("Done.")], forgetful)

    assert trace.status == "passed"
    assert [request.count(NOTIFICATION) for request in requests] == [0, 0, *[1] * (len(requests) - 2)]
    assert "Please see to it." not in requests[3]


def test_news_reaches_every_member_of_a_team_that_trims():
    def pair(tools, model):
        members = [
            AssistantAgent(
                name, model, tools=tools, system_message=name, model_context=BufferedChatCompletionContext(3)
            )
            for name in ("left", "right")
        ]
        return RoundRobinGroupChat(members)

    trace, requests = play(AFTER_TOM, [wait(500), LOOK, LOOK, LOOK, save("attic"), say("Done.")], pair)

    assert trace.status == "passed"
    assert [request.count(NOTIFICATION) for request in requests] == [0, 1, 1, 1, 1, 1]
    assert "left said:" in requests[1]


def test_news_reaches_a_manager_and_the_agent_that_it_manages():
    def managed(tools, model):
        worker = smolagents.ToolCallingAgent(tools, model, name="worker", description="Does it.")
        return smolagents.ToolCallingAgent([], model, managed_agents=[worker])

    steps = [call("worker", task="Wait."), wait(500), save("attic"), {"text": "Saved."}, {"text": "Done."}]

    trace, requests = play(AFTER_TOM, steps, managed)

    assert trace.status == "passed"
    assert [request.count(NOTIFICATION) for request in requests] == [0, 0, 1, 1, 1]


def test_a_swarm_is_handed_back_to_and_the_oracle_finds_the_member_with_the_tools():
    def swarm(tools, model):
        desk = AssistantAgent("desk", model, handoffs=["clerk"])
        clerk = AssistantAgent("clerk", model, tools=tools, handoffs=["user"], max_tool_iterations=9)
        return Swarm(
            [desk, clerk], termination_condition=HandoffTermination("user") | TextMentionTermination("TERMINATE")
        )

    steps = [
        save("loft"),
        [call("transfer_to_user"), {"text": "Saved."}],
        save("barn"),
        {"text": "Both saved. TERMINATE"},
    ]

    assert [text for _, _, text in writes(play(TWO_TURNS, steps, swarm)[0])] == [
        "loft",
        "Saved.",
        "barn",
        "Both saved.",
    ]
    assert play(TWO_TURNS, "oracle", swarm)[0].status == "passed"


def test_the_oracle_answers_in_text_if_the_agent_has_no_tool_for_messages():
    def without(tools, model):
        return create_agent(model, [tool for tool in tools if tool.name != SAY])

    assert play(TWO_TURNS, "oracle", without)[0].status == "passed"


class Branches(TypedDict):
    question: str
    found: Annotated[list[str], operator.add]


class Choice(BaseModel):
    flat: str


@pytest.mark.parametrize("is_async", [False, True])
def test_parallel_branches_of_a_graph_with_its_own_state_run_in_order(is_async):
    def fan_out(tools, model):
        def branch(pause):
            def choose(state):
                time.sleep(pause)
                return {"found": [f"{pause} {model.with_structured_output(Choice).invoke(state['question']).flat}"]}

            return choose

        graph = StateGraph(Branches)
        for name, pause in {"a": 0.1, "b": 0.05, "c": 0}.items():
            graph.add_node(name, branch(pause)).add_edge(START, name)

        async def respond(message):
            return (await graph.compile().ainvoke({"question": message}))["found"]

        return respond if is_async else lambda message: graph.compile().invoke({"question": message})["found"]

    trace, _ = play(ONE_SAVE, [call("Choice", flat=flat) for flat in "xyz"], fan_out)

    assert json.loads(writes(trace)[0][2]) == ["0.1 x", "0.05 y", "0 z"]


def test_a_graph_without_messages_is_told_what_to_return():
    def shapeless(tools, model):
        return StateGraph(Branches).add_node("a", lambda state: {}).add_edge(START, "a")

    trace, _ = play(ONE_SAVE, "oracle", shapeless)

    assert trace.status == "agent_error"
    assert "lambda message: graph.invoke" in trace.stop_detail


def test_an_interrupt_is_a_question_that_the_next_message_answers():
    def asking(tools, model):
        def act(state):
            return {"messages": [AIMessage(interrupt("Which?").splitlines()[-1])]}

        return StateGraph(MessagesState).add_node(act).add_edge(START, "act").compile(checkpointer=InMemorySaver())

    played = scenario(
        expect("first", SAY, content="Which?"),
        ask("again", "first", content="The barn."),
        expect("second", SAY, "again", content="The barn."),
    )

    assert play(played, "idle", asking)[0].status == "passed"


class OwnModel:
    """Stands where a user's own client would: it saves the attic once it has read the news, and never stops."""

    def __init__(self):
        self.calls = 0

    def complete(self, messages, tools=(), **options):
        self.calls += 1
        seen = text_of(messages[1:])
        step = say("Done.") if "Saved apartment" in seen else save("attic") if NOTIFICATION in seen else wait(500)
        reply = in_dialect(step, {"messages": messages, "tools": tools, **options}, self.calls)
        calls = [(each["id"], *each["function"].values()) for each in reply.get("tool_calls", ())]
        return Reply(reply["content"], tuple(RequestedCall(*each[:2], json.loads(each[2])) for each in calls))


@pytest.mark.parametrize("framework", ["langgraph", "autogen", "smolagents", "code"])
def test_an_agent_with_its_own_model_is_notified_marked_and_stopped(framework):
    own = OwnModel()

    class Chat(GenericFakeChatModel):
        def bind_tools(self, tools, **_options):
            return self

        def invoke(self, messages, *_, **__):
            (asked,) = own.complete([{"content": each.text} for each in messages]).calls
            return AIMessage("", tool_calls=[{"id": asked.id, "name": asked.name, "args": asked.arguments}])

    @agent_factory("smolagents" if framework == "code" else framework)
    def build(tools, _model, instructions):
        if framework == "langgraph":
            return sync_graph(tools, Chat(messages=iter([])))
        if framework == "autogen":
            return RoundRobinGroupChat([assistant(tools, GatewayClient(own))])
        return (code_agent if framework == "code" else tool_calling_agent)(tools, GatewayModel(own))

    trace, _ = play(AFTER_TOM, "idle", build)

    assert (trace.status, trace.unmetered, trace.briefed, trace.model_calls) == ("passed", True, True, [])
    assert writes(trace)[0] == (31, "save_apartment", "attic")
    calls_at_the_end = own.calls
    time.sleep(0.2)
    assert own.calls <= calls_at_the_end + 1


@pytest.mark.parametrize("factory", [sync_graph, async_sub_graph, assistant, team, tool_calling_agent])
def test_a_crash_keeps_the_users_traceback(factory):
    def my_broken_hook(*_, **__):
        raise KeyError("no such setting")

    @agent_factory(
        {sync_graph: "langgraph", async_sub_graph: "langgraph", tool_calling_agent: "smolagents"}.get(
            factory, "autogen"
        )
    )
    def build(tools, model):
        gateway = getattr(model, "gateway", None) or model._gateway
        gateway.complete = my_broken_hook
        return factory(tools, model)

    trace, _ = play(ONE_SAVE, "oracle", build)

    assert trace.status == "agent_error"
    assert "no such setting" in trace.stop_detail
    assert "in my_broken_hook" in trace.traceback


def test_the_briefing_is_given_once_or_declined():
    def takes(tools, model, instructions):
        return create_agent(model, tools, system_prompt=f"Mine. {instructions}")

    def leaves(tools, model):
        return create_agent(model, tools, system_prompt="Mine.")

    def system_prompt(factory):
        trace, _ = play(ONE_SAVE, "oracle", factory)
        return trace.messages[0]["content"], trace.briefed

    briefing = run(ONE_SAVE, "idle").messages[0]["content"]

    assert system_prompt(takes) == (f"Mine. {briefing}", True)
    assert system_prompt(leaves) == (f"{briefing}\n\nMine.", True)
    assert system_prompt(agent_factory(briefing=False)(leaves)) == ("Mine.", False)


@pytest.mark.parametrize("factory", SHAPES)
def test_a_sub_agent_with_kept_memory_is_capped_and_then_takes_another_task(factory):
    hand = {"framework": factory, "apps": ["RentAFlat"], "max_calls": 2, "memory": "kept"}
    tasks = [[save("attic"), save("barn"), save("barn")], [save("loft")]]
    steps = [call("hand__expert_agent", task="Go.") | {"steps": each} for each in tasks]

    trace = run_team(ONE_SAVE, topology_of("boss > hand", hand=hand), steps, limits={"wall_seconds": 60})

    assert [each.outcome for each in trace.delegations] == ["capped", "answered"], trace.traceback
    assert [flat for _, _, flat in writes(trace)] == ["attic", "barn", "loft"]


def test_a_team_of_two_ends_quietly_however_it_ends(caplog):
    adapter = load_adapter(f"{ROOT}/examples/agents/autogen_team.py:build")

    assert run(TWO_TURNS, "oracle", adapter).status == "passed"
    assert run(TWO_TURNS, "oracle", adapter, limits={"model_calls": 2}).status == "budget"
    assert caplog.records == []


def test_a_real_client_of_the_users_own_is_offered_the_tools_with_their_optional_arguments(server):
    def build(tools, _model):
        return smolagents.ToolCallingAgent(tools, smolagents.OpenAIModel("mine", api_base=server.url, api_key="none"))

    server.play([wait(500), save("attic"), {"text": "Done."}])

    trace, _ = play(AFTER_TOM, "idle", build)

    assert (trace.status, trace.unmetered, trace.scripted) == ("passed", True, False)
    assert NOTIFICATION in text_of(server.requests[1]["messages"])
    offered = {tool["function"]["name"]: tool["function"]["parameters"] for tool in server.requests[0]["tools"]}
    assert offered["Contacts__get_contacts"]["required"] == []


def test_the_oracle_ends_the_talk_of_a_team_that_is_a_sub_agent():
    hand = {"framework": f"{ROOT}/examples/agents/autogen_team.py:build", "apps": ["RentAFlat"]}

    trace = run_team(ONE_SAVE, topology_of("boss > hand", hand=hand), "oracle")

    assert (trace.status, trace.delegations[0].answer) == ("passed", "Done.")
