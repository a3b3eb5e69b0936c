"""Teams from the command line and from Python."""

import networkx as nx
import pytest

from agent2agent.model_assignment import node_models
from are_arena import evaluate
from are_core.models.provider import ModelSpec
from tests.support.model_server import in_dialect
from tests.support.scenarios import ask, document, expect_save, save, write_json
from tests.support.shared import ROOT
from tests.support.teams import delegate, team

EXAMPLES = ROOT / "examples/scenarios"
LIGHT = ROOT / "examples/teams/light_over_strong.yaml"


def run(tmp_path, name, **options):
    return evaluate(EXAMPLES, out=tmp_path / name, progress=False, **options)


def test_the_example_teams_pass_under_the_oracle_and_fail_when_idle(tmp_path):
    rows = run(tmp_path, "run", agent=sorted(LIGHT.parent.glob("*.yaml")), model=["oracle", "idle"]).rows

    assert len(rows) == 10 * len(list(LIGHT.parent.glob("*.yaml")))
    assert all(row.passed == (row.model == "oracle") for row in rows)
    for row in rows:
        for total in ("model_calls", "tool_calls", "input_tokens", "output_tokens"):
            assert sum(getattr(use, total) for use in row.nodes.values()) == getattr(row, total)
    idle = next(row for row in rows if row.model == "idle" and row.capability == "execution" and "light" in row.arm)
    assert (idle.failure.node, idle.failure.cause) == ("planner", "never_asked")


def test_a_graph_with_generated_code_in_it_runs_in_a_worker(tmp_path):
    graph = nx.DiGraph([("boss", "shop")], entry="boss", name="pair")
    graph.nodes["boss"].update(framework="react")
    graph.nodes["shop"].update(framework="smolagents-code", apps=["Shopping"])

    rows = run(tmp_path, "run", agent=graph).rows

    assert {(row.arm, row.status) for row in rows} == {("pair", "passed")}
    assert sum(row.nodes["shop"].tool_calls for row in rows) == 2


def test_ratio_0_is_exactly_the_plain_run(tmp_path):
    def content(result):
        timeless = {"wall_seconds": 0}
        return [(row.model_copy(update=timeless), result.trace(row).model_copy(update=timeless)) for row in result.rows]

    assert content(run(tmp_path, "zero", a2a=0, a2a_agent="autogen")) == content(run(tmp_path, "plain"))


def test_every_arm_gets_the_same_draw_and_repeats_get_others(tmp_path):
    rows = run(tmp_path, "half", agent=["react", "langgraph"], a2a=0.59, a2a_agent="smolagents", repeats=2).rows

    draws = {(row.scenario_id, row.repeat, tuple(row.a2a_apps)) for row in rows}
    assert len(draws) == 10
    assert len({draw[2] for draw in draws}) > 5
    for row in rows:
        assert (row.status, len(row.a2a_apps), list(row.nodes)) == ("passed", 5, ["main", *row.a2a_apps])
        assert [use.framework for use in row.nodes.values()] == [row.arm, *["smolagents"] * 5]


def test_at_ratio_1_the_main_agent_has_only_experts_the_clock_and_the_user(tmp_path):
    result = run(tmp_path, "all", a2a=1, limit=1)

    names = [tool["function"]["name"] for tool in result.trace(result.rows[0]).toolsets[0]]
    assert (len(names), sum(name.endswith("__expert_agent") for name in names)) == (13, 10)
    assert "Emails__expert_agent" in names


def test_a2a_model_is_called_and_costed_by_node(tmp_path, server):
    steps = iter([delegate("RentAFlat"), save("loft"), {"text": "Saved."}, {"text": "Done."}])
    server.answer = lambda body: in_dialect(next(steps), body, len(server.requests))
    source = write_json(tmp_path / "one.json", document(ask(), expect_save("save", "loft")))
    options = {"model": "openai/gpt-4o-mini", "a2a_model": "openai/gpt-4o", "api_base": server.url, "judge": "exact"}

    (row,) = evaluate(source, a2a=1, out=tmp_path / "run", progress=False, **options).rows

    assert row.passed
    assert [body["model"] for body in server.requests] == ["gpt-4o-mini", "gpt-4o", "gpt-4o", "gpt-4o-mini"]
    assert 0 < row.nodes["main"].cost_usd < row.nodes["RentAFlat"].cost_usd
    assert row.cost_usd == pytest.approx(sum(use.cost_usd for use in row.nodes.values()))


def test_the_runs_endpoint_and_price_reach_only_the_nodes_they_can_be_meant_for():
    nodes = {
        "b": {"model": "org/other"},
        "c": {"model": "anthropic/claude"},
        "d": {"model": "openai/x", "api_base": None},
    }
    run_model = ModelSpec(name="m", api_base="http://127.0.0.1:9", parameters={"input_cost_per_token": 1})

    models = node_models(team("a > b", "a > c", "a > d", **nodes), run_model).values()

    assert [(bool(each.api_base), bool(each.parameters)) for each in models] == [
        (True, True),
        (True, False),
        (False, False),
        (False, False),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--agent", "bad.yaml"], "bad.yaml, line 2: agents.a.apps[0]: unknown app 'Mails'. Did you mean 'Emails'?"),
        (["--agent", "absent.yaml"], "absent.yaml: cannot be read"),
        (["--agent", LIGHT], "Pass --judge MODEL"),
        (["--agent", LIGHT, "--agent", "react"], "react has no model"),
        (["--agent", LIGHT, "--a2a", "1"], "is a team already"),
        (["--a2a", "1.5"], "a2a: should be less than or equal to 1"),
        (["--a2a-agent", "react"], "no effect without --a2a"),
        (["--a2a", "1", "--a2a-agent", "autogn"], "Did you mean 'autogen'?"),
        (["--a2a", "1", "--a2a-model", "openai/gpt-4o"], "needs a real --model"),
        (["--a2a", "1", "--a2a-model", "oracle", "--model", "openai/gpt-4o", "--judge", "exact"], "plays a whole team"),
    ],
)
def test_run_refuses_a_bad_team_before_anything_is_written(are, tmp_path, arguments, message):
    (tmp_path / "bad.yaml").write_text("entry: a\nagents: {a: {framework: react, apps: Mails}}", encoding="utf-8")

    status, output = are("run", EXAMPLES, *arguments)

    assert (status, (tmp_path / "runs").exists()) == (2, False)
    assert message in output


def test_check_reports_every_file_and_knows_the_scenarios_own_apps(are, tmp_path):
    stored = document(ask(), expect_save("save", "loft"))
    stored["apps"].append({"name": "WorkMail", "class_name": "Mail"})
    write_json(tmp_path / "scenario.json", stored)
    write_json(tmp_path / "team.json", {"entry": "a", "agents": {"a": {"framework": "react", "apps": ["WorkMail"]}}})

    alone, together = are("check", "team.json", LIGHT), are("check", "team.json", "scenario.json", "--mermaid")

    assert (alone[0], "unknown app 'WorkMail'" in alone[1], "4 agents and 3 edges" in alone[1]) == (2, True, True)
    assert (together[0], together[1].startswith("flowchart TD")) == (0, True)
