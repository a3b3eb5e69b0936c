"""Arms that are copies of one another are named before a run, and after it from the traces."""

import itertools
import json

import pytest

from are_arena import compare, evaluate
from are_arena.contract.phone import SAY
from are_arena.evaluation import plan_run
from are_arena.profile import rehearsal
from tests.support.model_server import in_dialect
from tests.support.shared import ROOT

SCENARIO = ROOT / "examples/scenarios/search_print_run.json"


def copies(**settings):
    warnings = plan_run(SCENARIO, {"model": "oracle"} | settings, is_dry_run=True).warnings
    return [each.partition(" send identical requests")[0] for each in warnings if "identical" in each]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"agent": ["react", "smolagents", "langgraph", "autogen"]}, ["react, langgraph and autogen"]),
        ({"agent": ["react", "langgraph-native", "autogen-native", "smolagents-native", "smolagents-code"]}, []),
        (
            {"agent": ["react", "autogen"], "noise": ["off", "high"]},
            ["react@noise=off and autogen@noise=off", "react@noise=high and autogen@noise=high"],
        ),
        ({"agent": ["react", {"agent": "autogen", "instructions": "Be brief."}]}, []),
        ({"agent": ["react", {"agent": "autogen", "temperature": 0.3}]}, []),
        ({"agent": ["react", {"agent": "langgraph", "options": {"summarize_after_tokens": 50_000}}]}, []),
        ({"agent": ["react", {"agent": "langgraph", "options": {"todo_list": False}}]}, ["react and langgraph"]),
    ],
)
def test_a_dry_run_names_the_copies(settings, expected):
    assert copies(**settings) == expected


def test_teams_can_be_copies_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for each in ("react", "autogen", "react-text"):
        team = {"preset": "planner_over_executors", "planner": {"framework": "react"}, "executor": {"framework": each}}
        (tmp_path / f"{each}.yaml").write_text(json.dumps(team), encoding="utf-8")

    assert copies(agent=["react.yaml", "autogen.yaml", "react-text.yaml"]) == ["react.yaml and autogen.yaml"]


@pytest.mark.parametrize("agents", [["react"], ["react", "cmd:touch started"], ["react", lambda tools, model: str]])
def test_nothing_is_rehearsed_for_one_stock_arm(agents, monkeypatch):
    monkeypatch.setattr(rehearsal, "play", None)

    assert copies(agent=agents) == []


def test_a_paid_run_warns_and_its_traces_show_copies_under_a_sampled_model(are, server, tmp_path):
    replies = itertools.count()

    def answer(body):
        read = {"tool": "Contacts__search_contacts", "args": {"query": f"name {next(replies)}"}}
        return in_dialect({"tool": SAY, "args": {"content": "No."}} if len(body["messages"]) > 2 else read, body, 1)

    server.answer = answer
    flags = ["--model", "m", "--api-base", server.url, "--judge", "exact", "--time", "fixed", "--out", "run"]

    _, output = are("run", SCENARIO, "--agent", "react", "--agent", "autogen", *flags, "--no-report")

    (overlap,) = compare(tmp_path / "run").requests
    assert "Warning: react and autogen send identical requests" in output
    assert (overlap.episodes, overlap.first_difference) == (1, None)
    assert overlap.identical + overlap.identical_until_replies_differed == 1


def test_compare_and_the_report_give_the_share_and_the_first_difference(tmp_path):
    agents = ["react", "autogen", {"name": "terse", "agent": "react", "instructions": "Be <b>brief</b>."}]
    run = evaluate(SCENARIO, agent=agents, model="oracle", repeats=2, out=tmp_path, progress=False)

    comparison = compare(run)

    same, different, _ = comparison.requests
    assert (same.first, same.second, same.episodes, same.identical) == ("react", "autogen", 2, 2)
    assert (different.identical, different.first_difference.where) == (0, "request 1: messages[0].content")
    assert different.first_difference.second.endswith('Be <b>brief</b>."')
    assert "autogen and react sent identical requests" in str(comparison)
    assert "The first difference in requests" in str(comparison)
    assert "Be &lt;b&gt;brief&lt;/b&gt;." in (tmp_path / "report/index.html").read_text(encoding="utf-8")
