"""Own apps, `are check`, `are list` and the export of scenarios."""

import json
import re
import subprocess
import sys
from pathlib import Path

import cloudpickle
import pytest

from are_arena import InputError, evaluate
from are_arena.authoring import ScenarioBuilder, export_scenarios, facts, load_own_apps
from are_core.scenario.loading import load_scenario
from scenarios.authoring.sources import scenario_documents
from tests.support.scenarios import ask, document, expect, expect_save, write_json

EXAMPLES = Path(__file__).parents[2] / "examples"
NOTES, TAKE_NOTE, DINNER = (
    EXAMPLES / "authoring" / name for name in ("notes_app.py", "take_note.yaml", "dinner_moves.yaml")
)
HEADER = "from are_arena.authoring import *\nclass State(Record): pass\nclass Lamp(App[State]):\n"


def test_an_own_app_is_played_and_its_bug_is_not_the_agents(tmp_path):
    def status(app):
        return (
            evaluate(
                TAKE_NOTE,
                model=f"script:{script}",
                own_app=[app],
                out=tmp_path / app.stem,
                report=False,
                progress=False,
            )
            .rows[0]
            .status
        )

    calls = [
        {"tool": "SystemApp__wait_for_notification", "args": {"timeout": 60}},
        {"tool": "Notes__list_notes"},
        {"tool": "Notes__add_note", "args": {"notebook": "Print run", "text": "Quote: **€1,250.00**"}},
    ]
    script = write_json(tmp_path / "script.jsonl", {"scenario_id": "take_note", "calls": calls})
    buggy = tmp_path / "buggy.py"
    buggy.write_text(NOTES.read_text("utf-8").replace("return self.state.notes", "return {}['x']"), "utf-8")
    assert (status(NOTES), status(buggy)) == ("passed", "infra_error")


def test_an_own_app_reaches_a_process_that_cannot_import_it(tmp_path):
    source = NOTES.read_text("utf-8").replace("from are_arena", "from __future__ import annotations\nfrom are_arena")
    source = source.replace("class Notebooks", "Name = str\nclass Notebooks").replace("notebook: str", "notebook: Name")
    (tmp_path / "notes.py").write_text(source.replace("dict[str,", "dict[Name,"), "utf-8")
    (sent,) = scenario_documents(TAKE_NOTE, load_own_apps(tmp_path / "notes.py"))
    (tmp_path / "notes.py").unlink()
    play = (
        "import pickle, sys; from are_arena.checks.rehearsal import rehearse; from are_core.scenario.loading import *\n"
        "print(rehearse(load_scenario(pickle.load(sys.stdin.buffer))))"
    )
    done = subprocess.run([sys.executable, "-c", play], input=cloudpickle.dumps(sent), capture_output=True, check=False)
    assert done.stdout.strip() == b"[]", done.stderr


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        ("x = 1", "defines no app"),
        ("\n1 / 0", "line 2: ZeroDivisionError"),
        (f"{HEADER} pass", "Lamp has no tools"),
        (f"{HEADER.replace('[State]', '')} pass", "Lamp has no state"),
        (f"{HEADER.replace('Lamp', 'CabApp')} pass", "name of a standard app"),
        (f"{HEADER} @read()\n def look(self): pass", "look: it needs a docstring"),
        (f"{HEADER} @read\n def look(self): pass", "cannot be imported"),
        (f"{HEADER} @read()\n def look(self, at): 'Look.'", "'at' needs a type annotation"),
        (f"{HEADER} @read()\n def look(self, at: 'Nowhere'): 'Look.'", "Nowhere"),
        (f"{HEADER} @write({{'lvl': equal}})\n def dim(self, level: int): 'Dim.'", "Did you mean 'level'"),
        (f"{HEADER} @write(['level'])\n def dim(self, level: int): 'Dim.'", "by parameter"),
        (f"{HEADER} @environment(Notice('medium', 'a', '{{who}}'))\n def fail(self): pass", "parameter 'who'"),
    ],
)
def test_a_faulty_app_is_refused(tmp_path, source, problem):
    (tmp_path / "lamp.py").write_text(source, "utf-8")
    with pytest.raises(InputError, match=rf"lamp\.py.*{problem}"):
        load_own_apps([tmp_path / "lamp.py"])


def test_check_passes_the_examples_and_never_runs_code_unasked(are):
    status, printed = are("check", EXAMPLES / "scenarios", EXAMPLES / "authoring", "--own-app", NOTES)
    assert (status, "Warning" in printed, "judge" in printed) == (0, False, False)
    status, printed = are("check", TAKE_NOTE)
    assert (status, "--own-app" in printed) == (2, True)


def test_check_reports_each_bad_scenario_of_a_source(are, tmp_path):
    # One call a step cannot make 40 calls that are all due within the same 25 seconds.
    rushed = [expect_save(f"save-{number}", "loft", delay=5) for number in range(40)]
    vague = document(
        ask(), expect("say", "AgentUserInterface__send_message_to_user", content="Hi"), scenario_id="vague"
    )
    vague["arena"] = {"checks": {"say": [{}]}}
    write_json(tmp_path / "all.jsonl", document(ask(), expect_save("a", "loft", "b")), document(ask(), *rushed), vague)
    status, printed = are("check", "all.jsonl")
    assert status == 2
    assert "line 1: event 'a': it depends on 'b'" in printed
    assert re.search(r"line 2: its oracle fails as an agent .*: No match for .* too late", printed)
    assert "line 3: an agent passes that does nothing but reply" in printed


def test_check_counts_the_episodes_of_an_experiment(are, tmp_path):
    experiment = {"version": 1, "sources": [str(DINNER)], "model": ["oracle", "idle"], "repeats": 2}
    write_json(tmp_path / "experiment.yaml", experiment)
    assert are("check", "experiment.yaml") == (0, "OK: experiment.yaml: 2 arms on 1 task, 4 episodes in all.\n")


def test_list_shows_scenarios_tools_agents_and_suites(are):
    row = json.loads(are("list", DINNER, "--json")[1])
    assert (row["id"], row["turns"], row["writes"], row["needs_judge"]) == ("dinner_moves", 2, 5, False)
    assert "NotesApp__add_note(notebook: str, text: str)" in are("list", "tools", "notesapp", "--own-app", NOTES)[1]
    kinds = [json.loads(line)["kind"] for line in are("list", "tools", "--json")[1].splitlines()]
    assert len(kinds) - kinds.count("event") == 101
    assert '{"agent":"react","installed":true' in are("list", "agents", "--json")[1]
    assert "builtin:smoke" in are("list")[1]
    assert "Did you mean 'Emails'" in are("list", "tools", "email")[1]


def test_an_export_plays_as_its_source_does_and_says_what_is_lost(tmp_path):
    builder = ScenarioBuilder("../Count", tags=["search", "mine"])
    builder.add(files={"a.txt": "three"})
    builder.user("What does a.txt say?")
    builder.reply("Three.", checks=facts(must_say=3))
    exported = export_scenarios([builder, DINNER], tmp_path)
    assert sorted(exported.paths) == sorted(tmp_path.iterdir())
    assert [note.split(".")[0] for note in exported.notes] == [
        "2 of 2: Meta ARE ignores fact checks",
        "1 of 2: Meta ARE ignores inline file content",
        "1 of 2: tags that Meta ARE does not know were left out",
    ]
    count, dinner = map(load_scenario, scenario_documents(tmp_path))
    assert (count.id, count.tags) == ("../Count", ("Search",))
    assert dinner.events == load_scenario(next(scenario_documents(DINNER))).events


def test_an_export_refuses_own_apps_and_overwrites_nothing(tmp_path):
    with pytest.raises(InputError, match="cannot be exported"):
        export_scenarios(TAKE_NOTE, tmp_path)
    (tmp_path / "dinner_moves.json").write_text("mine", "utf-8")
    with pytest.raises(InputError, match="exists already"):
        export_scenarios(DINNER, tmp_path)
