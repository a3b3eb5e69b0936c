"""Nothing that a command starts outlives its episode."""

import signal
import subprocess
import sys

import pytest

from are_core.episode.settings import Limits
from are_core.episode.wall_clock import WallClock
from tests.support.commands import EXAMPLES, eventually, is_alive, program
from tests.support.episodes import run, served
from tests.support.scenarios import SAY, expect, scenario

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only on Linux can a daemon be kept in the tree")

WORLD = scenario(expect("done", SAY, content="Done."))


def with_a_tree(folder, then):
    """An agent that ignores SIGTERM, has a child and a daemon that do too, and writes down all three."""
    code = f"""
        import signal, subprocess
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        child = subprocess.Popen(["sleep", "300"]).pid
        daemon = subprocess.check_output(["sh", "-c", "sleep 300 >&2 & echo $!"], start_new_session=True, text=True)
        with open({str(folder / "part")!r}, "w") as file:
            print(os.getpid(), child, daemon, file=file)
        os.rename(file.name, {str(folder / "tree")!r})
        {then}
    """
    return program(folder, code)


def survivors(folder):
    return list(filter(is_alive, map(int, (folder / "tree").read_text(encoding="utf-8").split())))


@pytest.mark.parametrize("then", ["print('Done.')", f"call({SAY!r}, content='Done.'); time.sleep(300)"])
def test_the_tree_ends_with_the_episode(then, tmp_path):
    trace = run(WORLD, "idle", with_a_tree(tmp_path, then))

    assert (trace.status, survivors(tmp_path)) == ("passed", [])


def test_the_tree_ends_at_the_wall_limit_even_during_a_model_call(tmp_path, monkeypatch, server):
    server.answer = lambda _body: eventually(lambda: not survivors(tmp_path)) or "Too late."
    monkeypatch.setattr(WallClock, "charged_seconds", property(lambda _clock: len(server.requests)))

    trace = run(WORLD, served(server), with_a_tree(tmp_path, "loop()"), limits=Limits(wall_seconds=0.05))

    assert (trace.status, trace.stop_reason, survivors(tmp_path)) == ("budget", "wall_limit", [])


@pytest.mark.parametrize("sent", [signal.SIGINT, getattr(signal, "SIGKILL", None)], ids=["Ctrl-C", "killed"])
def test_the_tree_ends_with_our_own_process(sent, tmp_path):
    agent = with_a_tree(tmp_path, "time.sleep(300)")
    # A shell starts background jobs with SIGINT ignored, and children inherit that.
    code = "import signal, are_arena.cli; signal.signal(2, signal.default_int_handler); are_arena.cli.main()"
    with subprocess.Popen([sys.executable, "-c", code, "run", EXAMPLES[0], "--agent", agent], cwd=tmp_path) as ours:
        try:
            eventually((tmp_path / "tree").exists)
            assert len(survivors(tmp_path)) == 3
        finally:
            ours.send_signal(sent)

    eventually(lambda: not survivors(tmp_path))
