import json
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from are_arena import compare, open_run
from are_arena.comparison.gating import gate
from are_arena.statistics.regression import Counts, drop_p_value, is_significant, smallest_visible_loss
from tests.support.shared import ROOT
from tests.support.synthetic_runs import arm, save, synthetic_run

SCENARIOS = ROOT / "examples/scenarios"


def run_of(folder, changed=(), status=False, arms=("a",), tasks=20, **options):
    """Every episode passes, but for those of the changed tasks."""
    return synthetic_run(arms, lambda _, n, __: status if n in changed else True, folder=folder, tasks=tasks, **options)


def regression(base, new, **options):
    return gate([base, new], fail_under=None, on_regression=True, **options)


@pytest.mark.parametrize(
    ("changed", "status", "rate", "exit_status"),
    [
        (range(4), False, "80%", 0),
        (range(4), False, "0.81", 4),
        (range(20), "agent_error", "0.01", 4),
        (range(1), "infra_error", "0.5", 1),
        (range(19), None, "0.5", 1),
        (range(20), "judge_error", "0", 1),
        (range(1), False, "80", 2),
        (range(1), False, "nan", 2),
    ],
)
def test_fail_under(are, tmp_path, changed, status, rate, exit_status):
    assert are("compare", save(run_of(tmp_path / "run", changed, status)), "--fail-under", rate)[0] == exit_status


def test_are_run_gates_every_arm(are):
    flags = ["run", SCENARIOS, "--limit", 1, "--no-report", "--model", "oracle", "--fail-under", 1]

    assert are(*flags)[0] == 0
    status, output = are(*flags, "--model", "idle")
    assert (status, "Failed: react@idle has a pass@1 of 0.0%" in output) == (4, True)


def test_a_regression_in_changed_code_fails_and_lists_what_flipped(are, tmp_path):
    edited = arm("a").model_copy(update={"code_digest": "other", "instructions": "Be brief."})
    base, new = save(run_of(tmp_path / "base", [19])), save(run_of(tmp_path / "new", range(8), arms=[edited]))

    status, output = are("compare", base, new, "--fail-on-regression")
    assert (status, output.count("Worse:"), output.count("Better:")) == (4, 8, 1)
    status, output = are("compare", base, new, "--fail-on-regression", "--format", "markdown")
    assert (status, "| a | scenario_0 (execution) | 1/1 to 0/1 | It went wrong. |" in output) == (4, True)
    status, output = are("compare", new, base, "--fail-on-regression", "--json")
    assert (status, json.loads(output)["outcome"]) == (0, "passed")


@pytest.mark.parametrize(("repeats", "visible"), [(1, 5), (2, 2), (3, 1)])
def test_the_gate_sees_what_it_says_it_can(repeats, visible):
    base = run_of("base", repeats=repeats)

    assert f"loss of {visible} of the 20" in regression(base, run_of("new", repeats=repeats)).checks[0].message
    assert regression(base, run_of("new", range(visible), repeats=repeats)).outcome == "failed"
    assert regression(base, run_of("new", range(visible - 1), repeats=repeats)).outcome == "passed"


def test_noise_hides_small_regressions():
    noisy = [Counts(1, 1, 0, 1), Counts(0, 1, 1, 1)] * 10 + [Counts(1, 1, 1, 1)] * 80

    assert 12 <= smallest_visible_loss(noisy, 0.05, with_noise=True) <= 16


def test_crashes_are_a_regression_even_where_the_agent_failed_before():
    assert regression(run_of("base", range(10)), run_of("new", range(10), "agent_error")).outcome == "failed"


@pytest.mark.parametrize(
    ("base", "new", "reason"),
    [
        (run_of("base"), run_of("new", [0], "infra_error"), "no score for 1"),
        (run_of("base"), run_of("new", range(20), None), "no score for 20"),
        (run_of("base", [0], None), run_of("new"), "no score for 1"),
        (run_of("base"), run_of("new", tasks=10), "--vary tasks"),
        (run_of("base", arms="ab"), run_of("new"), "b is not in new"),
        (run_of("base"), run_of("new", range(20), arms=[arm("a", seed=1)]), "--vary seed"),
        (run_of("base"), run_of("new", failed_in="base"), "chosen for having failed"),
        (run_of("base", tasks=3), run_of("new", range(3), tasks=3), "too few passes"),
        (run_of("base"), run_of("new", arms=[arm("a", model="oracle")]), "Only one of the runs has a scripted"),
    ],
)
def test_a_gate_that_cannot_tell_does_not_pass(base, new, reason):
    found = regression(base, new)

    assert found.exit_status == 1
    assert reason in " ".join(check.message for check in found.checks)


def test_declared_differences_and_added_tasks_are_accepted():
    new = run_of("new", arms=[arm("renamed", seed=1)], tasks=30)

    assert regression(run_of("base"), new, vary=["seed", "versions"]).outcome == "passed"


def test_the_test_is_the_sign_test_or_fishers_where_those_apply():
    flips = [Counts(1, 1, 0, 1)] * 9 + [Counts(0, 1, 1, 1)] * 3 + [Counts(1, 1, 1, 1)] * 5

    assert drop_p_value(flips) == pytest.approx(stats.binomtest(3, 12, alternative="less").pvalue)
    assert drop_p_value([Counts(7, 9, 2, 8)]) == pytest.approx(stats.fisher_exact([[2, 6], [7, 2]], "less").pvalue)


@given(st.lists(st.floats(0.05, 0.95), min_size=2, max_size=2))
def test_an_unchanged_agent_fails_at_most_one_build_in_twenty(rates):
    def chance(task, rate):
        return prod([1, 3, 3, 1][good] * rate**good * (1 - rate) ** (3 - good) for good in task[::2])

    outcomes = [Counts(before, 3, now, 3) for before, now in product(range(4), repeat=2)]
    alarms = [tasks for tasks in product(outcomes, repeat=2) if is_significant(drop_p_value(tasks), 0.05)]

    assert 0 < sum(prod(map(chance, tasks, rates)) for tasks in alarms) <= 0.05


def test_tasks_are_chosen_by_pattern_and_by_failure(are, tmp_path):
    def ids(folder):
        return [task.scenario_id for task in open_run(tmp_path / folder).record.tasks]

    flags = ["run", SCENARIOS, "--no-report"]
    are(*flags, "--model", "idle", "--scenario", "A*", "--scenario", "search_print_run", "--out", "some")
    are(*flags, "--failed-in", "some", "--scenario", "*_?????_*", "--limit", 2, "--out", "again")

    assert ids("some") == ["adaptability_moved_lunch", "ambiguity_which_sam", "search_print_run"]
    assert ids("again") == ids("some")[:2]
    assert "biased sample" in are("compare", "again")[1].replace("\n", "")
    for choice, message in [
        (["--scenario", "search_print_rnu"], "search_print_run"),
        (["--failed-in", "again"], "no episode failed"),
        (["--failed-in", "some", "--scenario", "time*"], "none of these"),
    ]:
        status, output = are(*flags, *choice)
        assert (status, message in output) == (2, True)


def test_a_rerun_of_failures_is_never_declared_better():
    comparison = compare([run_of("base", range(20)), run_of("new", failed_in="base")])

    assert (comparison.winner, comparison.pairs[0].overall.obstacles) == (None, ["biased_sample"])
    assert "chosen for having failed" in comparison.answer
