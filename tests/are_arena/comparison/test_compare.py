from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from are_arena import InputError, compare
from are_arena.comparison.power import detectable_difference
from are_arena.statistics.intervals import difference_intervals
from are_arena.store.record import SourceRecord
from are_core.episode.settings import Limits
from are_core.models.provider import ModelSpec
from tests.support.simulated_studies import Regime
from tests.support.synthetic_runs import arm, by_chance, synthetic_run

CLEAR = by_chance({"good": 0.8, "bad": 0.3})


def two_runs(second_arm=None, **second_record):
    first = synthetic_run([arm("good", time="measured")], CLEAR, folder="first")
    settings = {"time": "measured"} | (second_arm or {})
    return [first, synthetic_run([arm("bad", **settings)], CLEAR, folder="second", **second_record)]


def test_a_clear_gap_has_a_winner():
    comparison = compare(synthetic_run(["bad", "good"], CLEAR))

    [pair] = comparison.pairs
    assert (comparison.winner, pair.first, pair.overall.conclusion) == ("good", "good", "higher")
    assert comparison.answer.startswith("good is better than bad, by ")
    assert pair.overall.estimate.value == pytest.approx(
        np.subtract(*(a.overall.pass_at_1.value for a in comparison.arms))
    )


def test_equal_arms_are_inconclusive():
    comparison = compare(synthetic_run(["a", "b"], by_chance({"a": 0.5, "b": 0.5})))

    assert (comparison.winner, comparison.pairs[0].overall.conclusion) == (None, "inconclusive")
    assert comparison.answer.startswith("Inconclusive")


def test_a_gap_that_lies_in_two_universes_is_inconclusive_however_many_tasks_they_have():
    run = synthetic_run(["a", "b"], lambda name, task, _: name == "a" and task < 200, tasks=1000)

    assert compare(run).pairs[0].overall.conclusion == "inconclusive"


def test_a_winner_has_to_beat_every_other_arm():
    comparison = compare(synthetic_run(["a", "b", "bad"], by_chance({"a": 0.8, "b": 0.8, "bad": 0.2})))

    assert comparison.winner is None
    assert "is better than 1 of the other 2 arms" in comparison.answer


def test_holm_covers_all_pairs_unless_a_baseline_narrows_the_family():
    run = synthetic_run(["a", "b", "c", "d"], by_chance({"a": 0.9, "b": 0.5, "c": 0.5, "d": 0.1}))

    for baseline, size in ((None, 6), ("b", 3)):
        comparison = compare(run, baseline=baseline)
        clearest = min((pair.overall for pair in comparison.pairs), key=lambda each: each.p_value)
        assert clearest.p_holm == pytest.approx(size * clearest.p_value, abs=1e-10)
        assert f"{size} overall differences" in comparison.method
    assert comparison.answer == "Against b, pass@1 is higher for a; lower for d; inconclusive for c."
    with pytest.raises(InputError, match="unknown arm 'e'"):
        compare(run, baseline="e")


def test_of_very_many_arms_each_is_paired_with_the_best_and_holm_counts_all_pairs():
    run = synthetic_run(list(map(str, range(40))), lambda name, task, _: name == "7" and task % 3 > 0, tasks=30)

    comparison = compare(run)

    assert ({pair.first for pair in comparison.pairs}, len(comparison.pairs), comparison.winner) == ({"7"}, 39, "7")
    assert comparison.pairs[0].overall.p_holm == pytest.approx(780 * comparison.pairs[0].overall.p_value, rel=1e-3)


def test_capabilities_and_tasks_have_equal_weights_whatever_their_sizes():
    def outcome(_, task, repeat):
        return task % 4 == 0 or ("infra_error" if task == 1 and repeat > 1 else task == 1)

    run = synthetic_run(["a"], outcome, tasks=8, capabilities=["time", "search", "search", "search"], repeats=3)

    [result] = compare(run).arms
    assert result.overall.pass_at_1.value == pytest.approx((1 + 1 / 6) / 2)
    assert result.overall.bounds == pytest.approx(((1 + 1 / 18) / 2, (1 + 1 / 6) / 2))
    assert [(each.k, each.tasks) for each in result.overall.repeated] == [(2, 7), (3, 7)]


def test_a_scenario_played_under_a_condition_is_a_task_of_its_own():
    run = synthetic_run(["a"], lambda _, task, repeat: task == 0, tasks=2, clusters=1, capabilities=["search", "noise"])
    same = {"scenario_id": "one"}
    record = run.record.model_copy(update={"tasks": [task.model_copy(update=same) for task in run.record.tasks]})

    [result] = compare(replace(run, record=record, rows=[row.model_copy(update=same) for row in run.rows])).arms

    assert {name: each.pass_at_1.value for name, each in result.by_capability.items()} == {"search": 1, "noise": 0}


def test_pass_at_k_rises_and_pass_hat_k_falls():
    [result] = compare(synthetic_run(["a"], lambda _, task, repeat: repeat < 3, repeats=4)).arms

    assert [(each.pass_at_k, each.pass_hat_k) for each in result.overall.repeated] == [
        pytest.approx((5 / 6, 1 / 6)),
        (1, 0),
        (1, 0),
    ]


@pytest.mark.parametrize(
    ("gap", "name"), [("infra_error", "infra_error"), ("judge_error", "judge_error"), (None, "missing")]
)
@pytest.mark.parametrize(("lost", "winner"), [(1, "good"), (8, None)])
def test_there_is_no_winner_if_unscored_episodes_could_change_the_order(gap, name, lost, winner):
    run = synthetic_run(
        ["good", "bad"],
        lambda arm, task, repeat: gap if arm == "bad" and task // 5 % 10 < lost else CLEAR(arm, task, repeat),
        tasks=400,
    )

    comparison = compare(run)

    assert comparison.pairs[0].overall.p_holm < 0.05
    assert comparison.winner == winner
    assert ("could change the order" in comparison.answer) == (winner is None)
    assert comparison.arms[1].overall.unscored == {name: 40 * lost}


@pytest.mark.parametrize("baseline", [None, "a", "b"])
@pytest.mark.parametrize("gap", ["infra_error", None])
def test_a_lead_that_is_significant_only_without_the_unscored_episodes_is_withheld(gap, baseline):
    def outcome(name, task, repeat):
        return task % 10 < 3 if name == "b" else gap if repeat > 1 else True

    comparison = compare(synthetic_run(["a", "b"], outcome, tasks=20, clusters=20, repeats=3), baseline=baseline)

    contrast = comparison.pairs[0].overall
    assert contrast.p_holm < 0.001 and np.prod(contrast.bounds) > 0
    assert (comparison.winner, contrast.conclusion, contrast.obstacles) == (None, "withheld", ["unscored"])
    assert comparison.answer.startswith("No winner: a is ahead of b, but that could be chance if the episodes")


@pytest.mark.parametrize("seed", range(8))
def test_every_claim_stands_with_the_unscored_episodes_counted_against_it(seed):
    cells = [arm(agent + model, factors={"agent": agent, "model": model}) for agent, model in product("ab", "xy")]
    chance = by_chance({"ax": 0.95, "ay": 0.7, "bx": 0.4, "by": 0.1}, seed)

    def claims(filling):
        def outcome(name, task, repeat):
            return filling.get(name) if name in ("ax", "by") and task % 9 < seed else chance(name, task, repeat)

        comparison = compare(synthetic_run(cells, outcome, tasks=200))
        found = {each.label: each.contrast for each in comparison.effects if len(each.levels) == 1}
        for pair in comparison.pairs:
            parts = {"overall": pair.overall, **pair.by_capability}
            found |= {(pair.first, pair.second, name): each for name, each in parts.items()}
        return {key for key, each in found.items() if each.conclusion == "higher"}

    assert ("ay", "bx", "overall") in claims({})
    assert claims({}) <= claims({"ax": False, "by": True})


def with_unmetered(unmetered, arms, **fields):
    def outcome(name, task, repeat):
        passed = CLEAR("good" if "good" in name else "bad", task, repeat)
        if name in unmetered and task >= unmetered[name]:
            return {"status": passed, "unmetered": True, "model": "unknown"}
        return {"status": passed, **({} if passed else fields)}

    return synthetic_run(arms, outcome)


@pytest.mark.parametrize(
    ("time", "unmetered_from_task", "winner"),
    [
        ("50", {"good": 0}, None),
        ("50", {"good": 90}, None),
        ("5000", {"bad": 0}, None),
        ("50", {"good": 0, "bad": 50}, None),
        ("50", {"good": 0, "bad": 0}, "good"),
        ("50", {}, "good"),
        ("fixed", {"good": 0}, "good"),
        ("measured", {"good": 0}, "good"),
    ],
)
def test_arms_on_different_clocks_are_not_compared(time, unmetered_from_task, winner):
    comparison = compare(with_unmetered(unmetered_from_task, [arm("good", time=time), arm("bad", time=time)]))

    assert comparison.winner == winner
    assert ("different clocks" in comparison.answer) == (winner is None)
    assert all(("clock" in each.obstacles) == (winner is None) for each in comparison.pairs[0].by_capability.values())


def test_another_clock_withholds_factor_effects_and_the_baselines_pairs():
    cells = [
        arm(f"{agent} {model}", factors={"agent": agent, "model": model}, time="50")
        for agent, model in product(["good", "bad"], "xy")
    ]

    comparison = compare(with_unmetered({"good x": 0}, cells), baseline="bad x")

    assert {each.contrast.conclusion for each in comparison.effects} == {"withheld"}
    assert "higher for good y" in comparison.answer and "not compared for good x (clocks differ)" in comparison.answer


def test_an_arm_that_a_spending_limit_stopped_is_not_compared_with_one_that_it_cannot_stop():
    comparison = compare(with_unmetered({"good": 0}, ["good", "bad"], stop_reason="token_limit"))

    assert comparison.winner is None and "token or money limit" in comparison.answer
    assert compare(with_unmetered({}, ["good", "bad"], stop_reason="token_limit")).winner == "good"


@given(st.lists(st.sampled_from([True, False, None]), min_size=24, max_size=24), st.randoms())
def test_the_bounds_hold_however_the_unscored_episodes_end(outcomes, random):
    def difference(outcomes):
        run = synthetic_run(
            ["a", "b"],
            lambda name, task, repeat: outcomes[4 * task + 2 * (name == "b") + repeat - 1],
            tasks=6,
            repeats=2,
        )
        return compare(run, baseline="b").pairs[0].overall

    least, most = difference(outcomes).bounds

    assert (
        least
        <= difference([random.random() < 0.5 if each is None else each for each in outcomes]).estimate.value
        <= most
    )


def test_scripted_models_never_win_and_do_not_stop_real_ones():
    outcome = by_chance({"oracle": 1, "idle": 0, "good": 0.8, "bad": 0.3})
    scripted = [arm("oracle", "oracle"), arm("idle", "idle")]

    assert compare(synthetic_run(scripted, outcome)).answer.startswith("No winner: scripted")
    assert compare(synthetic_run([*scripted, "good", "bad"], outcome)).winner == "good"


@pytest.mark.parametrize(("clusters", "winner"), [(1, None), (5, None), (6, "a")])
def test_a_winner_needs_six_clusters(clusters, winner):
    assert compare(synthetic_run(["a", "b"], lambda name, *_: name == "a", clusters=clusters)).winner == winner


@pytest.mark.parametrize(
    ("names", "tasks", "outcome"), list(product([["a"], ["a", "b"]], [1, 60], [True, False, "infra_error", None]))
)
def test_degenerate_runs_give_an_answer_and_no_certainty(names, tasks, outcome):
    comparison = compare(synthetic_run(names, lambda *_: outcome, tasks=tasks, repeats=2))

    assert comparison.winner is None
    assert comparison.answer in " ".join(str(comparison).split())
    estimates = [each.overall.pass_at_1 for each in comparison.arms] + [
        each.overall.estimate for each in comparison.pairs
    ]
    for estimate in estimates:
        assert (estimate is None) == (outcome not in (True, False))
        assert estimate is None or (estimate.low is None if tasks == 1 else estimate.high - estimate.low > 0.05)


@pytest.mark.parametrize(
    ("setting", "second_arm", "second_record"),
    [
        ("judge", {"judge": None}, {}),
        ("judge.parameters.seed", {"judge": ModelSpec(name="openai/judge", parameters={"seed": 1})}, {}),
        ("rules", {"rules": "strict"}, {}),
        ("seed", {"seed": 1}, {}),
        ("limits.tokens", {"limits": Limits(tokens=5000)}, {}),
        ("parameters.temperature", {"parameters": {"temperature": 0}}, {}),
        ("versions.litellm", {}, {"versions": {"are-arena": "0.1.0", "litellm": "1.200.0"}}),
        ("concurrency", {}, {"concurrency": 32}),
        ("own_apps.bank.py", {}, {"own_apps": {"bank.py": "abc"}}),
    ],
)
def test_a_difference_between_folders_withholds_the_winner_until_it_is_declared(setting, second_arm, second_record):
    runs = two_runs(second_arm, **second_record)

    comparison = compare(runs)

    assert comparison.winner is None
    assert [each.setting for each in comparison.differences if not each.declared] == [setting]
    assert setting in comparison.answer
    assert compare(runs, vary=setting.partition(".")[0].upper()).winner == "good"


def test_what_cannot_have_moved_a_score_needs_no_declaration():
    unused = {"versions": {"are-arena": "0.1.0", "litellm": "1.114.0", "langgraph": "1.3"}}
    untimed = [synthetic_run([name], CLEAR, folder=name, concurrency=len(name)) for name in ("good", "bad")]
    within_one_run = synthetic_run([arm("good"), arm("bad", noise="high")], CLEAR)

    for runs in (two_runs({"model": "openai/other"}, **unused), untimed, within_one_run):
        assert compare(runs).winner == "good"
    with pytest.raises(InputError, match="unknown difference 'judge'"):
        compare(untimed, vary="judge")


def test_changed_and_absent_scenarios_are_declared_apart():
    first, second = two_runs()
    changed, *same, _ = second.record.tasks
    record = second.record.model_copy(update={"tasks": [changed.model_copy(update={"digest": "other"}), *same]})
    runs = [first, replace(second, record=record, rows=second.rows[:-1])]

    assert [each.setting for each in compare(runs, vary="tasks").differences if not each.declared] == ["scenarios"]
    declared = compare(runs, vary=["tasks", "scenarios"])
    assert (declared.winner, declared.pairs[0].overall.tasks) == ("good", 99)


def test_arms_of_one_name_are_told_apart_by_folder():
    runs = [synthetic_run(["a"], lambda *_: True, folder=folder) for folder in ("x/run", "y/run", "y/other")]

    assert [(each.name, each.run) for each in compare(runs).arms] == [("x/run:a", 0), ("y/run:a", 1), ("other:a", 2)]
    with pytest.raises(InputError, match="is given 2 times"):
        compare([runs[0], runs[0]])


def test_a_row_that_is_doubled_or_unplanned_is_refused():
    run = synthetic_run(["good"], CLEAR)

    for row, problem in ((run.rows[0], "two rows"), (run.rows[0].model_copy(update={"repeat": 2}), "not in the plan")):
        with pytest.raises(InputError, match=problem):
            compare(replace(run, rows=[*run.rows, row]))


def test_rubric_verdicts_are_never_pooled_or_paired_with_an_oracles():
    def outcome(name, task, repeat):
        return {"status": name == "bad", "scoring": "rubric"} if task % 2 else name == "good"

    comparison = compare(synthetic_run(["good", "bad"], outcome))

    rates = {each.name: each.overall.pass_at_1.value for each in comparison.arms}
    assert rates == {"good": 1, "bad": 0, "bad (rubric)": 1, "good (rubric)": 0}
    assert [(pair.first, pair.second) for pair in comparison.pairs] == [
        ("good", "bad"),
        ("bad (rubric)", "good (rubric)"),
    ]
    assert comparison.winner == "good"


def test_effects_on_a_crossed_grid_leave_out_the_baseline():
    passes = {("big", "big"): 9, ("big", "small"): 5, ("small", "big"): 3, ("small", "small"): 2}
    teams = [arm(" ".join(cell), factors={"planner.model": cell[0], "executor.model": cell[1]}) for cell in passes]
    run = synthetic_run([*teams, "solo"], lambda name, task, _: task % 10 < passes.get(tuple(name.split()), 1))

    comparison = compare(run)

    assert [(list(each.levels), each.contrast.estimate.value) for each in comparison.effects] == [
        (["planner.model"], 0.45),
        (["executor.model"], 0.25),
        (["planner.model", "executor.model"], 0.3),
    ]
    [grid] = comparison.grids
    assert [[cell.pass_at_1.value for cell in row] for row in grid.cells] == [[0.9, 0.5], [0.3, 0.2]]
    assert compare(synthetic_run(teams[:3], lambda *_: True)).effects == []


def test_spending_counts_failures_and_earlier_attempts_and_keeps_unknown_unknown():
    def outcome(name, task, _):
        cost = {"priced": 1.0, "partly": 1.0 if task else None, "unpriced": None}[name]
        return {"status": True if task < 2 else "budget", "cost_usd": cost, "used_judge": task == 0}

    run = synthetic_run(["priced", "partly", "unpriced"], outcome, tasks=4)
    attempt = run.rows[0].model_copy(update={"status": "infra_error", "passed": None, "cost_usd": 3.0})

    priced, partly, unpriced = (each.overall for each in compare(replace(run, attempts=[attempt])).arms)

    assert (priced.mean.cost_usd, priced.spent.cost_usd, priced.spent.per_pass_usd, priced.retried) == (1, 7, 3.5, 1)
    assert (priced.limit_hits, priced.judged) == ({"model_call_limit": 2}, 1)
    assert (partly.spent.cost_usd, partly.spent.is_complete) == (3, False)
    assert (unpriced.mean.cost_usd, unpriced.spent.cost_usd, unpriced.spent.per_pass_usd) == (None, None, None)


def test_a_budget_curve_climbs_to_pass_at_1_and_omits_arms_whose_use_is_unknown():
    def outcome(name, task, _):
        return {"status": task < 3, "cost_usd": task + 1.0 if name == "a" else None}

    comparison = compare(synthetic_run(["a", "b"], outcome, tasks=4))

    [curves] = [each for each in comparison.budget_curves if each.resource == "cost_usd"]
    assert (curves.budgets, curves.rates) == ([1, 2, 3], {"a": [0.25, 0.5, 0.75]})


def test_notes_say_what_the_scores_are_not():
    def notes(kind, **settings):
        sources = [SourceRecord(name=kind, kind=kind)]
        return " ".join(compare(synthetic_run([arm("good", **settings)], CLEAR, sources=sources)).notes)

    assert "not Gaia2 scores" in notes("builtin")
    assert "not comparable with Gaia2" in notes("gaia2", judge=None)
    assert "not comparable" not in notes("gaia2")
    copies = synthetic_run(["a"], lambda *_: {"status": True, "input_tokens": 5, "output_tokens": 5}, repeats=2)
    assert "cache" in " ".join(compare(copies).notes)


def test_the_detectable_difference_is_found_four_times_in_five_under_its_assumptions():
    gap = detectable_difference(synthetic_run(["a", "b"], lambda *_: None, tasks=160, repeats=3).record.tasks).value
    random, layout = np.random.default_rng(0), Regime().layout()
    by_cluster = random.normal(0, np.sqrt(0.3 * 0.02), (2000, 10))[:, layout.clusters]
    differences = gap + by_cluster + random.normal(0, np.sqrt(0.3 * (0.13 + 0.85 / 3)), (2000, 160))

    _, p_values = difference_intervals(differences, np.full(differences.shape, 3.0), layout)

    assert np.mean(p_values < 0.05) == pytest.approx(0.8, abs=0.03)
    assert detectable_difference(synthetic_run(["a"], lambda *_: None, clusters=5).record.tasks).value is None
