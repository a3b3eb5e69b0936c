"""What a whole run does about its servers: what it learns once, what it says, and when it stops."""

import json
import os
from itertools import pairwise
from pathlib import Path

import pytest

from are_arena import evaluate, open_run
from tests.support.model_server import Fault, completion, in_dialect
from tests.support.scenarios import call, wait

PRINT_RUN, FREE_TEXT = (Path(__file__).with_name(name) for name in ("print_run.yaml", "free_text.yaml"))
ARMS = ["react", "langgraph", "autogen", "smolagents"]
SEND = call("Emails__send_email", recipients=["tara.quinn@example.com"], subject="Copies", content="It is 1250.")
STEPS = [wait(120), call("Emails__list_emails"), SEND, {"text": "1250"}]


def solving(body):
    step = sum(each["role"] == "assistant" for each in body["messages"])
    return in_dialect(STEPS[min(step, 3)], body, step)


@pytest.fixture
def run_all(are, server, pauses):
    def run_all(*flags, arms=ARMS):
        agents = [word for arm in arms for word in ("--agent", arm)]
        model = ("--model", "local", "--api-base", server.url, "--judge", "exact", "--concurrency", 1)
        status, output = are("run", PRINT_RUN, *agents, *model, "--no-report", "--out", "run", *flags)
        return status, " ".join(output.split()), open_run("run").rows

    return run_all


def test_a_refusal_is_met_once_for_all_arms_and_recorded(server, run_all):
    def refuses(body):
        return ("tool", "user") in pairwise(each["role"] for each in body["messages"])

    server.answer = lambda body: Fault(400, "No 'user' after 'tool'.") if refuses(body) else solving(body)

    status, output, rows = run_all("--repeats", 2)

    assert (status, {row.status for row in rows}) == (0, {"passed"})
    assert sum(map(refuses, server.requests)) == 1
    assert {row.arm for row in rows if row.accommodations == ["no_user_after_tool"]} == set(ARMS[:3])
    assert "appended to it" in output
    assert "No 'user' after 'tool'" in Path("run/server_habits.jsonl").read_text(encoding="utf-8")


def test_repairs_are_counted_the_missing_setting_is_named_and_the_run_replays(server, run_all, are):
    server.answer = lambda body: solving(body) | {"content": f"<think>Hm.</think>{solving(body)['content']}"}

    status, output, rows = run_all()

    assert (status, [(row.status, row.repairs) for row in rows]) == (0, [("passed", {"reasoning_in_text": 4})] * 4)
    assert "16 replies had reasoning in the text" in output
    assert "--reasoning-parser" in output
    assert are("replay", "run")[0] == 0


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (completion({"content": None, "reasoning_content": "Let me"}, "length"), "cut off at the token limit"),
        (completion("", "content_filter"), "content filter"),
        (completion(""), "were empty"),
    ],
)
def test_replies_that_say_nothing_are_named_and_counted(server, run_all, answer, words):
    server.reply_with(answer)

    status, output, rows = run_all("--max-calls", 5)

    assert status == 0
    assert all(row.passed is False and words in row.failure.message for row in rows)
    assert output.count(words) >= len(ARMS)


@pytest.mark.parametrize(
    ("answer", "repeats", "most_requests", "remedy"),
    [
        (Fault(400, "The maximum context length is 4096 tokens."), 1, 4, "--apps"),
        (Fault(400, "The maximum context length is 4096 tokens."), 20, 8, "--apps"),
        (completion("Hello!", prompt_tokens=4096), 20, 4, "--no-truncation-check"),
        (Fault(429, "Nothing is left.", code="insufficient_quota"), 20, 4, "Add credit"),
        (Fault(400, "Request 81f3 has a bad field."), 20, 12, "bad field"),
        (Fault(400, "Request 81f3 has a bad field."), 1, 4, "bad field"),
    ],
)
def test_a_broken_set_up_stops_the_run_and_scores_nothing(server, run_all, answer, repeats, most_requests, remedy):
    server.reply_with(answer)

    status, output, rows = run_all("--repeats", repeats)

    assert (status, {row.passed for row in rows}) == (2, {None})
    assert len(server.requests) <= most_requests
    assert remedy in output


def test_if_only_one_arm_does_not_fit_the_others_go_on(server, run_all):
    too_long = Fault(400, "The maximum context length is 20000 tokens.")
    server.answer = lambda body: too_long if "tool_choice" in body else solving(body)

    status, _output, rows = run_all("--repeats", 4, arms=["react", "smolagents"])

    assert (status, sorted({(row.arm, row.passed) for row in rows})) == (1, [("react", True), ("smolagents", None)])
    assert ["context too small" in row.failure.message for row in rows if row.failure] == [True] * 4
    assert sum("tool_choice" in body for body in server.requests) == 2


def test_the_money_limit_holds_when_replies_lack_usage(server, run_all):
    server.answer, server.usage = solving, None

    status, _output, rows = run_all("--repeats", 9, "--max-cost", 1, "--param", "input_cost_per_token=1e-4")

    assert (status, len(rows)) == (1, 1)


def test_after_a_judges_outage_a_resume_only_judges(server, tmp_path, pauses):
    def run():
        model = {"model": "local", "api_base": server.url, "parameters": {"input_cost_per_token": 0.01}}
        return evaluate(FREE_TEXT, **model, judge="judge", judge_api_base=server.url, out=tmp_path, progress=False)

    server.answer = lambda body: Fault(503) if body["model"] == "judge" else "Some other words."
    assert [row.status for row in run().rows] == ["judge_error"]
    server.requests.clear()
    server.reply_with("<subtask>Answer.</subtask> [[Success]]")

    resumed = run()

    assert {body["model"] for body in server.requests} == {"judge"}
    assert ([(row.status, row.cost_usd) for row in resumed.rows], resumed.attempts) == ([("passed", 1.0)], [])


def test_a_key_deep_in_a_parameter_is_sent_but_never_stored(server, are):
    secret = "hush-0123456789"
    server.answer = lambda body: Fault(400, f"Unknown {secret}.") if len(server.requests) > 1 else solving(body)
    body = json.dumps({"auth": {"apiKey": secret}})

    _status, output = are(
        "run",
        PRINT_RUN,
        "--model",
        "local",
        "--api-base",
        server.url,
        "--judge",
        "exact",
        "--param",
        f"extra_body={body}",
        "--out",
        "run",
    )

    assert server.requests[0]["auth"] == {"apiKey": secret}
    assert secret not in output
    assert [path for path in Path("run").rglob("*") if path.is_file() and secret.encode() in path.read_bytes()] == []


def test_an_experiments_key_goes_only_to_its_own_server(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, key in (("first", "key-of-the-first"), ("second", None), ("third", "key-of-the-third")):
        Path(name).mkdir()
        Path(name, ".env").write_text(f"OPENAI_API_KEY={key}" if key else "", encoding="utf-8")
        settings = {"sources": str(FREE_TEXT), "model": "local", "api_base": server.url, "judge": "exact"}
        Path(name, "study.yaml").write_text(json.dumps(settings), encoding="utf-8")
        evaluate(f"{name}/study.yaml", out=f"{name}/run", report=False, progress=False)

    assert [each["authorization"].split()[1] for each in server.headers] == [
        "key-of-the-first",
        "none",
        "key-of-the-third",
    ]
    assert "OPENAI_API_KEY" not in os.environ


def test_a_model_that_has_been_shut_down_is_warned_of(server, are):
    _status, output = are(
        "run", "builtin:smoke", "--limit", 1, "--model", "openai/gpt-5-mini", "--api-base", server.url, "--dry-run"
    )

    assert "shut down on 2026-12-11" in " ".join(output.split())
