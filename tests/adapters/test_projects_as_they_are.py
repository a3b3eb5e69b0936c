"""Module-level agents, a langgraph.json and an AutoGen component, and the limits that such projects come with."""

import json
import sys
from pathlib import Path

import pytest
from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.conditions import MaxMessageTermination
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_ext.models.openai import OpenAIChatCompletionClient

from adapters.registry import agent_files, load_adapter
from are_arena import InputError, evaluate
from are_arena.agents import episode_model, episode_tools
from are_arena.arms import Arm
from are_arena.store.rows import row_from
from are_core.models.provider import ModelSpec
from tests.support.episodes import run
from tests.support.scenarios import SAY, expect, expect_save, scenario
from tests.support.shared import ROOT
from tests.support.teams import run_team, team

TASK = scenario(expect_save("first", "loft"), expect("answer", SAY, "first", content="Done."))
ASKS = "from are_arena.agents import episode_model, episode_tools\n"
GRAPH = f"{ASKS}from langchain.agents import create_agent\nagent = create_agent(episode_model(), episode_tools())"
SMOL = f"{ASKS}import smolagents\nagent = smolagents.ToolCallingAgent(episode_tools(), episode_model(), max_steps=9)"
AUTOGEN = f"""{ASKS}from autogen_agentchat.agents import AssistantAgent
agent = AssistantAgent("clerk", episode_model(), tools=episode_tools(), max_tool_iterations=9)"""
IN_A_NODE = f"""{ASKS}from langchain.agents import create_agent
from langgraph.graph import START, MessagesState, StateGraph
def work(state):
    return create_agent(episode_model(), episode_tools()).invoke(state)
agent = StateGraph(MessagesState).add_node(work).add_edge(START, "work").compile()"""


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8-sig")


def failure(trace):
    return row_from(trace, Arm(name="a", agent="react", model=ModelSpec(name="oracle")), "", (), 1).failure.message


def own_tool(city: str) -> str:
    """Looks up the weather."""
    return city


def assistant(**settings):
    client = OpenAIChatCompletionClient(model="gpt-4o", api_key="none")
    return AssistantAgent("clerk", client, tools=[own_tool], **settings)


def dumped(component):
    return json.loads(component.dump_component().model_dump_json())


@pytest.mark.parametrize("text", [GRAPH, SMOL, AUTOGEN, IN_A_NODE], ids=["graph", "smol", "autogen", "in a node"])
def test_a_module_level_agent_is_new_in_each_episode(text):
    write({"mine.py": f"import seen\nseen.runs += 1\nassert seen.runs == 1\n{text}", "seen.py": "runs = 0"})
    adapter = load_adapter("mine.py:agent")

    first, second = run(TASK, "oracle", adapter), run(TASK, "oracle", adapter)

    assert (first.status, second.status) == ("passed", "passed")
    assert first.request(first.model_calls[0]) == second.request(second.model_calls[0])


def test_each_node_of_a_team_gets_its_own_tools_from_a_shared_module():
    uses = GRAPH.replace("episode_tools())", "TOOLS)")
    write({"mine.py": f"from kit import TOOLS\n{uses}", "kit.py": f"{ASKS}TOOLS = episode_tools()"})
    nodes = {"boss": {"framework": "mine.py:agent"}, "hand": {"framework": "mine.py:agent", "apps": ["RentAFlat"]}}

    trace = run_team(TASK, team("boss > hand", **nodes), "oracle")

    assert trace.status == "passed"
    assert [call.node for call in trace.tool_calls if call.tool.startswith("RentAFlat")] == ["hand"]


@pytest.mark.parametrize("name", ["agent", "make"])
def test_a_langgraph_json_with_a_package_in_src(name):
    files = {
        "app/langgraph.json": {
            "dependencies": [".", "langchain_openai"],
            "graphs": {"my-agent": f"./src/bot/graph.py:{name}", "other": {"path": "bot.graph:agent"}},
        },
        "app/src/bot/__init__.py": "from bot.graph import agent",
        "app/src/bot/graph.py": f"from . import words\n{GRAPH}\nasync def make(config):\n    return agent",
        "app/src/bot/words.py": "",
    }
    write(files)

    for graph in ("my-agent", "other"):
        assert run(TASK, "oracle", load_adapter(f"app/langgraph.json:{graph}")).status == "passed"
    assert set(agent_files("app/langgraph.json:my-agent")) == {Path.cwd() / each for each in files}


@pytest.mark.parametrize("version", [1, 2])
def test_an_autogen_component_keeps_its_prompt_and_tools(version):
    component = dumped(assistant(system_message="Be brief.", max_tool_iterations=9))
    if version == 1:
        component["component_version"] = 1
        component["config"]["tools"] = component["config"].pop("workbench")[0]["config"]["tools"]
    write({"clerk.json": component})

    trace = run(TASK, "oracle", load_adapter("clerk.json"))

    assert (trace.status, trace.unmetered) == ("passed", False)
    assert "Be brief." in trace.messages[0]["content"]
    assert {"own_tool", "RentAFlat__save_apartment"} < {tool["function"]["name"] for tool in trace.toolsets[0]}


def test_json_files_are_told_from_topologies_in_an_experiment():
    group = RoundRobinGroupChat([assistant(max_tool_iterations=9)], max_turns=1)
    source = str(ROOT / "examples/scenarios/search_print_run.json")
    write({"lab/team.json": dumped(group), "lab/langgraph.json": {"graphs": {"a": "g.py:agent"}}, "lab/g.py": GRAPH})
    write({"lab/topology.json": {"entry": "boss", "agents": {"boss": {"framework": "team.json"}}}})
    agents = ["team.json", "langgraph.json", "topology.json"]
    write({"lab/study.yaml": json.dumps({"sources": [source], "agents": agents, "repeats": 2})})

    rows = evaluate("lab/study.yaml", out="run", progress=False, report=False).rows

    assert sorted((row.arm, row.status) for row in rows) == sorted((agent, "passed") for agent in agents * 2)


def test_with_intercept_a_project_keeps_its_own_client(server):
    graph = GRAPH.replace("episode_model(),", f"ChatOpenAI(model='gpt-4o', base_url={server.url!r}),")
    write(
        {
            "langgraph.json": {"graphs": {"a": "./g.py:agent"}},
            "g.py": f"from langchain_openai import ChatOpenAI\n{graph}",
        }
    )
    source = ROOT / "examples/scenarios/search_print_run.json"

    rows = evaluate(source, agent="langgraph.json", intercept=True, repeats=2, progress=False, report=False).rows

    assert [(row.status, row.unmetered) for row in rows] == [("passed", False)] * 2
    assert not server.requests


ASSISTANT = "autogen_agentchat.agents.AssistantAgent"


@pytest.mark.parametrize(
    ("agent", "content", "message"),
    [
        (
            "a.py:agent",
            "import smolagents\nagent = smolagents.ToolCallingAgent([], smolagents.Model())",
            "episode_tools()",
        ),
        ("a.py:agent", f"import smolagents\n{GRAPH}", 'as in episode_tools("langgraph")'),
        ("langgraph.json", "{", "langgraph.json: invalid JSON"),
        ("langgraph.json", {"graphs": []}, "graphs: should name each graph"),
        ("langgraph.json", {"graphs": {"a": "a.py:a", "b": "b.py:b"}}, "Name one, as in langgraph.json:a"),
        ("langgraph.json:c", {"graphs": {"a": "a.py:a"}}, "unknown graph 'c'"),
        ("langgraph.json", {"graphs": {"a": "./a.ts:graph"}}, "graphs.a: should be FILE.py:NAME"),
        ("langgraph.json", {"graphs": {"a": "a.py:a"}}, "a.py: cannot be read"),
        ("a.json", [], "expected a langgraph.json"),
        ("a.json", {"provider": "autogen_agentchat.agents.UserProxyAgent"}, "waits for a keyboard"),
        ("a.json", {"provider": "autogen_agentchat.conditions.MaxMessageTermination"}, "has no AssistantAgent"),
        ("a.json", {"provider": ASSISTANT, "config": {}}, "a.json: AutoGen cannot load it: name: is required"),
    ],
)
def test_a_mistake_is_explained_before_the_run(agent, content, message):
    write({agent.partition(":")[0]: content})

    with pytest.raises(InputError) as raised:
        load_adapter(agent)

    assert message in str(raised.value)


def test_outside_an_episode_there_are_no_tools_and_no_model():
    assert episode_tools() == []
    with pytest.raises(RuntimeError, match="there is no episode here"):
        episode_model()


@pytest.mark.filterwarnings("ignore:create_react_agent")
@pytest.mark.parametrize(
    ("text", "words"),
    [
        (AUTOGEN.replace(", max_tool_iterations=9", ""), "after one round of tools: raise its max_tool_iterations"),
        (AUTOGEN.replace("=9", "=1, reflect_on_tool_use=True"), "max_tool_iterations"),
        (SMOL.replace("=9", "=1"), "max_steps=1"),
        (f"{GRAPH}.with_config(recursion_limit=2)", "recursion_limit"),
        (
            GRAPH.replace("langchain.agents import", "langgraph.prebuilt import create_react_agent as")
            + ".with_config(recursion_limit=2)",
            "raise recursion_limit",
        ),
    ],
    ids=["autogen", "reflecting", "smolagents", "langgraph", "prebuilt"],
)
def test_a_frameworks_own_limit_is_named(text, words):
    write({"mine.py": text})
    longer = scenario(expect_save("a", "loft"), expect_save("b", "attic", "a"), expect("c", SAY, "b", content="Done."))

    assert words in failure(run(longer, "oracle", load_adapter("mine.py:agent")))


def test_a_teams_limit_is_named_and_a_wrong_answer_is_not_put_down_to_one():
    write({"team.json": dumped(RoundRobinGroupChat([assistant()], termination_condition=MaxMessageTermination(2)))})
    write({"mine.py": AUTOGEN})

    assert "max_messages of its MaxMessageTermination" in failure(run(TASK, "oracle", load_adapter("team.json")))
    assert run(TASK, "idle", load_adapter("mine.py:agent")).framework_limits == []
