"""`are profile`, on the real frameworks."""

import json

import pytest
from rich.console import Console

from are_arena.arms import Arm
from are_arena.profile.measuring import measure
from are_arena.profile.tables import as_markdown, for_terminal
from are_core.models.provider import ModelSpec

OWN_AGENT = """
def build(tools, model):
    def respond(message):
        history = [{"role": "user", "content": message}]
        while True:
            # A prompt that changes at its start, and results that are cut.
            clock = {"role": "system", "content": f"Step {len(history)}. " + "Be careful. " * 2000}
            reply = model.complete([clock, *history], [tool.schema for tool in tools])
            history.append(reply.as_message())
            if not reply.calls:
                return reply.text
            for call in reply.calls:
                result = tools.call(call.name, call.arguments).text[:1000]
                history.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return respond

def broken(tools, model):
    raise ValueError("no luck")
"""


@pytest.fixture(scope="module")
def profile():
    agents = ["autogen", "langgraph-native", "autogen-native", "smolagents-native", "react-text"]
    return measure([Arm(name=each, agent=each, model=ModelSpec(name="oracle")) for each in agents])


@pytest.fixture(scope="module")
def arms(profile):
    return {arm.name: arm for arm in profile.arms}


def test_what_each_does_about_each_fault(arms):
    assert {name: " ".join(each.outcome for each in arm.faults.values()) for name, arm in arms.items()} == {
        "react": "told told told told whole stall answer",
        "autogen": "told told told told whole stall answer",
        "langgraph-native": "told stall runs crash whole stall answer",
        "autogen-native": "told told runs told whole stall answer",
        "smolagents-native": "told runs told told whole told told",
        "react-text": "told told told told whole told told",
    }
    assert arms["react"].faults["tool_error"].detail == "Error: there is no apartment with the id 'zqxj'."


def test_where_tokens_are_added(arms):
    added = {name: arm.solution.added_tokens for name, arm in arms.items()}

    assert {name: arm.same_as for name, arm in arms.items() if arm.same_as} == {"autogen": "react"}
    assert added["autogen"].total == 0
    assert added["react-text"].schemas == -arms["react"].solution.tokens.schemas
    assert added["autogen-native"].schemas > 10 * added["autogen-native"].system_prompt > 0
    assert added["smolagents-native"].system_prompt > 10 * added["smolagents-native"].schemas > 0


def test_schemas_and_the_long_episode(arms):
    assert (list(arms["smolagents-native"].schemas.lost), arms["langgraph-native"].schemas.lost) == (["default"], {})
    assert arms["autogen-native"].schemas.moved_descriptions > 200
    assert {name for name, arm in arms.items() if arm.long_episode.steps != 30} == {"smolagents-native"}
    # A history that only grows is new only once.
    long = arms["react"].long_episode
    assert long.cacheable_share == pytest.approx(1 - long.largest_request / long.tokens, abs=0.001)


def test_it_reads_at_100_columns_and_as_markdown(profile):
    console = Console(width=100, color_system=None)
    with console.capture() as captured:
        console.print(for_terminal(profile))

    assert [line.split()[0] for line in captured.get().splitlines() if line].count("smolagents-native") == 4
    for text in (captured.get(), as_markdown(profile), as_markdown(profile, brief=True)):
        assert "It says nothing about accuracy." in text
        assert "react and autogen sent identical requests" in text
        assert "langgraph-native crashes on a tool's error; stalls on broken JSON." in text


def test_own_agents_and_a_team(are, tmp_path):
    (tmp_path / "mine.py").write_text(OWN_AGENT, encoding="utf-8")
    team = {"preset": "planner_over_executors", "planner": {"framework": "react"}, "executor": {"framework": "react"}}
    (tmp_path / "team.yaml").write_text(json.dumps(team), encoding="utf-8")

    status, output = are(
        "profile", "--json", *(f"--agent={each}" for each in ("mine.py:build", "mine.py:broken", "team.yaml"))
    )

    result = json.loads(output)
    react, own, planned = result["arms"]
    assert (status, result["unmeasured"]) == (1, {"mine.py:broken": "The agent main raised ValueError: no luck"})
    assert own["faults"]["huge_result"]["outcome"] == "cut"
    assert own["long_episode"]["cacheable_share"] < 0.7 < react["long_episode"]["cacheable_share"]
    # Each of five calls costs a delegation and the executor's answer besides.
    assert (planned["solution"]["added_model_calls"], planned["solution"]["added_sim_seconds"]) == (10, 10)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ([], "name what to profile"),
        (["langgraph"], "Name an agent or a team with --agent"),
        (["--agent", "langraph-native"], "Did you mean 'langgraph-native'?"),
        (["--agent", "react", "--json", "--format", "markdown"], "Pass one of them"),
    ],
)
def test_bad_input(are, arguments, error):
    status, output = are("profile", *arguments)

    assert (status, error in output) == (2, True), output
