"""Finding a user's factory, and running it from files, notebooks and topologies."""

import subprocess
import sys
from functools import partial

import networkx as nx
import pytest

from adapters.registry import agent_digest, agent_label, load_adapter, runs_foreign_code
from are_arena import InputError, evaluate
from are_arena.agents import agent_factory
from tests.support.episodes import run
from tests.support.scenarios import SAY, expect, expect_save, scenario
from tests.support.shared import ROOT
from tests.support.teams import run_team, team

ANSWER = scenario(expect("answer", SAY, content="Done."))
SOURCE = ROOT / "examples/scenarios/adaptability_moved_lunch.json"
PLAIN = "def build(tools, model, word='Done.'):\n    return lambda message: word\n"
GRAPH = "from langchain.agents import create_agent\ndef build(tools, model):\n    return create_agent(model, tools)\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def write(text, name="mine.py", encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return f"{name}:build"

    return write


@pytest.mark.parametrize(
    ("text", "framework"),
    [
        (PLAIN, "plain"),
        (GRAPH, "langgraph"),
        ("def build(tools, model):\n    from autogen_agentchat.agents import AssistantAgent", "autogen"),
        ("import smolagents, langchain_core\ndef build(tools, model):\n    return smolagents.CodeAgent", "smolagents"),
        ("import smolagents\n" + PLAIN, "smolagents"),
        ("import smolagents as s\nclass Mine(s.CodeAgent): ...\nbuild = lambda t, m: Mine(t, m)", "smolagents"),
        ("import smolagents\nfrom are_arena.agents import *\n@agent_factory('Plain')\n" + PLAIN, "plain"),
    ],
)
def test_the_framework_is_told_from_imports(write, text, framework):
    assert load_adapter(write(text)).adapter.declaration.framework == framework


def test_a_file_imports_its_neighbours_and_their_framework_counts(write):
    write(GRAPH, "my agents/graph_parts.py")
    agent = write(
        "import graph_parts\ndef build(tools, model):\n    return graph_parts.build(tools, model)", "my agents/a.py"
    )

    assert run(ANSWER, "oracle", load_adapter(agent)).status == "passed"
    digest = agent_digest(agent)
    write(f"{GRAPH}# Edited.", "my agents/graph_parts.py")
    assert agent_digest(agent) != digest


@pytest.mark.parametrize(
    ("text", "agent", "message"),
    [
        ("import smolagents, langgraph\n" + PLAIN, "mine.py:build", '`@agent_factory("langgraph")` above the function'),
        (PLAIN, "absent.py:build", "absent.py: cannot be read"),
        (PLAIN, "mine.py", "as in mine.py:build"),
        (PLAIN, "mine.py:biuld", "Did you mean 'build'?"),
        (PLAIN, "no.such.module:build", "No module named 'no'"),
        ("\nimport nowhere", "mine.py:build", "mine.py cannot be imported: line 2: ModuleNotFoundError"),
        ("def build(:", "mine.py:build", "SyntaxError"),
        ("raise SystemExit(3)", "mine.py:build", "SystemExit"),
        ("build = 3", "mine.py:build", "Name a function of (tools, model)"),
        ("def build(): ...", "mine.py:build", "cannot be called with (tools, model)"),
        ("from are_arena.agents import *\n@agent_factory('crew')\n" + PLAIN, "mine.py:build", "langgraph, autogen"),
    ],
)
def test_a_mistake_is_explained_before_the_run(write, text, agent, message):
    write(text)

    with pytest.raises(InputError) as raised:
        load_adapter(agent)

    assert message in str(raised.value)


def test_options_are_the_factorys_keyword_arguments(write):
    agent = write(PLAIN)

    assert run(ANSWER, "idle", load_adapter(agent, {"word": "No."})).tool_calls[0].arguments == {"content": "No."}
    with pytest.raises(InputError, match="Did you mean 'word'"):
        load_adapter(agent, {"wort": 1})


def test_a_module_in_the_working_folder_saved_on_windows(write):
    write(PLAIN.replace("\n", "\r\n"), "my_package/windows.py", "utf-8-sig")

    assert run(ANSWER, "idle", load_adapter("my_package.windows:build")).status == "passed"
    assert run(ANSWER, "idle", load_adapter("my_package/windows.py:build")).status == "passed"


def test_an_edited_file_is_read_again_and_has_another_digest(write):
    digest = agent_digest(write(PLAIN))
    edited = write(PLAIN.replace("Done", "Gone"))

    assert agent_digest(edited) != digest
    assert run(ANSWER, "idle", load_adapter(edited)).status == "failed"
    assert agent_digest(write(PLAIN)) == digest
    assert agent_digest("React") is agent_digest("cmd:python agent.py") is None


def test_the_digest_of_a_notebooks_function_follows_its_helpers_and_prompts():
    def digest(prompt, helper):
        cell = {"__name__": "__main__"}
        exec(f"PROMPT = {prompt!r}\nhelp = lambda: {helper}\nbuild = lambda tools, model: help()", cell)
        return agent_digest(cell["build"])

    assert digest("a", "PROMPT") == digest("a", "PROMPT")
    assert len({digest("a", "PROMPT"), digest("b", "PROMPT"), digest("a", "PROMPT * 2")}) == 3


def test_labels_and_workers():
    def mine(tools, model, word): ...

    assert agent_label(partial(agent_factory("plain")(mine), word=1)) == "mine"
    assert agent_digest(partial(mine, word=1)) != agent_digest(partial(mine, word=2))
    assert list(map(runs_foreign_code, [mine, "a.py:b", "LangGraph", "cmd:a.py"])) == [True, True, False, False]


def test_a_function_without_a_file_runs_in_a_worker(tmp_path):
    notebook = f"""import are_arena, smolagents\n{GRAPH}
print(are_arena.evaluate({str(SOURCE)!r}, agent=build, out="run", progress=False, report=False).rows[0].status)"""

    done = subprocess.run([sys.executable, "-c", notebook], cwd=tmp_path, capture_output=True, text=True, check=False)

    assert done.stdout == "passed\n", done.stderr


def test_nodes_are_files_beside_the_topology_or_functions_of_a_graph(write):
    write(GRAPH, "team/Planner.py")
    write(
        "entry: boss\nedges: [{from: boss, to: hand}]\nagents:\n  boss: {framework: 'Planner.py:build'}\n"
        "  hand: {framework: smolagents, options: {planning_interval: 5}, apps: [Calendar]}",
        "team/team.yaml",
    )

    def hand(tools, model):
        from langchain.agents import create_agent

        return create_agent(model, tools)

    graph = nx.DiGraph([("boss", "hand")], entry="boss")
    graph.nodes["boss"].update(framework="react")
    graph.nodes["hand"].update(framework=hand, apps=["Calendar"])

    rows = evaluate(SOURCE, agent=["team/team.yaml", graph], out="run", progress=False, report=False).rows

    assert [(row.status, row.nodes["hand"].tool_calls > 0) for row in rows] == [("passed", True)] * 2
    assert {row.nodes["hand"].framework for row in rows} == {"smolagents", "hand"}


def test_a_sub_agent_with_its_own_model_is_capped_in_tool_calls():
    @agent_factory("plain")
    def busy(tools, model):
        def respond(message):
            while not tools.call("RentAFlat__save_apartment", {"apartment_id": "loft"}).failed:
                pass

        return respond

    hand = {"framework": busy, "apps": ["RentAFlat"], "max_calls": 3}

    trace = run_team(scenario(expect_save("save", "loft")), team("boss > hand", hand=hand), "oracle")

    assert (trace.unmetered, trace.delegations[0].outcome) == (True, "capped")
    assert trace.delegations[0].answer.count("RentAFlat__save_apartment") == 3
