"""What `--dry-run` says a run would cost."""

import pytest

from are_arena import evaluate
from are_arena.evaluation import plan_run
from are_arena.profile.estimate import estimate_arms
from tests.support.shared import ROOT

SCENARIO = ROOT / "examples/scenarios/time_cab_after_proofs.json"
PRICE = {"input_cost_per_token": 1e-6, "output_cost_per_token": 4e-6}


@pytest.fixture
def estimate(server):
    def estimate(**settings):
        served = {"model": "m", "api_base": server.url, "judge": "exact", "parameters": PRICE}
        (arm,) = estimate_arms(plan_run(SCENARIO, served | settings))
        assert not server.requests
        return arm

    return estimate


def test_the_low_end_is_what_the_solution_uses(estimate, tmp_path):
    (row,) = evaluate(SCENARIO, out=tmp_path, report=False, progress=False).rows

    arm = estimate(repeats=3)

    assert (arm.low.input_tokens, arm.low.output_tokens) == (3 * row.input_tokens, 3 * row.output_tokens)
    assert arm.low.usd == pytest.approx(3 * (row.input_tokens * 1e-6 + row.output_tokens * 4e-6))
    assert arm.high.usd > 3 * arm.low.usd


def test_limits_hold_the_high_end(estimate):
    assert estimate(limits={"model_calls": 2}, max_tokens=50).high.output_tokens == 100
    assert 0.05 <= estimate(limits={"cost_usd": 0.05}).high.usd < 0.08


def test_the_command_starts_no_agent_of_the_users_and_prices_nothing_unknown(are, server, tmp_path):
    flags = ["--agent", "cmd:touch started", "--model", "m", "--api-base", server.url, "--judge", "exact"]

    status, output = are("run", SCENARIO, *flags, "--dry-run")

    assert (status, list(tmp_path.iterdir())) == (0, [])
    assert all(text in output for text in ("unknown", "react stood in for cmd:touch started", "Low: ", "High: "))
