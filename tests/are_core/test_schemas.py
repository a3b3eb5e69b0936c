"""A request's tools are turned into JSON once."""

import pytest

from are_core.models import provider
from are_core.models.provider import ModelRequest, Schemas, estimate_usage
from tests.support.episodes import run, served
from tests.support.scenarios import SAY, call, expect, say, scenario


@pytest.mark.parametrize("agent", ["react", "autogen", "langgraph-native"])
def test_one_dump_serves_sending_and_measuring_all_requests_of_an_agent(server, monkeypatch, agent):
    dumped, dump_json = [], provider.dump_json
    monkeypatch.setattr(provider, "dump_json", lambda value: dumped.append(value) or dump_json(value))
    server.play([call("SystemApp__get_current_time"), say("Done.")])

    trace = run(scenario(expect("done", SAY, content="Done.")), served(server), agent)

    assert [body["tools"] for body in server.requests] == trace.toolsets * 2
    assert dumped.count(trace.toolsets[0]) == 1


def test_tools_that_an_agent_edits_in_place_are_measured_anew():
    tools = [{"name": "a"}]
    before = estimate_usage(ModelRequest([], Schemas.of(tools)), {}).input_tokens
    tools[0]["name"] += "four" * 10

    assert estimate_usage(ModelRequest([], Schemas.of(tools)), {}).input_tokens == before + 10
