"""`are replay`."""

import json
from pathlib import Path

import pytest

from are_arena import evaluate
from are_core.episode.settings import Limits
from tests.support.episodes import ADAPTERS
from tests.support.folders import snapshot
from tests.support.model_server import Fault, in_dialect
from tests.support.scenarios import SAY, ask, call, document, expect, expect_save, save, say, tom_writes, write_json

EXAMPLES = Path(__file__).parents[2] / "examples"
TWO_TURNS = [expect("answer", SAY, content="Porto"), tom_writes(after="answer"), expect_save("save", "attic", "tom")]
AGENTS = "tests.support.replayed_agents"


@pytest.fixture
def play(tmp_path):
    def play(source=None, **flags):
        source = source or write_json(tmp_path / "scenario.json", document(ask(), *TWO_TURNS))
        return evaluate(source, out=tmp_path / "run", progress=False, report=False, **flags)

    return play


def served(server):
    return {"model": "local", "api_base": server.url, "judge": "exact", "retry_seconds": 0, "concurrency": 1}


def edit_trace(run, change, row=0):
    path = run.folder / sorted(each.trace for each in run.rows)[row]
    stored = json.loads(path.read_bytes())
    change(stored)
    write_json(path, stored)


def test_every_adapter_replays_under_noise_and_generated_code_needs_the_flag(are, play):
    run = play(EXAMPLES / "scenarios" / "adaptability_moved_lunch.json", agent=ADAPTERS, noise_level="high")
    before = snapshot(run.folder)

    status, printed = are("replay", "run")
    assert (status, "1 of smolagents-code" in printed, "--run-code" in printed) == (3, True, True)
    assert are("replay", "run", "--run-code") == (0, "6 identical, 0 diverged, 0 not replayed.\n")
    assert snapshot(run.folder) == before


def test_a_team_of_frameworks_replays(are, play):
    run = play(EXAMPLES / "scenarios", agent=EXAMPLES / "teams" / "mixed_frameworks.yaml", model="oracle")

    assert any(run.trace(row).delegations for row in run.rows)
    assert are("replay", "run", "--run-code") == (0, "5 identical, 0 diverged, 0 not replayed.\n")


def test_a_served_model_and_judge_replay_with_their_times_and_no_key(are, play, server, monkeypatch):
    thoughtful = {"role": "assistant", "content": "In Porto.", "reasoning_content": "It must be Porto."}
    broken = {
        "role": "assistant",
        "tool_calls": [{"id": "", "type": "function", "function": {"name": "a b", "arguments": "{"}}],
    }
    replies = iter([broken, thoughtful, "Saved."])
    server.answer = lambda body: "[[Success]]" if body["model"] == "judge" else next(replies)
    run = play(**served(server) | {"judge": "judge", "judge_api_base": server.url})
    trace = run.trace(run.rows[0])
    assert trace.judge_answers and all(0 < each.sim_seconds != 1 for each in trace.model_calls)
    server.requests.clear()

    assert (are("replay", "run")[0], server.requests) == (0, [])

    edit_trace(run, lambda stored: stored["judge_answers"].clear())
    status, printed = are("replay", "run")
    assert (status, "that the trace lacks" in printed, server.requests) == (1, True, [])


@pytest.mark.parametrize(
    ("answer", "flags", "stop_reason"),
    [
        (
            [in_dialect({"tool": "Shopping__list_cart"}, {"messages": []}, 1), Fault(400, "prompt is too long")],
            {},
            "context_overflow",
        ),
        (Fault(503), {}, "infra_error"),
        ("", {}, "duration"),
        ("Faro", {}, "gate_failed"),
        ("Porto", {"limits": Limits(model_calls=1)}, "model_call_limit"),
        ("Porto", {"limits": Limits(tokens=10)}, "token_limit"),
    ],
)
def test_recorded_endings_replay_as_such(are, play, server, answer, flags, stop_reason):
    server.reply_with(*answer if isinstance(answer, list) else [answer])

    assert play(**served(server), **flags).rows[0].stop_reason == stop_reason
    assert are("replay", "run") == (0, "1 identical, 0 diverged, 0 not replayed.\n")


def test_a_script_that_ended_replays_without_its_file(are, play, tmp_path):
    steps = [call("Contacts__get_contacts"), say("Porto"), save("loft")]
    script = write_json(tmp_path / "script.jsonl", {"scenario_id": "sample", "calls": steps})
    assert play(model=f"script:{script}").rows[0].stop_reason == "script_ended"
    script.unlink()
    (tmp_path / "scenario.json").unlink()

    assert are("replay", "run")[0] == 0


@pytest.mark.parametrize(
    ("change", "where", "recorded"),
    [
        (
            lambda stored: stored["messages"][0].update(content="Be brief."),
            "request 1 by main at 0 s: messages[0].content",
            "Be brief.",
        ),
        (lambda stored: stored["tool_calls"][-1].update(result="gone"), "by main at 32 s: result", "gone"),
        (lambda stored: stored["events"].pop(), "notification 2 to main", "notification"),
        (lambda stored: stored["verdict"].update(passed=False), "the outcome: verdict.passed", "false"),
        (lambda stored: stored.update(stop_reason="duration"), "after tool call 2", "the end: duration"),
    ],
)
def test_the_first_divergence_is_named(are, play, change, where, recorded):
    edit_trace(play(), change)

    status, printed = are("replay", "run")

    _episode, at, old, _new, _total = printed.splitlines()
    assert (status, where in at, recorded in old) == (1, True, True), printed


def test_an_episode_that_the_wall_limit_ended_is_compared_up_to_there(are, play):
    def cut(stored):
        stored.update(stop_reason="wall_limit", status="budget", verdict=None, model_calls=stored["model_calls"][:1])
        stored.update({name: stored[name][:1] for name in ("tool_calls", "events", "notifications")})

    edit_trace(play(), cut)

    status, printed = are("replay", "run")
    assert (status, "compared up to there" in printed) == (0, True)


def test_a_users_agent_needs_the_flag_and_cannot_hang_the_replay(are, play, monkeypatch):
    monkeypatch.setenv("MOOD", "fine")
    play(agent=[f"{AGENTS}:moody", f"{AGENTS}:unmetered"], model="idle")

    status, printed = are("replay", "run")
    assert (status, "--run-code" in printed, "gateway did not see" in printed) == (3, True, True)

    monkeypatch.setenv("MOOD", "grim")
    status, printed = are("replay", "run", "--run-code", "--arm", f"{AGENTS}:moody")
    assert (status, "I feel fine." in printed, "I feel grim." in printed) == (1, True, True)

    monkeypatch.setenv("MOOD", "stuck")
    status, printed = are("replay", "run", "--run-code", "--arm", f"{AGENTS}:moody", "--wall-limit", "1")
    assert (status, "limit of 1 s" in printed) == (1, True)


@pytest.mark.parametrize("place", ["agent", "sub-agent", "node"])
@pytest.mark.parametrize("agent", ["cmd:touch {marker}", "{file}:build"])
def test_a_folder_cannot_make_us_run_code(are, play, tmp_path, agent, place):
    marker, file = tmp_path / "marker", tmp_path / "agent.py"
    file.write_text(f"open({str(marker)!r}, 'w')", encoding="utf-8")
    record = play().folder / "run.json"
    stored = json.loads(record.read_bytes())
    agent = agent.format(marker=marker, file=file)
    stored["arms"][0] |= {
        "agent": {"agent": agent},
        "sub-agent": {"experts": {"a2a": 1, "agent": agent}},
        "node": {"experts": {"a2a": 0}, "team": {"entry": "main", "agents": {"main": {"framework": agent}}}},
    }[place]
    write_json(record, stored)

    assert (are("replay", "run")[0], are("judge", "run")[0], marker.exists()) == (3, 0, False)


def test_episodes_are_chosen_and_a_lost_trace_is_named(are, play):
    run = play(agent=["react", "react-text"], repeats=2)
    (run.folder / next(row.trace for row in run.rows if (row.arm, row.repeat) == ("react", 1))).unlink()

    assert are("replay", "run", "--arm", "react", "--repeat", "2", "--scenario", "sample")[1].startswith("1 identical")
    status, printed = are("replay", "run")
    assert (status, "cannot be read" in printed, "3 identical" in printed) == (3, True, True)
    edit_trace(run, lambda stored: stored["messages"].clear(), row=-1)
    assert "does not hold" in are("replay", "run")[1]
    status, printed = are("replay", "run", "--arm", "raect")
    assert (status, "Did you mean 'react'?" in printed) == (2, True)
