"""A small scenario on a real model, if one is named. It may fail the task; nothing may crash, hang or go unscored."""

import json
import os
from pathlib import Path

import pytest

from are_arena import Limits, evaluate

HERE = Path(__file__).parent
MODEL = os.environ.get("ARE_TEST_MODEL")
AGENTS = {"langgraph": "langgraph", "autogen": "autogen", "smolagents": "smolagents", "team": str(HERE / "pair.yaml")}
# Read on import, since every test starts without keys and endpoints.
ENDPOINT = {name: value for name, value in os.environ.items() if name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL"))}


@pytest.mark.parametrize(
    "model",
    [
        "oracle",
        pytest.param(
            MODEL,
            id="real",
            marks=pytest.mark.skipif(not MODEL, reason="set ARE_TEST_MODEL, and ARE_TEST_API_BASE for your own server"),
        ),
    ],
)
@pytest.mark.parametrize("agent", AGENTS)
def test_an_episode_is_played_to_a_score(agent, model, tmp_path, monkeypatch):
    settings = {}
    if model != "oracle":
        for name, value in ENDPOINT.items():
            monkeypatch.setenv(name, value)
        parameters = json.loads(os.environ.get("ARE_TEST_PARAMETERS", "{}"))
        settings = {"api_base": ENDPOINT.get("ARE_TEST_API_BASE"), "parameters": parameters}

    run = evaluate(
        HERE / "printer.yaml",
        agent=AGENTS[agent],
        model=model,
        judge="exact",
        apps=["Contacts"],
        time="fixed",
        limits=Limits(model_calls=2, team_model_calls=4, wall_seconds=900),
        out=tmp_path / "run",
        progress=False,
        **settings,
    )

    [row] = run.rows
    trace = run.trace(row)
    print(run)
    assert row.status in ("passed", "failed", "budget"), row.failure
    assert row.passed or model != "oracle"
    assert row.stop_reason not in ("wall_limit", "context_overflow"), row.failure
    assert trace.model_calls
    assert [call.error for call in trace.model_calls if call.error] == []
