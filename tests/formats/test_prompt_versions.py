"""A run whose agents were told other texts still replays and resumes, and every command says that they differ."""

import shutil
from pathlib import Path

import pytest

from are_arena import evaluate, open_run
from are_core.episode.briefing import PROMPT_VERSION


@pytest.fixture
def old(tmp_path):
    return shutil.copytree(Path(__file__).parent / "version_1", tmp_path / "stored") / "run"


def said(result):
    return " ".join(" ".join(map(str, result[1:])).split())


def test_compare_names_the_versions_that_runs_record(old, are, tmp_path):
    new = evaluate(old.parent / "experiment.yaml", out=tmp_path / "new", progress=False, report=False)

    assert [run.record.prompt_versions for run in (open_run(old), new)] == [[1], [PROMPT_VERSION]]
    assert [run.trace(run.rows[0]).prompt_version for run in (open_run(old), new)] == [1, PROMPT_VERSION]
    assert "--vary prompt_version" in said(are("compare", old, new.folder))
    assert "prompt version" not in said(are("replay", new.folder))


def test_a_replay_names_the_version_and_still_holds_agents_to_what_they_did(old, are):
    result = are("replay", old)
    assert result[0] == 0
    assert f"2 had prompt version 1, and this release has version {PROMPT_VERSION}" in said(result)

    trace = next(old.glob("traces/team*/*.json"))
    trace.write_text(trace.read_text().replace('"first_name":"Noor"', '"first_name":"Nora"', 1))
    assert "1 identical, 1 diverged" in said(are("replay", old))


def test_a_fork_says_why_it_cannot_go_on(old, are):
    assert "written for prompt version 1" in said(are("fork", old, "--at-step", 1))


@pytest.mark.parametrize(("scored", "versions"), [(0, [PROMPT_VERSION]), (1, [1, PROMPT_VERSION]), (2, [1])])
def test_resuming_records_the_versions_of_the_scored_episodes(old, are, monkeypatch, scored, versions):
    monkeypatch.chdir(old.parent)
    results = old / "results.jsonl"
    results.write_text("".join(results.read_text().splitlines(keepends=True)[:scored]))

    result = are("run", "experiment.yaml", "--out", old, "--no-report")

    assert result[0] == 0
    assert (open_run(old).record.prompt_versions, len(open_run(old).rows)) == (versions, 2)
    assert ("began with prompt version 1" in said(result)) == (scored == 1)
    assert ("mixes prompt versions 1 and" in said(are("compare", old))) == (scored == 1)
