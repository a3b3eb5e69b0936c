"""Agents that we have no adapter for pass a timed and a two-turn scenario."""

import shlex
import shutil

import pytest

from are_arena import evaluate
from tests.support.commands import EXAMPLES, python_command
from tests.support.shared import ROOT

NODE = ROOT / "examples/agents/node"
needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (NODE / "node_modules").is_dir()),
    reason="needs Node 20, and `npm install` in examples/agents/node",
)


@pytest.mark.parametrize(
    "agent",
    [
        pytest.param(python_command(ROOT / "examples/agents/pydantic_ai_agent.py"), id="pydantic-ai"),
        pytest.param(f"cmd:node {shlex.quote(str(NODE / 'agent.js'))}", id="node", marks=needs_node),
    ],
)
def test_an_example_is_metered_and_clocked_like_the_plain_loop(agent, tmp_path):
    rows = evaluate(EXAMPLES, agent=[agent, "react"], model="oracle", out=tmp_path / "run", report=False).rows

    assert [(row.status, row.unmetered) for row in rows] == [("passed", False)] * 4
    assert len({(row.scenario_id, row.model_calls, row.tool_calls, row.sim_seconds) for row in rows}) == 2


def test_a_client_that_uses_mcp_alone_passes_unmetered(tmp_path):
    agent = python_command(ROOT / "tests/support/by_rule.py")

    rows = evaluate(EXAMPLES, agent=agent, time="fixed", out=tmp_path / "run", report=False).rows

    assert [(row.status, row.unmetered, row.scripted) for row in rows] == [("passed", True, False)] * 2
