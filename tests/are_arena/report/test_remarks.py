import httpx

from adapters.registry import load_adapter
from are_arena.agents import agent_factory
from are_arena.report.remarks import episode_remarks, request_remarks
from tests.support.episodes import run, served
from tests.support.model_server import completion
from tests.support.scenarios import SAY, expect, scenario


def test_a_drop_in_agents_protocol_its_overruled_settings_and_a_cut_off_reply_are_named(server):
    server.reply_with(completion("Done.", finish_reason="length"))
    asked = {"model": "theirs", "max_tokens": 9, "temperature": 1, "messages": [{"role": "user", "content": "Hi."}]}

    def respond(_message):
        return httpx.post(f"{server.url}/messages", json=asked).json()["content"][0]["text"]

    agent = load_adapter(agent_factory("plain")(lambda _tools, _model: respond))
    trace = run(scenario(expect("answer", SAY, content="Done.")), served(server), agent, intercept=True)

    remarks = " ".join(episode_remarks(trace))
    assert all(part in remarks for part in ("Anthropic Messages", "in place of theirs", "temperature", "cut off"))
    assert [label for label, _sentence in request_remarks(trace, trace.model_calls[0])] == ["bad reply"]
