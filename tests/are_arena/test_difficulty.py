"""Levels of the composed suite in a run, and the share of expected writes that were matched."""

from pathlib import Path

import pytest

from are_arena import InputError, compare, evaluate
from are_arena.gym import ScenarioEnv
from tests.support.episodes import run
from tests.support.scenarios import SAY, ask, document, expect, expect_save, save, say, scenario, wait, write_json

EVENTS = (
    expect_save("loft", "loft"),
    expect_save("attic", "attic"),
    expect_save("barn", "barn", "ask", 60),
    expect("answer", SAY, ["loft", "attic", "barn"], content="Saved."),
)


def test_levels_are_an_axis_and_results_are_broken_down_by_them(tmp_path):
    settings = {"level": [1, 2], "limit": 2, "model": ["oracle", "idle"], "progress": False}
    played = evaluate("composed:execution", out=tmp_path, **settings)

    comparison = compare(played)

    assert sorted((row.level, row.matched_share) for row in played.rows) == [
        (n, m) for n in (1, 2) for m in (0, 0, 1, 1)
    ]
    assert all(row.writes and row.apps and row.reading_tokens for row in played.rows)
    assert [(band.label, band.tasks) for band in comparison.by_difficulty["level"]] == [("1", 2), ("2", 2)]
    for bands in comparison.by_difficulty.values():
        assert sum(band.tasks for band in bands) == 4
        assert {(band.pass_at_1["react@oracle"].value, band.pass_at_1["react@idle"].value) for band in bands} == {
            (1, 0)
        }
    assert "level 2" in str(comparison)
    assert "By difficulty" in Path(tmp_path, "report/index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("source", "level", "message"), [("builtin:smoke", 2, "composed"), ("composed:smoke", 6, "5")])
def test_a_level_that_cannot_be_had_is_refused(source, level, message):
    with pytest.raises(InputError, match=message):
        evaluate(source, level=level)


@pytest.mark.parametrize(
    ("steps", "share"),
    [
        ([save("loft"), save("attic"), wait(57), save("barn"), say("Saved.")], 1),
        ([save("attic"), wait(58), save("barn"), say("Saved.")], 0.75),
        ([save("loft"), save("attic"), save("barn"), say("Something else.")], 0.5),
        ([save("loft"), save("loft")], 0.25),
    ],
    ids=["all", "the first is missing", "one too early and a wrong answer", "one twice"],
)
def test_the_matched_share_goes_on_past_a_failure(steps, share):
    assert run(scenario(*EVENTS), steps).matched_share == share


@pytest.mark.parametrize(("kind", "reward"), [("passed", 0), ("matched_share", 0.5)])
def test_it_can_be_the_reward(tmp_path, kind, reward):
    env = ScenarioEnv(write_json(tmp_path / "one.json", document(ask(), *EVENTS)), judge="exact", reward=kind)
    env.reset(seed=0)

    assert [env.step(action)[1] for action in (save("loft"), say("Saved."))] == [0, reward]
