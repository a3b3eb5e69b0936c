"""Each agent runs its own files, and a run never mixes two versions of them."""

import json
import shlex
import sys
from pathlib import Path

import pytest

from adapters.registry import agent_digest, agent_files, load_adapter
from are_arena import InputError, evaluate
from are_arena.planning.agent_code import code_fields
from are_arena.planning.own_apps import load_own_apps
from tests.support.episodes import run
from tests.support.scenarios import SAY, ask, document, expect, scenario, write_json

ANSWER = scenario(expect("answer", SAY, content="v1"))
AT_THE_TOP = "from prompts import WORD\ndef build(tools, model):\n    return lambda message: WORD\n"
LATE = "def build(tools, model):\n    def respond(message):\n        {}\n        return WORD\n    return respond\n"
BY_CALL = LATE.format("import importlib; WORD = importlib.import_module('prompts').WORD")
LAYOUTS = {
    "at the top": {"agent.py": AT_THE_TOP, "prompts.py": "WORD = '@'"},
    "late": {"agent.py": LATE.format("from prompts import WORD"), "prompts.py": "WORD = '@'"},
    "package": {
        "agent.py": LATE.format("from parts.late import WORD"),
        "parts/__init__.py": "",
        "parts/late.py": "from . import words\nWORD = words.WORD",
        "parts/words.py": "WORD = '@'",
    },
    "folder": {"agent.py": LATE.format("from parts import words; WORD = words.WORD"), "parts/words.py": "WORD = '@'"},
    "named like ours": {
        "agent.py": LATE.format("from adapters import words; WORD = words.WORD"),
        "adapters/words.py": "WORD = '@'",
    },
    "added to the path": {
        "agent.py": f"import os, sys\nsys.path.insert(0, os.path.dirname(__file__) + '/lib')\n{AT_THE_TOP}",
        "lib/prompts.py": "WORD = '@'",
    },
    "computed name": {
        "agent.py": "import importlib\nWORD = importlib.import_module('pro' + 'mpts').WORD\n" + LATE.format("pass"),
        "prompts.py": "WORD = '@'",
    },
    "by call": {"agent.py": BY_CALL, "prompts.py": "WORD = '@'"},
}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    write_json(tmp_path / "one.json", document(ask(), expect("answer", SAY, content="v1")))


def write(files, *folders):
    for folder in folders or ["."]:
        for name, text in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text.replace("@", folder), encoding="utf-8")


def said(trace):
    return trace.tool_calls[-1].arguments["content"]


def play(agent, **settings):
    return evaluate("one.json", agent=agent, model="idle", progress=False, report=False, **settings)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_agents_run_and_digest_their_own_neighbours(layout):
    write(LAYOUTS[layout], "v1", "v2")
    write({"prompts.py": "WORD = 'of the working folder'"})
    sys.path.insert(0, "")
    before = list(sys.path)
    first, second = load_adapter("v1/agent.py:build"), load_adapter("v2/agent.py:build")

    assert [said(run(ANSWER, "idle", each)) for each in (first, second, first)] == ["v1", "v2", "v1"]
    assert set(code_fields(["v2/agent.py:build"])["code_paths"]) == set(Path.cwd().glob("v2/**/*.py"))
    assert (sys.path, "prompts" in sys.modules) == (before, False)


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name != "by call"])
def test_agents_that_are_alive_together_keep_their_own(layout):
    write(LAYOUTS[layout], "v1", "v2")
    adapters = [load_adapter(f"{folder}/agent.py:build") for folder in ("v1", "v2")]

    class Both:
        def __init__(self, *given):
            self.agents = [adapter(*given) for adapter in (*adapters, adapters[0])]

        def respond(self, message):
            return " ".join(agent.respond(message) for agent in self.agents)

    assert said(run(ANSWER, "idle", Both)) == "v1 v2 v1"


def test_a_team_that_import_module_could_mix_up_is_refused():
    write(LAYOUTS["by call"], "v1", "v2")

    with pytest.raises(InputError, match=r"prompts\.py have one name.*Use an import statement"):
        code_fields(["v1/agent.py:build", "v2/agent.py:build"])


def test_a_missing_neighbour_is_not_taken_from_another_agent():
    write(LAYOUTS["at the top"], "v1")
    write({"agent.py": AT_THE_TOP}, "v2")
    load_adapter("v1/agent.py:build")

    with pytest.raises(InputError, match="No module named 'prompts'"):
        load_adapter("v2/agent.py:build")


def test_a_neighbour_does_not_replace_a_library():
    agent = "import json, yaml\nWORD = json.dumps(yaml.safe_load('1'))\n" + LATE.format("pass")
    write({"agent.py": agent, "json.py": "1 / 0", "yaml.py": "1 / 0"})

    assert said(run(ANSWER, "idle", load_adapter("agent.py:build"))) == "1"


def test_apps_with_neighbours_of_one_name_are_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "app_words", None)
    del sys.modules["app_words"]
    app = "import app_words\nfrom are_arena.authoring import App\nclass A@(App): ...\nclass B@(A@): ...\ndel B@"
    write({"app.py": app.replace("del B@", "kept = [B@]\ndel B@"), "app_words.py": ""}, "v1", "v2")

    with pytest.raises(InputError, match="another app also imports a module app_words"):
        load_own_apps(["v1/app.py", "v2/app.py"])


def test_arms_do_not_share_a_process_and_an_edit_stops_a_resume():
    sets = "import prompts\nprompts.WORD += '{}'\ndef build(tools, model):\n    return lambda message: prompts.WORD"
    write({"a.py": sets.format(1), "b.py": sets.format(2), "prompts.py": "WORD = 'v'"})
    agents = ["a.py:build", "b.py:build"]

    first = play(agents, out="run")
    assert [said(first.trace(row)) for row in first.rows] == ["v1", "v2"]
    assert play(agents, out="run").rows == first.rows
    write({"prompts.py": "WORD = 'w'"})
    with pytest.raises(InputError, match=r"prompts\.py of the arm a\.py:build has changed"):
        play(agents, out="run")


def test_an_edit_during_a_run_leaves_later_episodes_unscored_and_starts_another_folder():
    write({"agent.py": LATE.format("from prompts import WORD; open('prompts.py', 'a').write('#')")})
    write({"prompts.py": "WORD = 'v1'"})

    first = play("agent.py:build", repeats=2)

    assert [row.status for row in first.rows] == ["passed", "infra_error"]
    assert "prompts.py was changed during the run" in first.rows[1].failure.message
    assert play("agent.py:build", repeats=2).folder != first.folder
    write({"prompts.py": "WORD = 'v1'"})
    resumed = play("agent.py:build", repeats=2)
    assert (resumed.folder, [row.status for row in resumed.rows]) == (first.folder, ["passed"] * 2)


def test_a_run_that_recorded_no_files_resumes():
    write({"agent.py": "import parts\ndef build(tools, model):\n    return parts.respond\n"})
    write({"parts.py": "def respond(message):\n    return 'v1'\n"})
    first = play("agent.py:build", out="run")
    record = json.loads(Path("run/run.json").read_bytes())
    del record["arms"][0]["code_files"]
    write_json(Path("run/run.json"), record)

    assert play("agent.py:build", out="run").rows == first.rows
    # As the first release worked it out.
    assert agent_digest("agent.py:build") == "b098448245c9d4e2"


@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("{python} -u bot/main.py --log log.txt", {"bot/main.py": "def f():\n import words", "bot/words.py": ""}),
        ("{python} -m bot", {"bot/__init__.py": "", "bot/__main__.py": "from .a import b", "bot/a.py": ""}),
        ("sh run.sh", {"run.sh": 'exec python "$HERE/main.py"', "main.py": "import words", "words.py": ""}),
        ("./run", {"run": "#!/usr/bin/env python\nimport words", "words.py": ""}),
        ("env bot.mjs", {"bot.mjs": "import a from './a.js'", "a.ts": "require('./b')", "b/index.js": ""}),
    ],
)
def test_the_files_of_a_command(command, files):
    write(files | {"log.txt": "", "unused.py": ""})
    Path(next(iter(files))).chmod(0o755)

    found = agent_files(f"cmd:{command.format(python=shlex.quote(sys.executable))}")

    assert set(found) == {Path.cwd() / name for name in files}


def test_a_notebooks_function_has_the_files_and_tables_that_it_uses():
    write({"late_words.py": "import later_words", "later_words.py": ""})
    sys.path.append(str(Path.cwd()))

    def fields(prompts):
        cell = {"__name__": "__main__", "PROMPTS": prompts}
        exec("def build(tools, model):\n    import late_words\n    return PROMPTS", cell)
        return code_fields([cell["build"]])["code_files"]

    assert {"late_words.py", "later_words.py"} < set(fields({"a": "b"}))
    assert fields({"a": "b"}) == fields({"a": "b"}) != fields({"a": "c"})


def test_an_exception_group_shows_its_causes():
    failure = "raise ExceptionGroup('tasks', [ExceptionGroup('inner', [KeyError('city')]), OSError('no disk')])"
    write({"agent.py": LATE.format(failure)})

    trace = run(ANSWER, "idle", load_adapter("agent.py:build"))

    assert trace.stop_detail == "The agent main raised KeyError: 'city'; OSError: no disk"
