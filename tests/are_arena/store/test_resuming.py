"""A run survives whatever stops it."""

import errno
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import pytest

from are_arena import InputError, evaluate, open_run
from tests.support.model_server import Fault
from tests.support.scenarios import SAY, ask, document, expect, write_json

# A shell starts background jobs with SIGINT ignored, and children inherit that.
ARE = "import signal, are_arena.cli; signal.signal(signal.SIGINT, signal.default_int_handler); are_arena.cli.main()"
PRICE = {"input_cost_per_token": 0.001, "output_cost_per_token": 0}  # $0.10 a call


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tasks = [ask(content=f"Task {number}.") for number in range(6)]
    answer = expect("answer", SAY, content="Done.")
    return write_json(
        tmp_path / "tasks.jsonl", *(document(task, answer, scenario_id=f"task{n}") for n, task in enumerate(tasks))
    )


@pytest.fixture
def run(source, server):
    def run(**settings):
        usual = {"model": "m", "api_base": server.url, "parameters": PRICE, "judge": "exact", "concurrency": 1}
        return evaluate(source, **usual | {"out": "run", "retry_seconds": 0, "report": False} | settings)

    return run


def asked(server):
    return Counter(body["messages"][-1]["content"][-2] for body in server.requests)


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_the_same_command_finishes_a_run_that_was_stopped(source, server, are, stop, status):
    command = ["run", source, "--model", "m", "--api-base", server.url, "--judge", "exact", "--concurrency", "1"]
    command += ["--no-report"]
    is_stuck, is_released = threading.Event(), threading.Event()

    def answer(_body):
        if len(server.requests) == 4:
            is_stuck.set()
            is_released.wait(60)
        return "Done."

    server.answer = answer
    with subprocess.Popen([sys.executable, "-c", ARE, *command], stderr=subprocess.PIPE) as process:
        assert is_stuck.wait(120)
        assert "another process is running" in are(*command)[1]
        process.send_signal(stop)
        assert (b"Traceback" in process.communicate()[1], process.returncode) == (False, status)
    is_released.set()
    (folder,) = Path("runs").iterdir()
    with (folder / "results.jsonl").open("ab") as results:
        results.write(b'{"scenario_id": "task')

    assert are(*command)[0] == 0

    assert [(row.scenario_id, row.passed) for row in open_run(folder).rows] == [(f"task{n}", True) for n in range(6)]
    assert asked(server) == Counter("0123345")


def test_without_a_folder_a_finished_run_is_not_taken_up_again(source):
    assert evaluate(source, report=False).folder != evaluate(source, report=False).folder


def test_only_unscored_episodes_are_retried_and_their_cost_is_kept(run, server):
    reads = {"tool_calls": [{"id": "1", "function": {"name": "SystemApp__get_current_time", "arguments": "{}"}}]}
    server.reply_with("Wrong.", {"role": "assistant", **reads}, Fault(503), "Done.")
    assert [row.status for row in run().rows[:3]] == ["failed", "infra_error", "passed"]

    resumed = run()

    assert len(server.requests) == 8
    assert Counter((row.status, row.attempt) for row in resumed.rows) == {
        ("failed", 1): 1,
        ("passed", 1): 4,
        ("passed", 2): 1,
    }
    assert [(row.scenario_id, row.cost_usd, resumed.trace(row).status) for row in resumed.attempts] == [
        ("task1", 0.1, "infra_error")
    ]
    assert (run().rows, len(server.requests)) == (resumed.rows, 8)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"seed": 1}, "settings.seed of the arm react was 0 and is now 1"),
        ({"temperature": 1}, "model.parameters.temperature of the arm react is new"),
        ({"agent": ["react", "autogen"]}, "the arm autogen is new"),
        ({"limit": 2}, r"the scenario task2 \(execution\) is gone"),
        ({"repeats": 2}, r"repeats.react of the scenario task0 \(execution\) was 1 and is now 2"),
    ],
)
def test_changed_settings_are_refused_with_the_reason(run, change, reason):
    before = run()

    with pytest.raises(InputError, match=reason):
        run(**change)
    assert open_run("run").rows == before.rows


def test_an_edited_scenario_is_refused(run, source):
    run()
    source.write_text(source.read_text(encoding="utf-8").replace("Task 3", "Job 3"), encoding="utf-8")

    with pytest.raises(InputError, match="content digest of the scenario task3"):
        run()


def test_the_money_limit_stops_between_episodes_and_counts_earlier_spending(run):
    assert [row.passed for row in run(max_cost=0.25).rows] == [True] * 3
    assert len(run(max_cost=0.25).rows) == 3
    assert "1 of the 6 planned episodes have not been played" in repr(run(max_cost=0.45))
    assert len(run().rows) == 6


@pytest.mark.parametrize("fault", [Fault(401, "Incorrect API key"), Fault(404, "no such model")])
def test_a_wrong_key_or_model_stops_the_run_at_its_first_call(run, server, fault):
    server.reply_with(fault, "Done.")

    with pytest.raises(InputError, match=fault.message):
        run(retry_seconds=60)

    assert len(server.requests) == 1
    assert [row.passed for row in run(model="corrected").rows] == [True] * 6


def test_rate_limits_outlast_the_patience_for_an_outage_while_calls_get_through(run, server, pauses):
    limited = Fault(429, headers={"retry-after-ms": "60000"})
    server.reply_with(limited, limited, limited, "Done.")

    assert [row.passed for row in run(retry_seconds=100).rows] == [True] * 6
    assert pauses == [60] * 3


def test_a_full_disk_loses_no_episode_that_was_paid_for(run, server, monkeypatch, tmp_path):
    write_bytes = Path.write_bytes

    def write_unless_full(path, content):
        if len(server.requests) >= 3 and (tmp_path / "run/.reserve").exists():
            write_bytes(path, content[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    with monkeypatch.context() as patched, pytest.raises(OSError, match="The disk is full"):
        patched.setattr(Path, "write_bytes", write_unless_full)
        run(concurrency=2)

    resumed = run()
    assert [resumed.trace(row).status for row in resumed.rows] == ["passed"] * 6
    assert asked(server) == Counter("012345")
