"""One file that cannot be read costs its own episode or scenario, and no other."""

import json

import pytest

from are_arena import evaluate, open_run
from tests.support.scenarios import ask, document, expect_save, write_json

DAMAGE = {
    "missing": lambda run, row: (run.folder / row.trace).unlink(),
    "cut": lambda run, row: (run.folder / row.trace).write_bytes(b'{"format": "are'),
    "another kind": lambda run, row: (run.folder / row.trace).write_bytes(b"[]"),
    "scenario": lambda run, row: (run.folder / "scenarios" / f"{run.task(row).digest}.txt").unlink(),
}


def stored(name):
    return document(ask(), expect_save("save", "loft"), scenario_id=name)


@pytest.fixture(params=DAMAGE)
def damage(request, tmp_path):
    """Leaves a run in which `a` is damaged and `b` is whole."""
    source = write_json(tmp_path / "rows.jsonl", stored("a"), stored("b"))
    run = evaluate(source, model="oracle", out=tmp_path / "run", progress=False, report=False)
    DAMAGE[request.param](run, next(row for row in run.rows if row.scenario_id == "a"))
    return request.param


def test_judging_leaves_the_episode_unscored(are, damage, tmp_path):
    for _try in range(2):
        status, printed = are("judge", "run", "--rules", "strict", "--out", "again")

        assert status == 1 and "cannot be read: 1 of the episodes" in printed
        lost, whole = sorted(open_run(tmp_path / "again").rows, key=lambda row: row.episode)
        assert (lost.status, lost.passed, whole.passed) == ("infra_error", None, True)
        assert "run/" in lost.failure.message and lost.tool_calls == whole.tool_calls


def test_a_review_leaves_it_unscored_too(are, damage, server, tmp_path):
    write_json(tmp_path / "rubric.json", {"criteria": ["It saved the loft."]})
    server.reply_with("No answer.")

    status, _ = are(
        "review",
        "run",
        "--rubric",
        "rubric.json",
        "--judge",
        "judge",
        "--judge-api-base",
        server.url,
        "--out",
        "again",
        "--no-report",
    )

    assert status == 1
    assert {row.scenario_id: row.status for row in open_run(tmp_path / "again").rows} == {
        "a": "infra_error",
        "b": "judge_error",
    }


def test_exports_go_on_and_say_what_they_lack(are, damage, tmp_path):
    status, printed = are("export", "run", "--format", "chat", "--out", "chat.jsonl")

    exported = {json.loads(line)["scenario_id"] for line in (tmp_path / "chat.jsonl").read_bytes().splitlines()}
    assert (status, exported) == (0, {"a", "b"} if damage == "scenario" else {"b"})
    assert ("Left out: 1 episode whose trace" in printed) == (damage != "scenario")

    status, printed = are("export", "run", "--format", "leaderboard", "--out", "board")

    lines = map(json.loads, (tmp_path / "board/standard/execution/output.jsonl").read_bytes().splitlines())
    assert [(line["score"], line["trace_id"] is None) for line in lines] == [(1, True), (1, False)]
    assert status == 0 and "lacks the trace of 1 episode" in (tmp_path / "board/submission_summary.md").read_text(
        "utf-8"
    )


def test_show_takes_an_episode_that_can_be_read(are, damage):
    assert are("show", "run")[0] == 0
    assert are("show", "run", "a")[0] == (0 if damage == "scenario" else 2)


def test_check_names_every_bad_file_of_a_folder(are, tmp_path):
    (tmp_path / "tasks/deep").mkdir(parents=True)
    bad = {
        "a.json": b"{",
        "b.json.gz": b"plain",
        "c.jsonl": b"{}",
        "deep/d.yaml": b"steps: [",
        "e.parquet": b"",
        "f.yaml": b"steps: 3",
    }
    for name, content in {**bad, "notes.txt": b"", "team.yaml": b"entry: a"}.items():
        (tmp_path / "tasks" / name).write_bytes(content)
    write_json(tmp_path / "tasks/y.json", stored("twice"))
    write_json(tmp_path / "tasks/z.json", stored("twice"))

    status, printed = are("check", "tasks")

    named = [
        line.split()[1].strip(":,").removeprefix("tasks/") for line in printed.splitlines() if line.startswith("Error")
    ]
    assert (status, named) == (2, [*bad, "z.json"])
