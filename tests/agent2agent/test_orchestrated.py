"""Topologies that a framework's own orchestrator runs."""

import json
from typing import Literal

import networkx as nx
import pytest
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.conditions import TextMentionTermination
from autogen_agentchat.teams import MagenticOneGroupChat, SelectorGroupChat
from langchain.agents import create_agent
from langgraph.graph import END, START, MessagesState, StateGraph
from pydantic import BaseModel

from adapters.frameworks import BUILT_IN_TEAMS
from adapters.registry import load_adapter
from agent2agent.topology import Topology
from are_arena import InputError, evaluate, teams
from scenarios.suite import SUBSETS
from scenarios.suite.drawing import Slot, builder_of
from tests.support.episodes import run, text_of, writes
from tests.support.sampling import share_of
from tests.support.scenarios import SAY, call, expect, expect_save, save, say, scenario, tom_writes, wait
from tests.support.shared import ROOT
from tests.support.teams import by_name, requests_of, run_team, team, tools_of

ONE_SAVE = scenario(expect_save("save", "loft"), expect("answer", SAY, "save", content="Saved."))
AFTER_TOM = scenario(tom_writes(), expect_save("save", "attic", "tom"))
TIMED = ROOT / "examples/scenarios/time_cab_after_proofs.json"
DELEGATING = ["langgraph-deep", "smolagents-managed"]
NESTING = [*DELEGATING, "langgraph-supervisor", "langgraph-swarm", "autogen-swarm"]
QUIETLY = {"progress": False, "report": False}


def give(orchestrator, node, task, *steps):
    deep = call("task", subagent_type=node, description=task)
    return (deep if orchestrator == "langgraph-deep" else call(node, task=task)) | {"steps": list(steps)}


@pytest.mark.parametrize("orchestrator", BUILT_IN_TEAMS)
def test_each_team_passes_its_share_of_the_smoke_suite_and_replays(orchestrator, tmp_path, are):
    slots = share_of([Slot(0, position) for position in SUBSETS["smoke"]], orchestrator, BUILT_IN_TEAMS)

    result = evaluate([*map(builder_of, slots), TIMED], agent=orchestrator, out=tmp_path / "run", **QUIETLY)

    assert [row.scenario_id for row in result.rows if not row.passed] == []
    for row in result.rows:
        assert sum(use.model_calls for use in row.nodes.values()) == row.model_calls
        assert sum(use.input_tokens for use in row.nodes.values()) == row.input_tokens
        assert ("chat-manager" in row.nodes) == (row.arm in ("autogen-selector", "autogen-magentic"))
    status, output = are("replay", str(tmp_path / "run"), "--scenario", TIMED.stem)
    assert status == 0, output


@pytest.mark.parametrize("orchestrator", NESTING)
def test_a_chain_is_built_with_each_nodes_tools_and_instructions(orchestrator):
    chain = team("boss > lead", "lead > hand", hand={"apps": ["RentAFlat"], "instructions": "Mind the stairs."})

    trace = run_team(ONE_SAVE, chain.run_by(orchestrator), "oracle")

    assert trace.status == "passed", trace.traceback
    assert [each.node for each in trace.model_calls] == ["boss", "lead", "hand", "hand", "lead", "boss"]
    passes = trace.delegations if orchestrator in DELEGATING else trace.handoffs
    assert [(each.caller, each.node) for each in passes][:2] == [("boss", "lead"), ("lead", "hand")]
    assert {name.partition("__")[0] for name in tools_of(trace, "hand") if "__" in name} <= {"RentAFlat", "SystemApp"}
    told = {node: text_of(requests_of(trace, node)[0]) for node in ("boss", "hand")}
    assert ("Mind the stairs." in told["hand"], "Mind the stairs." in told["boss"]) == (True, False)
    assert "2030-03-17 18:00" in told["hand"]


def test_each_node_calls_its_own_model_and_the_manager_the_entrys(server, tmp_path):
    said = {"big": ["hand", "boss", "Done. TERMINATE"], "small": ["Nothing found."]}
    server.answer = lambda body: said[body["model"]].pop(0)
    graph = nx.DiGraph(
        [("boss", "hand"), ("boss", "foot"), ("boss", "head")], entry="boss", orchestrator="AutoGen-Selector"
    )
    nx.set_node_attributes(
        graph, {"boss": "openai/big"} | dict.fromkeys(["hand", "foot", "head"], "openai/small"), "model"
    )

    (row,) = evaluate(TIMED, agent=graph, api_base=server.url, judge="exact", out=tmp_path / "run", **QUIETLY).rows

    used = {name: (use.model, use.model_calls) for name, use in row.nodes.items() if use.model_calls}
    assert used == {"boss": ("openai/big", 1), "hand": ("openai/small", 1), "chat-manager": ("openai/big", 2)}
    assert "hand said:\nNothing found." in text_of(server.requests[-1]["messages"])


@pytest.mark.parametrize("orchestrator", DELEGATING)
def test_five_parallel_calls_of_two_seconds_cost_two(orchestrator):
    names = [f"hand{number}" for number in range(5)]
    star = team(*(f"boss > {name}" for name in names)).run_by(orchestrator)
    slow = {"text": "Found.", "latency": 2}
    steps = [[give(orchestrator, name, f"Look, {name}.", slow) for name in names]]

    trace = run_team(ONE_SAVE, star, [*steps, save("loft"), say("Saved.")], time="measured")

    assert trace.status == "passed", trace.traceback
    assert [(each.node, each.time - trace.start_time) for each in trace.model_calls[1:6]] == [
        (name, 1) for name in names
    ]
    assert writes(trace)[0][0] == 4


@pytest.mark.parametrize("orchestrator", DELEGATING)
def test_a_task_is_capped_and_its_caller_is_told_what_was_changed(orchestrator):
    pair = team("boss > hand", hand={"apps": ["RentAFlat"], "max_calls": 1}).run_by(orchestrator)

    trace = run_team(ONE_SAVE, pair, [give(orchestrator, "hand", "Go.", save("loft"), save("barn")), say("Saved.")])

    assert (trace.status, trace.delegations[0].outcome) == ("passed", "capped")
    assert "had made these changes:\n- RentAFlat__save_apartment" in text_of(requests_of(trace, "boss")[-1])


@pytest.mark.parametrize("orchestrator", DELEGATING)
def test_a_sub_agent_hears_only_the_apps_that_it_lists(orchestrator):
    listening = team("boss > hand", "boss > deaf", hand={"apps": ["RentAFlat"], "notifications": ["Chats"]})
    steps = [
        give(orchestrator, "hand", "Wait.", wait(500), save("attic")),
        give(orchestrator, "deaf", "Go."),
        say("Done."),
    ]

    trace = run_team(AFTER_TOM, listening.run_by(orchestrator), steps)

    assert trace.status == "passed", trace.traceback
    heard = {node: "Chats: New message" in text_of(requests_of(trace, node)[-1]) for node in ("boss", "hand", "deaf")}
    assert heard == {"boss": True, "hand": True, "deaf": False}


@pytest.mark.parametrize("orchestrator", sorted(set(BUILT_IN_TEAMS) - set(DELEGATING)))
def test_in_a_shared_conversation_whoever_acts_can_wait_and_is_notified(orchestrator):
    steps = [call("RentAFlat__list_saved_apartments"), wait(500), save("attic"), say("Done.")]

    trace = run_team(AFTER_TOM, by_name(orchestrator), steps)

    assert (trace.status, [each.node for each in trace.tool_calls[:3]]) == ("passed", ["services"] * 3)
    assert "Chats: New message" in text_of(requests_of(trace, "services")[-1])


def test_the_general_purpose_sub_agent_is_a_node_that_cannot_speak_to_the_user():
    steps = [give("langgraph-deep", "general-purpose", "Think.", {"text": "Thought."}), save("loft"), say("Saved.")]

    trace = run_team(ONE_SAVE, by_name("langgraph-deep"), steps)

    assert (trace.status, "general-purpose" in trace.team.nodes) == ("passed", True)
    assert SAY not in tools_of(trace, "general-purpose")


@pytest.mark.parametrize("orchestrator", BUILT_IN_TEAMS)
def test_the_teams_limit_binds_and_an_idle_team_sends_nothing(orchestrator):
    looks = [call("Shopping__list_cart")] * 9
    limited = run_team(ONE_SAVE, by_name(orchestrator), looks, limits={"team_model_calls": 6, "model_calls": 2})
    idle = run_team(ONE_SAVE, by_name(orchestrator), "idle")

    assert (limited.status, len(limited.model_calls)) == ("budget", 6)
    assert (idle.status, idle.stop_reason, idle.tool_calls) == ("failed", "duration", [])


def test_a_deadline_that_the_orchestrators_calls_miss_is_a_failure():
    urgent = scenario(expect_save("save", "loft", delay=10), expect("answer", SAY, "save", content="Saved."))
    slow = {"time": "5"}

    assert run_team(urgent, by_name("autogen-magentic"), "oracle", **slow).status == "failed"
    assert run(urgent, "oracle", **slow).status == "passed"


def test_one_file_is_crossed_with_orchestrators_and_our_own_delegation(tmp_path, are):
    (tmp_path / "team.yaml").write_text(
        "preset: planner_over_executors\norchestrator: autogen-swarm\n", encoding="utf-8"
    )
    out = tmp_path / "run"
    names = ["none", "autogen-swarm", "smolagents-managed"]

    result = evaluate(TIMED, agent=str(tmp_path / "team.yaml"), orchestrator=names, out=out, **QUIETLY)

    played = {row.arm.partition("@")[2]: (row.nodes["planner"].framework, row.passed) for row in result.rows}
    assert played == {f"orchestrator={name}": (name.replace("none", "react"), True) for name in names}
    assert are("replay", str(out))[0] == 0


@pytest.mark.parametrize(
    ("orchestrator", "change", "reason"),
    [
        ("langgraph-supervisor", {"edges": [["a", "b"], ["b", "c"], ["c", "b"]]}, "form a cycle through b, c"),
        ("autogen-selector", {"edges": [["a", "b"], ["b", "c"]]}, r"agents\.c: .*a group chat has no levels"),
        ("smolagents-managed", {"edges": [["a", "b", "async"], ["a", "c"]]}, r"edges\[0\]\.mode: .*no async edges"),
        ("langgraph-deep", {"b": {"memory": "kept"}}, "start each task anew"),
        ("langgraph-swarm", {"b": {"memory": "fresh"}}, "share one conversation"),
        ("autogen-swarm", {"b": {"notifications": ["Chats"]}}, "all hear the same"),
        ("autogen-magentic", {"b": {"max_calls": 3}}, "no tasks to limit"),
        ("langgraph-deep", {"b": {"framework": "cmd:true"}}, "cannot hold one of yours"),
        ("langgraph-deep", {"b": {"framework": "langgraph", "options": {"todo_list": True}}}, "options of langgraph"),
        ("langgraph-swarn", {}, "Did you mean 'langgraph-swarm'"),
    ],
)
def test_what_an_orchestrator_cannot_express_is_refused_before_any_call(orchestrator, change, reason, tmp_path, server):
    edges = [dict(zip(("from", "to", "mode"), each, strict=False)) for each in change.get("edges", ["ab", "ac"])]
    agents = {name: change.get(name, {}) for name in "abc"}
    path = tmp_path / "team.json"
    path.write_text(
        json.dumps({"entry": "a", "orchestrator": orchestrator, "agents": agents, "edges": edges}), encoding="utf-8"
    )

    with pytest.raises(InputError, match=f"team.json, line 1: .*{reason}"):
        evaluate(TIMED, agent=str(path), model="m", api_base=server.url, judge="exact", out=tmp_path / "run")
    assert server.requests == []


def test_a_framework_is_still_required_without_an_orchestrator():
    with pytest.raises(ValueError, match="is required"):
        Topology.model_validate({"entry": "a", "agents": {"a": {}}})
    with pytest.raises(InputError, match=r"planner\.framework: is required"):
        teams.planner_over_executors({}, {"framework": "react"})

    assert teams.hierarchy({}, {}, orchestrator="langgraph-deep").graph["orchestrator"] == "langgraph-deep"


def autogen_members(tools, model):
    flats = [each for each in tools if each.name.startswith("RentAFlat")]
    return [
        AssistantAgent("talker", model, description="Talks."),
        AssistantAgent("idler", model, description="Idles."),
        AssistantAgent("finder", model, tools=flats, description="Uses RentAFlat.", max_tool_iterations=9),
    ]


def own_selector(tools, model):
    stop = TextMentionTermination("Saved.")
    return SelectorGroupChat(autogen_members(tools, model), model, termination_condition=stop)


def own_magentic(tools, model):
    return MagenticOneGroupChat(autogen_members(tools, model), model)


class Route(BaseModel):
    reason: str
    next: Literal["FINISH", "finder"]


def own_router(tools, model):
    def route(state):
        return model.with_structured_output(Route).invoke(state["messages"]).next.replace("FINISH", END)

    graph = StateGraph(MessagesState).add_node("router", lambda _state: {}).add_edge(START, "router")
    graph.add_node("finder", create_agent(model, [each for each in tools if each.name.startswith("RentAFlat")]))
    return graph.add_conditional_edges("router", route).add_edge("finder", "router")


@pytest.mark.parametrize(
    ("factory", "chooser"), [(own_selector, "chat-manager"), (own_magentic, "chat-manager"), (own_router, "router")]
)
def test_the_oracle_chooses_speakers_and_fills_in_structured_output_for_a_users_team(factory, chooser):
    trace = run(ONE_SAVE, "oracle", load_adapter(factory))

    assert trace.status == "passed", trace.traceback
    assert (trace.model_calls[0].node, trace.tool_calls[0].node) == (chooser, "finder")
