"""`are replay` and `are fork` on a team with a handoff, a panel and a reviewer."""

import json

from are_arena import evaluate
from are_core.trace.trace import read_trace
from tests.support.model_server import in_dialect
from tests.support.scenarios import ask, document, expect_save, save, say, write_json
from tests.support.teams import delegate, hand_off, team

FLATS = {"apps": ["RentAFlat"]}
TEAM = team("desk > jury", "desk => shop", "shop => desk", "shop ? critic", shop=FLATS, jury={"panel": {"rounds": 1}})


def reply(body):
    """Everyone does its part, but a weak reviewer refuses to have the loft saved."""
    system, *messages = body["messages"]
    has_acted = any(each["role"] == "assistant" for each in messages)
    if "You are critic" in system["content"]:
        return {"text": "REFUSE" if body["model"] == "weak" and "save_apartment" in str(messages) else "APPROVE"}
    if "You are jury" in system["content"]:
        return {"text": "Answer: loft"}
    if "You are desk" in system["content"]:
        return hand_off("shop") if has_acted else delegate("jury")
    return say("Done.") if has_acted else save("loft")


def test_a_stronger_reviewer_or_another_verdict_saves_the_episode(are, tmp_path, server):
    server.answer = lambda body: in_dialect(reply(body), body, len(server.requests))
    source = write_json(tmp_path / "scenario.json", document(ask(content="Save the loft."), expect_save("s", "loft")))
    agent = write_json(tmp_path / "team.json", TEAM.to_settings())
    run = evaluate(
        source, agent=agent, model="weak", api_base=server.url, judge="exact", out=tmp_path / "run", report=False
    )
    (row,) = run.rows
    review = next(each.id for each in read_trace(run.folder / row.trace).delegations if each.approved is False)

    assert (row.failure.node, row.nodes["jury"].delegations) == ("critic", 1)
    assert sum("You are jury" in body["messages"][0]["content"] for body in server.requests) == 6
    assert "1 identical" in are("replay", run.folder)[1]
    for number, change in enumerate(
        [["--model", "critic=strong"], ["--at-delegation", review, "--answer", "APPROVE"]], 1
    ):
        assert are("fork", run.folder, *change, "--times", 1, "--yes")[0] == 0
        forks = map(json.loads, (run.folder / f"forks/{number}/forks.jsonl").read_text("utf-8").splitlines())
        assert {each["change"] == "nothing": each["passed"] for each in forks} == {True: False, False: True}
    for task, flag, advice in [
        (0, "--answer", "one copy"),
        (1, "--task", "--at-delegation 0"),
        (review, "--task", "a review"),
    ]:
        status, printed = are("fork", run.folder, "--at-delegation", task, flag, "Other.", "--yes")
        assert (status, advice in " ".join(printed.split())) == (2, True)
