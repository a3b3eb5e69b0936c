"""Working in a folder that has the user's own `scenarios` or `adapters`."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import are_arena

HOME = Path(are_arena.__file__).parent.parent
SCENARIO = HOME / "examples" / "scenarios" / "search_print_run.json"
ARE = ("-P", "-c", "from are_arena.cli import main; main()")
LOOP = """
def build(tools, model):
    return lambda message: "205"
"""


@pytest.fixture
def python(tmp_path):
    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(HOME)}
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        return done.returncode, done.stdout + done.stderr

    return python


@pytest.fixture
def write(tmp_path):
    def write(name, text=""):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")

    return write


def test_a_script_imports_its_plain_folders_beside_ours(python, write):
    write("scenarios/dinner.py", "GUESTS = 4")
    write("adapters/mine.py", "SEATS = 6")
    write("script.py", "import are_arena.agents, scenarios.dinner as a, adapters.mine as b; print(a.GUESTS, b.SEATS)")

    assert python("script.py") == (0, "4 6\n")


@pytest.mark.parametrize("name", ["scenarios/__init__.py", "adapters/__init__.py", "adapters.py"])
@pytest.mark.parametrize("is_imported_first", [False, True])
def test_a_script_is_told_what_is_in_the_way(python, write, tmp_path, name, is_imported_first):
    write(name)
    place = Path(name).parts[0]

    status, printed = python("-c", f"import {Path(place).stem if is_imported_first else 'os'}, are_arena")

    assert status == 1
    assert f"{tmp_path.resolve() / place} is imported in place of" in printed
    assert f"my_{place}" in printed


def test_the_module_and_its_workers_run_beside_packages_of_our_names(python, write):
    write("scenarios/__init__.py", "raise SystemExit(9)")
    write("adapters/__init__.py", "raise SystemExit(9)")
    write("agent.py", LOOP)

    status, printed = python("-m", "are_arena", "run", SCENARIO, "--agent", "agent.py:build", "--no-report")

    assert status == 0, printed
    assert "100%" in printed


def test_an_agent_imports_its_plain_folder_in_the_command_and_its_workers(python, write):
    write("adapters/mine.py", LOOP)
    write("agent.py", "from adapters.mine import build")

    status, printed = python(*ARE, "run", SCENARIO, "--agent", "agent.py:build", "--no-report")

    assert status == 0, printed
    assert "100%" in printed


@pytest.mark.parametrize("agent", ["agent.py:build", "adapters.react:build"])
def test_an_agent_is_told_when_it_finds_our_package(python, write, agent):
    write("adapters/__init__.py", LOOP)
    write("adapters/react.py", LOOP)
    write("agent.py", "from adapters import build")

    status, printed = python(*ARE, "run", SCENARIO, "--agent", agent)

    assert status == 2
    assert "`adapters` is ARE Arena's own package. If you meant yours, rename it" in printed
