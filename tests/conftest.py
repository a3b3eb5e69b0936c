import gc
import os
import sys
import time
from collections import defaultdict
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from are_arena.cli import main
from are_arena.execution.memory import tune_own_process
from are_arena.execution.template import Template
from are_core.servers import retries
from tests.support.model_server import ModelServer

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

# What `make quick` runs: the world, the verifier, their parity with Meta ARE, and the adapters' contract.
QUICK = (
    "tests/conformance/",
    "tests/formats/",
    *(f"tests/are_core/{name}/" for name in ("facts", "scenario", "scripted", "verifier", "world")),
    "tests/are_core/episode/test_episode.py",
    "tests/adapters/test_contract.py::test_scripted",
    "tests/agent2agent/test_team.py",
    "tests/are_arena/test_evaluate.py",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(QUICK):
            item.add_marker("quick")


def pytest_collection_finish():
    """With every framework imported, each full collection would take about a second."""
    tune_own_process()
    gc.freeze()


@pytest.fixture(autouse=True)
def _no_real_keys(monkeypatch):
    for name in [name for name in os.environ if name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL"))]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def _session_template():
    template = Template()
    yield SimpleNamespace(start_process=template.start_process, close=lambda: None)
    template.close()


@pytest.fixture(autouse=True)
def _one_template(_session_template, monkeypatch):
    """Fork all runs' workers from one template, which then imports each framework once and not for every test."""
    monkeypatch.setattr("are_arena.execution.executor.Template", lambda: _session_template)


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def pauses(monkeypatch):
    """The back-off pauses, which pass at once."""
    taken = []

    class Clock:
        time = staticmethod(time.time)
        sleep = staticmethod(taken.append)
        monotonic = staticmethod(lambda: time.monotonic() + sum(taken))

    monkeypatch.setattr(retries, "time", Clock)
    # A pause that ends in this clock's future would hold up a later test whose server got the same port.
    monkeypatch.setattr(retries, "_TRAFFIC", defaultdict(retries._Traffic))
    return taken


@pytest.fixture
def wall_time(monkeypatch):
    """Gives the wall limit a clock of the test's own, such as `wall_time(lambda: 0)`, which no slow host can move."""
    return lambda seconds: monkeypatch.setattr("are_core.episode.wall_clock.time", SimpleNamespace(monotonic=seconds))


@pytest.fixture
def patience(monkeypatch):
    """Calls that are made together wait for one that was written earlier, however late a busy host sends it."""
    for module in ("are_core.episode.call_order", "adapters.external.request_queue"):
        monkeypatch.setattr(f"{module}.PATIENCE_REAL_SECONDS", 90)


@pytest.fixture
def install_adapters(tmp_path, monkeypatch):
    """Put a distribution on the path that declares these adapters' entry points."""

    def install(targets):
        info = tmp_path / "site" / "extra_adapters-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text("Metadata-Version: 2.1\nName: extra-adapters\nVersion: 1.0\n", encoding="utf-8")
        lines = [f"{name} = {target}" for name, target in targets.items()]
        (info / "entry_points.txt").write_text("\n".join(["[are_arena.adapters]", *lines]), encoding="utf-8")
        monkeypatch.syspath_prepend(info.parent)

    return install


@pytest.fixture
def are(monkeypatch, capsys, tmp_path):
    """Runs the command in a scratch folder and returns its exit status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def are(*arguments):
        monkeypatch.setattr(sys, "argv", ["are", *map(str, arguments)])
        with pytest.raises(SystemExit) as exited:
            main()
        return exited.value.code, "".join(capsys.readouterr())

    return are
