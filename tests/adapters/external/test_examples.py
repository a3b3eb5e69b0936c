"""Agents that we have no adapter for pass a scenario with a timed action and two turns."""

import runpy
import shlex
import shutil

import networkx as nx
import pytest

from are_arena import evaluate
from tests.support.a2a_server import serving
from tests.support.commands import EXAMPLES, python_command
from tests.support.scenarios import SAY, ask, document, expect, expect_save, tom_writes, write_json
from tests.support.shared import ROOT

AGENTS = ROOT / "examples/agents"
NODE = AGENTS / "node"
needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (NODE / "node_modules").is_dir()),
    reason="needs Node 20, and `npm install` in examples/agents/node",
)
# One scenario for both, since each episode starts the agent's process, which imports for seconds.
TIMED_AND_TWO_TURNS = document(
    ask(),
    tom_writes(delay=100),
    expect_save("attic", "attic", "tom", 60),
    expect("first", SAY, "attic", content="Saved."),
    ask("again", "first", 5, "Now the barn."),
    expect_save("barn", "barn", "again"),
    expect("second", SAY, "barn", content="Both saved."),
)


def assert_is_metered_and_clocked_like_the_plain_loop(agent, folder, **settings):
    source = write_json(folder / "task.json", TIMED_AND_TWO_TURNS)

    rows = evaluate(source, agent=[agent, "react"], model="oracle", out=folder / "run", report=False, **settings).rows

    assert [(row.status, row.unmetered) for row in rows] == [("passed", False)] * 2, [row.failure for row in rows]
    assert len({(row.model_calls, row.tool_calls, row.sim_seconds) for row in rows}) == 1


@pytest.mark.parametrize(
    ("agent", "intercept"),
    [
        pytest.param(python_command(AGENTS / "pydantic_ai_agent.py"), False, id="pydantic-ai"),
        pytest.param(python_command(AGENTS / "openai_agents_agent.py"), False, id="openai-agents"),
        pytest.param(python_command(AGENTS / "agent_framework_agent.py"), False, id="agent-framework"),
        pytest.param(python_command(AGENTS / "google_adk_agent.py"), True, id="google-adk"),
        pytest.param(f"{AGENTS / 'anthropic_agent.py'}:build", True, id="anthropic"),
        pytest.param(f"cmd:node {shlex.quote(str(NODE / 'agent.js'))}", False, id="node", marks=needs_node),
    ],
)
def test_an_example_with_its_default_client(agent, intercept, tmp_path, server, monkeypatch):
    # In process, a client that was not intercepted would come here, and not to its provider.
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)

    assert_is_metered_and_clocked_like_the_plain_loop(agent, tmp_path, intercept=intercept)

    assert server.requests == []


def test_the_a2a_example_as_an_arm_and_as_a_teams_nodes(tmp_path):
    example = runpy.run_path(str(AGENTS / "a2a_agent.py"))
    with serving(example["app"], example["card"]) as agent:
        assert_is_metered_and_clocked_like_the_plain_loop(agent, tmp_path)
        team = nx.DiGraph([("planner", "diary")], entry="planner")
        team.add_nodes_from([("planner", {}), ("diary", {"apps": ["Calendar", "Cabs"]})], framework=agent)
        rows = evaluate(EXAMPLES, agent=team, out=tmp_path / "team", report=False).rows

    assert [(row.status, row.unmetered, row.nodes["diary"].model_calls > 0) for row in rows] == [
        ("passed", False, True)
    ] * 2


def test_a_client_that_uses_mcp_alone_passes_unmetered(tmp_path):
    agent = python_command(ROOT / "tests/support/by_rule.py")

    rows = evaluate(EXAMPLES, agent=agent, time="fixed", out=tmp_path / "run", report=False).rows

    assert [(row.status, row.unmetered, row.scripted) for row in rows] == [("passed", True, False)] * 2
