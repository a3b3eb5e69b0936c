"""Flags, keywords and episodes' settings all follow from the settings' definitions."""

import inspect
import json

import pytest
import typer

from are_arena import evaluate
from are_arena.cli import build_app
from are_arena.commands.setting_options import given_settings
from are_arena.evaluation import plan_run
from are_arena.planning.options import OPTIONS
from are_arena.planning.run_settings import RunSettings, canonical_keys
from are_core.episode.settings import Limits
from tests.support.shared import ROOT

SCENARIO = ROOT / "examples/scenarios/time_cab_after_proofs.json"
# The flags of release f3eb2b3. A + marks those that add up when they are repeated.
RELEASED = {
    "run": """--suite-seed --files --own-app+ --limit --repeats --agent+ --model+ --api-base --pass-env+ --a2a+
        --a2a-agent --a2a-model --a2a-api-base --temperature --top-p --max-tokens --reasoning-effort --param+ --judge
        --judge-api-base --rules --time+ --noise --no-noise --noise-level+ --notifications --apps+ --seed --allow-mcp
        --allow-host+ --allow-env+ --max-calls --max-team-calls --max-episode-tokens --max-episode-cost --wall-limit
        --out --dry-run --report --no-report --max-cost --retry-seconds --concurrency --workers --executor --address""",
    "serve": """--stdio --port --model --api-base --out --suite-seed --files --own-app+ --judge --judge-api-base --rules
        --time --noise --noise-level --notifications --apps+ --seed --max-calls --wall-limit""",
}


@pytest.mark.parametrize("command", RELEASED)
def test_every_released_flag_still_exists(command):
    options = typer.main.get_command(build_app()).commands[command].params
    flags = {name + "+" * each.multiple for each in options for name in (*each.opts, *each.secondary_opts)}

    assert set(RELEASED[command].split()) <= flags


def test_flags_reach_the_stored_settings_of_an_arm(are, tmp_path):
    flags = "--seed 7 --rules Strict --notifications HIGH --retry-seconds 0 --max-calls 9 --wall-limit 99.5"

    status, output = are("run", SCENARIO, *flags.split(), "--no-report", "--out", "run")

    assert status == 0, output
    (arm,) = json.loads((tmp_path / "run/run.json").read_text(encoding="utf-8"))["arms"]
    expected = {"seed": 7, "rules": "strict", "notifications": "high", "retry_seconds": 0}
    assert expected.items() <= arm["settings"].items()
    assert Limits(**arm["settings"]["limits"]) == Limits(model_calls=9, wall_seconds=99.5)


def test_flags_change_single_entries_of_a_files_blocks(tmp_path):
    study = {"sources": str(SCENARIO), "limits": {"tokens": 5, "model_calls": 6}, "parameters": {"a": 1}, "out": "o"}
    (tmp_path / "study.yaml").write_text(json.dumps(study), encoding="utf-8")

    flags = given_settings({"max_calls": 7, "param": ["b=2", "c=text"], "seed": None})
    settings = plan_run(tmp_path / "study.yaml", flags).experiment.settings

    assert settings.limits == Limits(tokens=5, model_calls=7)
    assert settings.parameters == {"a": 1, "b": 2, "c": "text"}
    assert settings.out == tmp_path / "o"


def test_the_signature_of_evaluate_names_every_setting_and_no_other():
    names = inspect.signature(evaluate).parameters.keys() - {"progress", "on_row", "settings"}

    assert {"agents", "noise_level", "limits"} <= names
    assert canonical_keys(dict.fromkeys(names, 1)).keys() == RunSettings.model_fields.keys() - {"version"}


def test_help_is_plain_text_with_the_fields_default():
    assert OPTIONS["rules"].help == "gaia2 or strict (default: gaia2)."
    assert OPTIONS["wall_limit"].help.endswith("(default: 1860).")
