"""What users have stored opens in every later release. Never regenerate a version's folder: add a migration instead."""

import shutil
from pathlib import Path

import pytest

from are_arena import evaluate, open_run

VERSIONS = sorted(Path(__file__).parent.glob("version_*"))
OUTCOMES = {("team.yaml", "passed"), ("refuses", "failed")}


@pytest.fixture(params=VERSIONS, ids=lambda folder: folder.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def test_a_run_opens_whole(stored):
    run = open_run(stored / "run")

    assert {(row.arm, run.trace(row).status) for row in run.rows} == OUTCOMES
    assert all(b"Noor Haddad" in run.document(row).content for row in run.rows)


def test_a_run_can_be_compared_shown_and_judged_again(stored, are, tmp_path):
    for command in ("compare", "show"):
        assert are(command, stored / "run")[0] == 0
    assert are("judge", stored / "run", "--out", "again", "--no-report")[0] == 0

    assert {(row.arm, row.status) for row in open_run(tmp_path / "again").rows} == OUTCOMES


def test_experiment_scenario_topology_and_script_files_still_run(stored, tmp_path):
    run = evaluate(stored / "experiment.yaml", out=tmp_path / "anew", progress=False, report=False)

    assert {(row.arm, row.status) for row in run.rows} == OUTCOMES
