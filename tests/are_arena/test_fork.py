"""`are fork`."""

import itertools
import json
from random import Random

import pytest

from are_arena import evaluate, open_run
from are_arena.forking.changes import Change, Point, fit
from are_arena.forking.effects import pass_rate
from are_core.trace.trace import read_trace
from tests.support.folders import snapshot
from tests.support.model_server import Fault, in_dialect
from tests.support.scenarios import ask, document, expect_save, save, say, write_json
from tests.support.teams import delegate


def team_model(body):
    """The planner always asks rightly. A weak executor saves the wrong flat, unless its task is in capitals."""
    heard = json.dumps(body["messages"][1:])
    has_acted = any(each["role"] == "assistant" for each in body["messages"])
    if "expert_agent" in json.dumps(body):
        if "Nothing was saved" in heard and "LOFT" not in heard:
            return delegate("hand", task="Save the LOFT.")
        return say("Done.") if has_acted else delegate("hand", task="Save the loft.")
    if has_acted:
        return {"text": "Saved."}
    if body["model"] == "lazy" and "LOFT" not in heard:
        return {"text": "Saved."}
    return save("loft" if body["model"] == "strong" or "LOFT" in heard else "barn")


@pytest.fixture
def play(tmp_path, server):
    def play(model="weak", framework="react", answer=None, **flags):
        server.answer = answer or (lambda body: in_dialect(team_model(body), body, len(server.requests)))
        agents = {"boss": {"framework": framework}, "hand": {"framework": framework, "apps": ["RentAFlat"]}}
        team = write_json(
            tmp_path / "team.json", {"entry": "boss", "agents": agents, "edges": [{"from": "boss", "to": "hand"}]}
        )
        source = write_json(
            tmp_path / "scenario.json", document(ask(content="Save the loft."), expect_save("s", "loft"))
        )
        served = {} if model == "idle" else {"api_base": server.url, "judge": "exact", "retry_seconds": 0}
        run = evaluate(
            source, agent=team, model=model, out=tmp_path / "run", progress=False, report=False, **served, **flags
        )
        server.requests.clear()
        return run

    return play


def forks(run, number=1):
    return [json.loads(line) for line in (run.folder / f"forks/{number}/forks.jsonl").read_text("utf-8").splitlines()]


def outcomes(run):
    return {(each["change"], each["step"], each["passed"]) for each in forks(run)}


def test_a_stronger_executor_saves_the_failures_and_a_stronger_planner_does_not(are, play, server):
    run = play(repeats=2)
    before = snapshot(run.folder)
    assert [(row.failure.node, row.failure.cause) for row in run.rows] == [("hand", "carried_out_wrongly")] * 2

    status, printed = are("fork", "run", "--model", "hand=strong", "--model", "entry=strong", "--times", 2, "--yes")

    assert status == 0
    assert outcomes(run) == {
        ("hand=strong", 2, True),
        ("nothing", 2, False),
        ("entry=strong", 1, False),
        ("nothing", 1, False),
    }
    assert "episodes saved    2.0 (95% interval 0.6 to 2.0)" in printed and "episodes saved    0.0" in printed
    assert printed.index("Estimated cost: 56 model calls") < printed.index("Used: 56 model calls")
    assert len(server.requests) == 56
    changed = next(each for each in forks(run) if each["passed"])
    trace = read_trace(run.folder / "forks/1" / changed["trace"])
    assert [call.model for call in trace.model_calls] == ["weak", "strong", "strong", "weak"]
    assert before.items() <= snapshot(run.folder).items() and open_run(run.folder).rows == run.rows
    assert are("compare", "run/forks/1")[0] == 2


def test_the_cost_comes_first_and_nothing_is_played_without_consent(are, play, server):
    run = play(parameters={"input_cost_per_token": 1e-3, "output_cost_per_token": 0})

    status, printed = are("fork", "run", "--at-step", 3)

    assert (status, server.requests, (run.folder / "forks").exists()) == (0, [], False)
    assert "10 model calls, 1,200 tokens, $1.00" in printed and server.url in printed and "--yes" in printed


@pytest.mark.parametrize("framework", ["react", "react-text"])
@pytest.mark.parametrize(
    ("model", "change", "text", "step"),
    [("weak", "task", 'Save the "LOFT".', 2), ("lazy", "answer", "Nothing was saved.", 3)],
)
def test_another_task_or_answer(are, play, framework, model, change, text, step):
    run = play(model, framework)

    status, _printed = are("fork", "run", "--at-delegation", 0, f"--{change}", text, "--times", 1, "--yes")

    assert (status, outcomes(run)) == (0, {(change, step, True), ("nothing", step, False)})


def test_an_answer_is_changed_below_the_line_that_a_framework_puts_before_it(play):
    run = play("lazy")
    trace = run.trace(run.rows[0])
    trace.delegations[0].answer = "Here is the final answer from your managed agent 'hand':\nSaved."

    branch = fit(Change(answer="No."), Point(delegation=0), trace, run.record.arms[0].model)

    assert (branch.replayed, branch.last_reply["content"]) == (2, "No.")


def test_a_model_that_takes_over_is_sent_only_its_own_reasoning(are, play, server):
    def thinking(body):
        return in_dialect(team_model(body), body, len(server.requests)) | {"reasoning_content": f"By {body['model']}."}

    play(answer=thinking)

    are("fork", "run", "--model", "all=strong", "--at-step", 2, "--times", 1, "--yes")

    sent = [json.dumps(body["messages"]) for body in server.requests if body["model"] == "strong"]
    assert [("By weak." in each, "By strong." in each) for each in sent] == [
        (False, False),
        (False, True),
        (False, False),
    ]


def test_luck_shows_in_the_forks_that_change_nothing(are, play, server):
    play()
    luck = itertools.cycle(["strong", "weak"])
    server.answer = lambda body: in_dialect(team_model(body | {"model": next(luck)}), body, len(server.requests))

    _status, printed = are("fork", "run", "--at-delegation", 0, "--times", 4, "--concurrency", 1, "--yes")

    assert "pass unchanged    50% (95% interval 15 to 85)" in printed


def test_a_fault_of_the_server_is_no_failure(are, play, server):
    run = play()
    server.answer = lambda _body: Fault(500)

    status, printed = are("fork", "run", "--times", 1, "--yes")

    assert (status, outcomes(run), "Not scored: 1 forks" in printed) == (1, {("nothing", 1, None)}, True)


def test_an_episode_that_no_longer_replays_costs_nothing(are, play, server):
    run = play()
    path = run.folder / run.rows[0].trace
    stored = json.loads(path.read_bytes())
    stored["messages"][0]["content"] = "Another prompt."
    write_json(path, stored)

    status, printed = are("fork", "run", "--at-step", 2, "--times", 1, "--yes")

    assert (status, server.requests, "does not replay" in printed) == (1, [], True)


def test_a_scripted_run_is_labelled(are, play):
    run = play("idle")

    status, printed = are("fork", "run", "--times", 1, "--yes")

    assert (status, "(scripted" in printed, "Used: 0 model calls" in printed) == (0, True, True)
    assert (run.rows[0].failure.node, run.rows[0].failure.cause) == ("boss", "never_asked")


def test_bad_input(are, play):
    play()

    for flags, message in [
        (["--model", "strong"], "NODES=MODEL"),
        (["--model", "hnad=strong"], "hand"),
        (["--model", "hand=oracle"], "needs a real model"),
        (["--model", "hand=strong", "--api-base", "nowhere"], "should be a URL"),
        (["--task", "Go."], "--at-delegation"),
        (["--task", "Go.", "--answer", "No.", "--at-delegation", 0], "one thing"),
        (["--at-delegation", 3], "0 to 0"),
        (["--at-step", 9], "only 4 model calls"),
    ]:
        status, printed = are("fork", "run", *flags, "--yes")
        assert (status, message in printed) == (2, True), printed


@pytest.mark.parametrize(("changed", "unchanged"), [([0.9], [0.3]), ([0.1, 0.9, 0.5], [0.1, 0.2, 0.5])])
def test_the_interval_of_the_difference_covers_the_truth(changed, unchanged):
    random, truth = Random(0), (sum(changed) - sum(unchanged)) / len(changed)

    def draw(chances):
        return pass_rate([[random.random() < chance for _ in range(8)] for chance in chances])

    differences = [draw(changed) - draw(unchanged) for _ in range(500)]

    assert sum(each.low <= truth <= each.high for each in differences) >= 460
