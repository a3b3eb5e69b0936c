import io
import threading

import pytest
from rich.console import Console

from are_arena import evaluate, open_run
from are_arena.execution import progress, report_refresh
from are_arena.execution.progress import Progress
from tests.support.commands import eventually
from tests.support.shared import ROOT
from tests.support.synthetic_runs import synthetic_run

SCENARIOS = ROOT / "examples/scenarios"


def half_played():
    statuses = {"a": [True, True, False, "infra_error"], "b": [True, "agent_error"]}

    def outcome(name, task, _):
        if task < len(statuses[name]):
            return {"status": statuses[name][task], "cost_usd": {"a": 3, "b": 10}[name], "judge_cost_usd": 0}
        return None

    run = synthetic_run(["a", "b"], outcome, tasks=10)
    return Progress(run.record, run.rows, [])


def test_progress_gives_each_arm_and_projects_each_at_its_own_cost():
    headline, *arms = half_played().line().split(" | ")

    assert headline.startswith("6/20 episodes")
    assert headline.endswith("$32.00 spent, about $136.00 for all")
    assert arms == ["a: 2/3 passed, 1 unscored, $12.00", "b: 1/2 passed, 1 crashed, $20.00"]


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_goes_on_while_no_episode_ends(monkeypatch, is_terminal):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0.01)
    monkeypatch.setenv("TERM", "xterm")
    log = io.StringIO()

    with half_played().shown(Console(file=log, force_terminal=is_terminal, width=200)):
        eventually(lambda: log.getvalue().count("1 crashed") >= 2)

    assert ("\x1b" in log.getvalue()) == is_terminal


def test_the_callback_gets_each_stored_row_and_can_stop_the_run(tmp_path):
    seen = []

    def on_row(row):
        assert threading.current_thread() is threading.main_thread()
        assert row in open_run(tmp_path).rows
        seen.append(row)
        if len(seen) == 2:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        evaluate(SCENARIOS, out=tmp_path, report=False, on_row=on_row)
    assert len(open_run(tmp_path).rows) == 2

    assert evaluate(SCENARIOS, out=tmp_path, report=False, on_row=on_row).rows == seen


def test_the_report_is_there_before_the_run_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(report_refresh, "_SECONDS_BETWEEN_REPORTS", 0)
    monkeypatch.setattr(report_refresh, "_LOWEST_PRIORITY", report_refresh.psutil.Process().nice())
    monkeypatch.setattr("are_arena.execution.runner.write_report", lambda runs: None)

    evaluate(SCENARIOS, limit=1, out=tmp_path, on_row=lambda _: eventually((tmp_path / "report/index.html").exists))

    assert "Pass rate" in (tmp_path / "report/index.html").read_text(encoding="utf-8")


def test_crashes_are_shown_at_once_and_at_the_end(are, tmp_path):
    (tmp_path / "agent.py").write_text("def build(tools, model, instructions):\n    1 / 0\n", encoding="utf-8")

    status, output = are("run", SCENARIOS, "--agent", "agent.py:build", "--limit", 2, "--no-report")

    assert status == 0
    assert output.count("agent.py:build crashed on") == 1
    assert "CRASHED: agent.py:build in 2 of its 2 episodes" in output
    assert "0/2 passed, 2 crashed" in output
