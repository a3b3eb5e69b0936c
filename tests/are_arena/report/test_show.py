import json
import re
import shutil

import pytest

from are_arena import evaluate
from are_arena.report.episode_files import complete_episodes, data_script, episode_key
from are_arena.store.run import open_run
from tests.support.reported_runs import CALLS, flat_scenario, scripted_row
from tests.support.scenarios import write_json


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, names = tmp_path_factory.mktemp("show"), ("sound", "wrong_argument", "surplus")
    scenarios = write_json(folder / "scenarios.jsonl", *map(flat_scenario, names))
    script = write_json(folder / "script.jsonl", *({"scenario_id": name, "calls": CALLS[name]} for name in names))
    return evaluate(scenarios, model=["oracle", f"script:{script}"], out=folder / "run", progress=False, report=False)


@pytest.fixture(autouse=True)
def _wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")


def test_it_prints_the_steps_the_changes_and_the_cause_as_text(run, are):
    status, output = are("show", run.folder, "WRONG_arg")
    assert status == 0
    for part in (
        'RentAFlat__save_apartment(apartment_id="attic")  <- fails here',
        "changed RentAFlat/apartments/attic/saved: false -> true",
        'apartment_id expected: "loft"',
        "[red]bold[/red]",
        "(scripted)",
        "one of 2 episodes",
    ):
        assert part in output
    assert "\x1b" not in output
    assert "model (" not in output
    assert "model (" in are("show", run.folder, "wrong_argument", "--full")[1]


def shown(are, *arguments):
    return re.sub(" +", " ", are("show", *arguments)[1])


def test_it_says_that_a_fault_swallowed_the_call_and_which_request_made_it(served, are):
    output = shown(are, served.folder, "--arm", "hasty")
    assert '2.0 s main #2 RentAFlat__save_apartment(apartment_id="loft") <- lost here' in output
    assert "failed (last_turn_closed): An injected fault swallowed RentAFlat__save_apartment" in output
    assert "last chance: request #3" in output
    assert "noise high, injected faults 1, 50% of the expected writes matched" in output


def test_it_says_that_a_fault_made_the_agent_crash(served, are):
    output = shown(are, served.folder, "--arm", "brittle")
    assert '#2 RentAFlat__save_apartment(apartment_id="loft") <- lost here' in output
    assert "\nagent_error: The agent main raised ToolError" in output
    assert "at 2 s, and the agent crashed." in output


def test_it_numbers_a_teams_tasks_as_fork_does_and_shows_the_chain(served, are):
    output = shown(are, served.folder, "--arm", "team")
    assert '1 4.0 s planner -> keeper "Save barn."' in output
    assert "4.0 s task 1 from planner to keeper (wrong value) #4" in output
    assert "7.0 s keeper's answer to task 1 #7" in output


def test_a_run_of_an_earlier_release_gets_todays_explanations(served, are, tmp_path):
    folder = shutil.copytree(served.folder, tmp_path / "earlier")
    for row in (each for each in served.rows if not each.passed):
        stored = json.loads((folder / row.trace).read_bytes())
        stored = {name: value for name, value in stored.items() if name not in ("lost_calls", "matched_share")}
        if stored["verdict"]:
            stored["verdict"]["failure"]["message"] = "The old wording."
        stored["blame"] = stored["blame"] and {"node": "keeper", "message": "keeper made the closest call."}
        write_json(folder / row.trace, stored)
        (folder / f"report/data/episodes/{episode_key(row.trace)}.js").write_bytes(data_script({"trace": stored}))
    assert all("An injected fault swallowed" in shown(are, folder, "--arm", arm) for arm in ("hasty", "brittle"))
    assert re.search("No match for .* planner asked wrongly", shown(are, folder, "--arm", "team").replace("\n", ""))
    complete_episodes(open_run(folder), folder / "report/data")
    scripts = b"".join(each.read_bytes() for each in folder.glob("report/data/episodes/*"))
    assert (b"swallowed" in scripts, b"planner asked wrongly" in scripts, b"old wording" in scripts) == (
        True,
        True,
        False,
    )


def test_it_takes_the_first_failure_unless_told_which(run, are):
    row = scripted_row(run, "sound")
    assert "EXTRA" in are("show", run.folder)[1]
    assert "passed (" in are("show", run.folder, "surplus", "--arm", "@oracle", "--repeat", 1)[1]
    for name in (run.folder / row.trace, f"file:///index.html#/episode/{episode_key(row.trace)}/oracle"):
        output = are("show", run.folder, name)[1]
        assert output.startswith(f"sound (execution, repeat 1): {row.arm}")
        assert "episodes that fit" not in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["suond"], "Did you mean 'sound'"), (["--arm", "x y"], "no arm fits"), (["--repeat", 3], "no repeat 3")],
)
def test_a_choice_that_fits_nothing_says_what_would(run, are, arguments, message):
    status, output = are("show", run.folder, *arguments)
    assert (status, message in output) == (2, True)
