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
    assert all(
        part in remarks for part in ("the Anthropic Messages API", "in place of theirs", "temperature", "cut off")
    )
    assert [label for label, _sentence in request_remarks(trace, trace.model_calls[0])] == ["bad reply"]


def test_a_tasks_difficulty_is_worded_with_the_measures_that_it_has():
    trace = run(scenario(expect("answer", SAY, content="Done.")), "idle")
    assert list(episode_remarks(trace)) == []
    trace.difficulty = {"level": 3, "hops": 1, "writes": 17, "apps": 1, "reading_tokens": 6963, "parallel_share": 0}
    assert list(episode_remarks(trace)) == [
        "Difficulty: level 3; 17 expected writes; 1 app to write to; 1 hop in the longest chain of lookups; "
        "6,963 tokens to read; 0% of the reading could be done in parallel."
    ]
