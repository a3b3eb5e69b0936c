"""Workers that are forked from a template."""

import json
import os
import sys
from pathlib import Path

import psutil
import pytest

from are_arena.arms import Arm
from are_arena.execution.backends import BackendLost, ThisProcess
from are_arena.execution.job import Job
from are_arena.execution.libraries import libraries_of
from are_arena.execution.live_models import LiveModels
from are_arena.planning.agent_code import code_fields
from are_core.models.provider import ModelSpec
from are_core.scenario.loading import Document
from are_core.trace.trace import Trace
from tests.support.scenarios import SAY, ask, document, expect

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks its workers")

REPORTS = """
import json, os, subprocess, sys
saw = [name for name in sys.modules if name.startswith("are_user_file") and name != __name__]
def build(tools, model):
    child = subprocess.Popen(["sleep", "600"])
    facts = {"word": os.environ.get("WORD"), "folder": os.getcwd(), "saw": saw}
    return lambda message: json.dumps(facts | {"pids": [os.getppid(), os.getpid(), child.pid]})
"""


def arm(file, text, model="idle"):
    file.write_text(text, encoding="utf-8")
    agent = f"{file}:build"
    return Arm(name=file.stem, agent=agent, model=ModelSpec(name=model), **code_fields([agent]))


def facts(backend, file):
    source = Document("one", json.dumps(document(ask(), expect("answer", SAY, content="No."))).encode())
    result = backend.run(
        Job(
            source,
            "search",
            arm(file, REPORTS),
            1,
            1,
            LiveModels(file, None, ("one", "search", "arm", 1)),
            has_report=False,
        )
    )
    return json.loads(Trace.model_validate_json(result.files[result.row.trace]).tool_calls[0].arguments["content"])


def is_running(pid):
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


def test_a_worker_has_the_runs_state_of_the_moment_and_ends_with_it(tmp_path, monkeypatch):
    backend = ThisProcess()
    try:
        monkeypatch.setenv("WORD", "first")
        first = facts(backend, tmp_path / "a.py")
        monkeypatch.delenv("WORD")
        monkeypatch.chdir(tmp_path)
        second = facts(backend, tmp_path / "b.py")
        template = psutil.Process(first["pids"][0])
        template.kill()
        while is_running(template.pid):
            pass
        try:
            third = facts(backend, tmp_path / "c.py")
        except BackendLost:
            third = facts(backend, tmp_path / "c.py")
    finally:
        backend.close()

    assert (first["word"], second["word"], second["saw"]) == ("first", None, [])
    assert first["folder"] != second["folder"] == str(Path.cwd())
    assert os.getpid() != first["pids"][0] == second["pids"][0] != third["pids"][0]
    assert not any(is_running(pid) for each in (first, second, third) for pid in each["pids"])


def test_the_template_imports_the_framework_and_none_of_the_users_modules(tmp_path):
    (tmp_path / "langgraph_parts.py").write_text("def make():\n    import langchain.agents", encoding="utf-8")

    libraries = libraries_of(arm(tmp_path / "a.py", "import langgraph_parts\ndef build(tools, model): ...", "openai/m"))

    assert {"langchain.agents", "adapters.langgraph.custom"} < set(libraries)
    assert "langgraph_parts" not in libraries
