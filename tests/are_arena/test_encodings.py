"""The command where the terminal or the locale is not UTF-8."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.shared import ROOT

SCENARIO = ROOT / "examples" / "scenarios" / "search_print_run.json"
ARM = "équipe→日本"


@pytest.mark.parametrize(
    "locale",
    [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}],
    ids=["cp1252", "ascii"],
)
def test_a_name_that_the_terminal_cannot_show_is_still_stored(tmp_path, locale):
    experiment = {"sources": str(SCENARIO), "agents": [{"name": ARM, "agent": "react"}], "out": "run"}
    (tmp_path / "study.yaml").write_text(json.dumps(experiment, ensure_ascii=False), encoding="utf-8")
    environment = os.environ | locale | {"PYTHONPATH": str(ROOT)}

    command = [sys.executable, "-m", "are_arena", "run", "study.yaml"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True)

    assert done.returncode == 0, done.stderr
    assert b"quipe???" in done.stdout
    assert json.loads((tmp_path / "run" / "results.jsonl").read_bytes())["arm"] == ARM


def test_an_argument_that_the_locale_cannot_decode_is_refused_before_the_run(are):
    status, printed = are("run", SCENARIO, "--agent", "\udce9quipe.yaml")

    assert status == 2
    assert "'?quipe.yaml' is not" in printed
