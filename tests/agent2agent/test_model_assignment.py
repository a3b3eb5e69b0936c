import pytest

from agent2agent.model_assignment import node_models
from are_core.models.provider import ModelSpec
from tests.support.teams import team

LAB = "http://127.0.0.1:9/v1"


@pytest.mark.parametrize(
    ("api_base", "node", "key"),
    [
        (LAB, {}, "LAB_KEY"),
        (LAB, {"model": "another"}, "LAB_KEY"),
        (LAB, {"api_key_env": "OWN_KEY"}, "OWN_KEY"),
        (LAB, {"api_base": "http://127.0.0.1:10/v1"}, None),
        (LAB, {"api_base": None}, None),
        (LAB, {"model": "anthropic/claude-sonnet-4-5"}, None),
        (None, {}, "LAB_KEY"),
        (None, {"model": "anthropic/claude-sonnet-4-5"}, None),
    ],
)
def test_the_runs_key_goes_to_the_runs_server_and_no_other(api_base, node, key):
    run_model = ModelSpec(name="openai/gpt-5-mini", api_base=api_base, api_key_env="LAB_KEY")

    assert node_models(team("boss > hand", hand=node), run_model)["hand"].api_key_env == key
