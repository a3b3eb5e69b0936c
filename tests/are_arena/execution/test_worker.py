import pytest

from are_arena import Limits, evaluate
from tests.support.scenarios import SAY, ask, document, expect, write_json


@pytest.mark.parametrize(
    ("agent", "status", "stop_reason", "model_calls", "limits"),
    [
        ("spins", "budget", "wall_limit", 0, Limits(wall_seconds=1)),
        ("holds_the_interpreter", "budget", "wall_limit", None, Limits(wall_seconds=1)),
        ("dies", "agent_error", "agent_error", None, Limits()),
    ],
)
def test_foreign_code_is_ended_and_the_run_goes_on(
    tmp_path, install_adapters, agent, status, stop_reason, model_calls, limits
):
    install_adapters({name: f"tests.support.bad_agents:{name}" for name in (agent, "prints")})
    source = write_json(tmp_path / "one.json", document(ask(), expect("answer", SAY, content="Saved.")))

    run = evaluate(source, agent=[agent, "prints"], limits=limits, out=tmp_path / "run", progress=False)

    ended, following = run.rows
    assert (ended.status, ended.stop_reason, ended.passed, ended.model_calls) == (
        status,
        stop_reason,
        False,
        model_calls,
    )
    assert run.trace(ended).status == status
    assert following.status == "passed"
