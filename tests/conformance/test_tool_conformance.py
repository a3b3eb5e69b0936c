"""Tool signatures and results recorded from Meta ARE 1.2.0."""

import pytest

from are_core.apps import APP_CLASSES
from are_core.episode.app_tools import app_tools
from are_core.episode.context import AgentContext
from are_core.episode.episode import Episode
from are_core.episode.settings import EpisodeSettings
from are_core.episode.toolbox import Toolbox
from are_core.scenario.arguments import fill_placeholders
from are_core.scenario.loading import check_app_states
from are_core.trace.trace import MAIN_NODE
from tests.support.recordings import recorded_json, recorded_rows
from tests.support.scenarios import SAY, ask, expect, load


@pytest.fixture(scope="module")
def world():
    stored = recorded_json("world")
    # The recording did not play the events, so they are replaced by some that come too late to matter.
    scenario = load(stored | {"events": [ask(delay=1700), expect("answer", SAY, content="Done.")]})
    check_app_states(scenario)
    return scenario


def is_like(recorded, actual):
    if recorded == "<any>":
        return True
    if isinstance(recorded, dict):
        return (
            isinstance(actual, dict)
            and recorded.keys() == actual.keys()
            and all(is_like(value, actual[key]) for key, value in recorded.items())
        )
    if isinstance(recorded, list):
        return isinstance(actual, list) and len(recorded) == len(actual) and all(map(is_like, recorded, actual))
    if isinstance(recorded, bool) or isinstance(actual, bool):
        return recorded is actual
    return actual == (pytest.approx(recorded, rel=1e-12) if isinstance(recorded, float) else recorded)


def is_like_in_any_order(recorded, actual):
    unmatched = list(actual)
    for item in recorded:
        position = next((index for index, each in enumerate(unmatched) if is_like(item, each)), None)
        if position is None:
            return False
        del unmatched[position]
    return not unmatched


@pytest.mark.parametrize("row", recorded_rows("tool_calls"), ids=lambda row: row["id"])
def test_tool_results(world, row):
    episode = Episode(world, EpisodeSettings(), arm="recorded", repeat=1)
    episode.close_turn = lambda: None
    results = {}
    for index, recorded in enumerate(row["calls"]):
        episode.world.advance_to(episode.world.now + 1)
        toolbox = Toolbox(AgentContext(episode, MAIN_NODE, max_calls=0), app_tools(episode).values())
        toolbox.call(recorded["tool"], fill_placeholders(recorded["args"], results))
        call = episode.trace.tool_calls[index]
        assert (call.error is None) == recorded["ok"], (recorded, call.error)
        if recorded["ok"]:
            compare = is_like_in_any_order if recorded.get("unordered") else is_like
            assert compare(recorded["result"], call.result), (recorded, call.result)
            results[f"call:{index}"] = call.result


def test_the_agent_sees_exactly_the_recorded_tools(world):
    recorded = {call["tool"] for row in recorded_rows("tool_calls") for call in row["calls"]}
    offered = {tool.name for tool in app_tools(Episode(world, EpisodeSettings(), arm="recorded", repeat=1))}
    assert offered == recorded


def test_signatures():
    listed = [tool for tool in recorded_json("tools") if tool["app_class"] in APP_CLASSES]
    assert listed
    for tool in listed:
        spec = APP_CLASSES[tool["app_class"]].tools[tool["tool"]]
        parameters = [each for each in tool["params"] if not each["name"].startswith("*")]
        assert list(spec.signature.parameters) == [each["name"] for each in parameters], tool
        assert tool["operation"] is None or spec.writes == (tool["operation"] == "write"), tool
        assert "agent" in tool["roles"] or not spec.for_agent, tool
        for each in parameters:
            ours = spec.signature.parameters[each["name"]]
            assert (ours.default is ours.empty) == each["required"], (tool, each)
            if spec.for_agent:
                assert each["required"] or ours.default == each["default"], (tool, each)
                assert _spelling(ours.annotation) == each["type"].replace("int | float", "float"), (tool, each)


def _spelling(annotation):
    plain = annotation.__origin__ if hasattr(annotation, "__metadata__") else annotation
    return plain.__name__ if type(plain) is type else str(plain).replace("typing.", "")
