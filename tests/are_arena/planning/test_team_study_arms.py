"""The arms of a study of teams, and the budget that they share."""

import pytest

from are_arena import evaluate
from are_arena.evaluation import plan_run
from are_core.errors import InputError
from tests.support.shared import ROOT

SCENARIO = ROOT / "examples/scenarios/search_print_run.json"
TEAM = {"name": "team", "agent": str(ROOT / "examples/teams/strong_over_strong.yaml")}


def arms_of(**settings):
    return {arm.name: arm for arm in plan_run(SCENARIO, {"judge": "exact"} | settings).experiment.arms}


def test_main_model_by_sub_agent_model_by_ratio_has_one_baseline_for_each_main_model(server):
    light = {"name": "light", "model": "small", "temperature": 0.5}
    block = {"agent": "react", "a2a": [0, 0.5, 1], "a2a_model": [light, "big"], "model": [light, "big"]}

    arms = arms_of(agent=block, api_base=server.url)

    assert [name for name in arms if name.startswith("react@big")] == [
        "react@big,a2a=0",
        "react@big,a2a_model=light,a2a=0.5",
        "react@big,a2a_model=big,a2a=0.5",
        "react@big,a2a_model=light,a2a=1",
        "react@big,a2a_model=big,a2a=1",
    ]
    assert len(arms) == 10
    models = arms["react@big,a2a_model=light,a2a=1"].models
    assert [(each.name, each.parameters) for each in models] == [("big", {}), ("small", {"temperature": 0.5})]


def test_topologies_stand_beside_the_ratios():
    arms = arms_of(agent=["react", {"agent": "react-text", "a2a": 1}, TEAM], a2a=[0, 0.5], model="oracle")

    ratios = {name: arm.experts and arm.experts.a2a for name, arm in arms.items()}
    assert ratios == {"react@a2a=0": 0, "react@a2a=0.5": 0.5, "react-text@a2a=1": 1, "team": None}


def test_one_agent_and_a_team_stop_at_the_same_number_of_calls(tmp_path, server):
    def never_done(body):
        names = [tool["function"]["name"] for tool in body["tools"]]
        name = next((each for each in names if each.endswith("expert_agent")), "SystemApp__get_current_time")
        arguments = '{"task": "Go on."}' if name.endswith("expert_agent") else "{}"
        return {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": name, "arguments": arguments}}]}

    server.answer = never_done
    settings = {"model": "local", "api_base": server.url, "judge": "exact", "apps": "Contacts", "report": False}

    run = evaluate(SCENARIO, a2a=[0, 1], budget="55 Calls", time="fixed", out=tmp_path, **settings)

    assert [(row.stop_reason, row.model_calls) for row in run.rows] == [("model_call_limit", 55)] * 2
    (team,) = [row for row in run.rows if row.nodes]
    assert sum(use.delegations for use in team.nodes.values()) == 1


def test_a_budget_of_tokens_evens_the_limits_on_calls():
    limits = arms_of(budget="5000 tokens")["react"].settings.limits

    assert (limits.tokens, limits.model_calls, limits.team_model_calls) == (5000, 1000, 1000)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        *(({"budget": text}, "an amount above 0 and its unit") for text in (150, "0 calls", "1.5 calls", "nan usd")),
        ({"budget": "9 calls", "limits": {"model_calls": 5}}, "limits.model_calls, which is given too"),
        ({"agent": TEAM | {"a2a": 1}, "model": "oracle"}, "is a team already"),
        ({"agent": {"agent": "react", "a2a_model": "big"}}, "no effect without --a2a"),
    ],
)
def test_mistakes_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        arms_of(**settings)
