"""`are judge` on our own runs."""

import json

import pytest

from are_arena import evaluate, open_run
from are_core.episode.settings import Limits
from tests.support.folders import snapshot
from tests.support.model_server import Fault
from tests.support.scenarios import SAY, ask, document, expect, expect_save, save, say, tom_writes, write_json

QUESTION = [expect("answer", SAY, content="Porto")]
TWO_TURNS = [*QUESTION, tom_writes(after="answer"), expect_save("save", "attic", "tom")]
REWORDED = [say("In Porto."), save("attic"), say("Saved.")]


def play(folder, events, steps, **flags):
    source = write_json(folder / "scenario.json", document(ask(), *events))
    script = write_json(folder / "script.jsonl", {"scenario_id": "sample", "calls": steps})
    return evaluate(source, model=f"script:{script}", out=folder / "run", progress=False, report=False, **flags)


def judge(server, name="judge"):
    return {"judge": name, "judge_api_base": server.url, "retry_seconds": 0}


def flags(server, name="judge"):
    return "--judge", name, "--judge-api-base", server.url


def outcome(folder):
    (row,) = open_run(folder).rows
    return row.status, row.stop_reason


def test_another_judge_flips_a_verdict_into_a_new_folder_and_keeps_the_first(are, server, tmp_path):
    first = play(tmp_path, QUESTION, [say("In Porto.")])
    before = snapshot(first.folder)
    server.reply_with("[[Success]]")

    status, printed = are("judge", "run", *flags(server))

    new = open_run(tmp_path / "run.judge.gaia2")
    assert (status, snapshot(first.folder)) == (0, before)
    assert "failed -> passed: react, sample, repeat 1" in printed
    assert (new.rows[0].passed, new.rows[0].used_judge, new.rows[0].input_tokens) == (
        True,
        True,
        first.rows[0].input_tokens,
    )
    assert new.record.arms[0].settings.judge.name == new.trace(new.rows[0]).settings["judge"]["name"] == "judge"
    assert json.loads((new.folder / "first_verdicts.jsonl").read_bytes())["status"] == "failed"
    assert are("compare", new.folder)[0] == 0


@pytest.mark.parametrize("verdict", ["[[Success]]", "No. [[Failure]]"])
def test_the_same_settings_give_the_same_run_without_a_provider(are, server, tmp_path, verdict):
    server.reply_with(verdict)
    first = play(tmp_path, TWO_TURNS, REWORDED, **judge(server))
    (first.folder / "judge_cache.sqlite").unlink()
    server.requests.clear()

    assert are("judge", "run", "--out", "kept")[0] == are("judge", "run", *flags(server), "--out", "named")[0] == 0

    for again in map(open_run, ["kept", "named"]):
        assert again.rows == first.rows
        assert again.trace(again.rows[0]) == first.trace(first.rows[0])
    assert server.requests == []
    assert are("judge", "kept", "--out", "kept")[0] == 2


def test_the_folders_own_judge_is_never_called_unless_it_is_named(are, server, tmp_path):
    server.reply_with(Fault(500))
    assert play(tmp_path, QUESTION, [say("In Porto.")], **judge(server)).rows[0].status == "judge_error"
    server.requests.clear()
    server.reply_with("[[Success]]")

    assert (are("judge", "run", "--out", "new")[0], server.requests) == (1, [])
    assert are("judge", "run", *flags(server), "--out", "new")[0] == 0
    assert outcome("new") == ("passed", "last_turn_closed")


def test_a_gate_that_would_now_open_leaves_the_episode_unscored(are, server, tmp_path):
    assert outcome(play(tmp_path, TWO_TURNS, REWORDED).folder) == ("failed", "gate_failed")
    server.reply_with("[[Success]]")

    status, printed = are("judge", "run", *flags(server), "--out", "lenient")

    assert (status, open_run("lenient").rows[0].passed) == (1, None)
    assert "failed -> cut short" in printed
    assert are("judge", "lenient", "--judge", "exact", "--out", "back")[0] == 0
    assert open_run("back").rows[0].failure == open_run("run").rows[0].failure


def test_a_gate_that_would_now_close_fails_the_episode(are, server, tmp_path):
    server.reply_with("[[Success]]")
    assert play(tmp_path, TWO_TURNS, REWORDED, **judge(server)).rows[0].passed

    are("judge", "run", "--judge", "exact", "--out", "new")

    assert outcome("new") == ("failed", "last_turn_closed")
    assert open_run("new").rows[0].failure.message.startswith("Turn 1 of 2")


@pytest.mark.parametrize(
    ("verdict", "expected"), [("[[Failure]]", ("failed", "gate_failed")), ("[[Success]]", ("judge_error",) * 2)]
)
def test_a_judge_error_at_a_gate_can_only_become_a_failure(are, server, tmp_path, verdict, expected):
    server.reply_with("Hard to say.")
    assert outcome(play(tmp_path, TWO_TURNS, REWORDED, **judge(server)).folder) == ("judge_error", "judge_error")
    server.reply_with(verdict)

    are("judge", "run", *flags(server, "other"), "--out", "new")

    assert outcome("new") == expected


def test_endings_that_no_verdict_decides_stay(are, server, tmp_path):
    source = write_json(tmp_path / "scenario.json", document(ask(), *QUESTION))
    server.reply_with(Fault(500))
    common = {"progress": False, "report": False, "judge": "exact", "retry_seconds": 0}
    outage = evaluate(source, model="local", api_base=server.url, out="outage", **common)
    crash = evaluate(source, agent="tests.support.replayed_agents:raises", out="crash", **common)
    budget = play(tmp_path, QUESTION, [save("loft")] * 3, limits=Limits(model_calls=2))

    for first, status in [(outage, "infra_error"), (crash, "agent_error"), (budget, "budget")]:
        are("judge", first.folder, "--rules", "STRICT", "--out", status)

        assert (outcome(status)[0], open_run(status).rows) == (status, first.rows)
        assert open_run(status).attempts == first.attempts


def test_other_rules_flip_a_verdict_and_point_at_a_node(are, tmp_path):
    play(tmp_path, [expect("answer", SAY, content="1.5")], [say("15")], a2a=1)

    are("judge", "run", "--rules", "strict")

    (row,) = open_run("run.exact.strict").rows
    assert (row.status, row.rules_disagree, row.failure.node) == ("failed", True, "main")


def test_a_refused_key_stops_the_judging_and_the_same_command_finishes_it(are, server, tmp_path):
    play(tmp_path, QUESTION, [say("In Porto.")])
    server.reply_with(Fault(401, "bad key"))
    status, printed = are("judge", "run", *flags(server))
    assert (status, "bad key" in printed) == (2, True)

    server.reply_with("[[Success]]")

    assert are("judge", "run", *flags(server))[0] == 0
    assert outcome("run.judge.gaia2")[0] == "passed"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "--out", "run"], "is in use"),
        (["run", "--rules", "lax"], "Accepted: gaia2, strict"),
        (["run", "--judge", "oracle"], "exact or a real model"),
        (["run", "--judge-api-base", "http://localhost/v1"], "needs --judge"),
        (["run", "--scenarios", "scenario.json"], "its own copies"),
        (["scenario.json"], "not a trace of Meta ARE"),
        (["rnu"], "no such file or folder"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(are, tmp_path, arguments, message):
    play(tmp_path, QUESTION, [say("Porto")])
    before = snapshot(tmp_path)

    status, printed = are("judge", *arguments)

    assert (status, snapshot(tmp_path)) == (2, before)
    assert message in printed
