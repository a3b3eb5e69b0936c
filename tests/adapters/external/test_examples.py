"""Agents that we have no adapter for pass a timed and a two-turn scenario."""

import runpy
import shlex
import shutil

import networkx as nx
import pytest

from are_arena import evaluate
from tests.support.a2a_server import serving
from tests.support.commands import EXAMPLES, python_command
from tests.support.shared import ROOT

AGENTS = ROOT / "examples/agents"
NODE = AGENTS / "node"
needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (NODE / "node_modules").is_dir()),
    reason="needs Node 20, and `npm install` in examples/agents/node",
)


def assert_is_metered_and_clocked_like_the_plain_loop(agent, folder, **settings):
    rows = evaluate(EXAMPLES, agent=[agent, "react"], model="oracle", out=folder / "run", report=False, **settings).rows

    assert [(row.status, row.unmetered) for row in rows] == [("passed", False)] * 4, [row.failure for row in rows]
    assert len({(row.scenario_id, row.model_calls, row.tool_calls, row.sim_seconds) for row in rows}) == 2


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
