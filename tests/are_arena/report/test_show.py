import pytest

from are_arena import evaluate
from are_arena.report.episode_files import episode_key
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
