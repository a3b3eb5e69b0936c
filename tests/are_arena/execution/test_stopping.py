import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from are_arena import InputError, compare, evaluate, open_run
from are_arena.comparison.looks import ending_at
from are_arena.comparison.power import detectable_difference
from are_arena.planning.looks import plan_looks
from are_arena.statistics import sequential
from are_arena.store.record import Task
from benchmarks.interval_coverage import REGIMES
from tests.support.shared import ROOT
from tests.support.simulated_stopping import gain_for, play, printed_gap, tasks_of
from tests.support.simulated_studies import Regime
from tests.support.synthetic_runs import row, synthetic_run

FORTY = Regime((4,) * 40)


@pytest.fixture
def scenarios(tmp_path):
    """Thirty copies of a scenario, each a cluster of its own."""
    scenario = json.loads((ROOT / "examples/scenarios/search_print_run.json").read_bytes())
    (tmp_path / "scenarios").mkdir()
    for number in range(30):
        scenario["metadata"]["definition"]["scenario_id"] = f"copy_{number}"
        scenario.get("arena", {}).pop("cluster", None)
        (tmp_path / f"scenarios/{number}.json").write_text(json.dumps(scenario), encoding="utf-8")
    return tmp_path / "scenarios"


def followed(run):
    """Take a finished synthetic run through its looks, as the runner would have."""
    rule = plan_looks(run.record.tasks, len(run.record.arms), seed=0)
    for current in range(len(rule.looks)):
        rule = rule.model_copy(update={"current": current})
        rows = [each for each in run.rows if each.cluster in rule.clusters_so_far]
        so_far = replace(run, rows=rows, record=run.record.model_copy(update={"stopping": rule}))
        if current < len(rule.looks) - 1 and (ending := ending_at(so_far, rule)):
            return replace(so_far, record=so_far.record.stopped(ending))
    return so_far


def test_the_boundaries_spend_the_level_as_planned():
    fractions = np.array([0.25, 0.4, 0.6, 0.8, 1])
    sums = (np.random.default_rng(0).normal(size=(400_000, 5)) * np.sqrt(np.diff(fractions, prepend=0))).cumsum(axis=1)
    limits = sequential.lead_of(np.ones(5), 0.05 * np.array(sequential.look_shares(fractions))) * np.sqrt(fractions)

    crossed = np.maximum.accumulate(np.abs(sums) > limits, axis=1).mean(axis=0)

    assert crossed == pytest.approx(0.05 * sequential._SPENT_SHARE * fractions**2, abs=0.001)


def test_false_wins_are_rare():
    assert play(FORTY, FORTY.draw([0, 0], 2000, np.random.default_rng(0))).any_difference.mean() <= 0.05


@pytest.mark.parametrize(
    "regime",
    [FORTY, Regime((1,) * 100, repeats=1), REGIMES["40 templates of 5"], REGIMES["40 templates of 4 to 38"]],
    ids=["worlds", "separate", "templates", "unequal templates"],
)
def test_the_printed_gap_is_found_about_four_times_in_five_and_twice_it_saves_episodes(regime):
    random, gap = np.random.default_rng(0), printed_gap(regime, 2)

    found = play(regime, regime.draw([gain_for(regime, gap), 0], 300, random), stops=False).first_wins.mean()
    clear = play(regime, regime.draw([gain_for(regime, 2 * gap), 0], 100, random))

    assert 0.73 <= found <= 0.92
    assert clear.played.mean() <= 0.6
    assert clear.first_wins.mean() >= 0.97


def test_gaia2s_universes_are_worlds_even_in_a_run_of_one_capability_and_templates_stay_so_under_noise():
    def assumption(tasks):
        return detectable_difference(tasks).sentence.rpartition("repeats and ")[2]

    templates = tasks_of(Regime((8,) * 10, capabilities=1), 2)
    universes = [task.model_copy(update={"cluster": f"universe_{task.cluster[1:]}"}) for task in templates]
    under_noise = [task.model_copy(update={"capability": "noise"}) for task in templates]

    assert assumption(universes) == "0.02 within a cluster)."
    assert assumption(templates) == assumption(templates + under_noise) == "0.1 within a cluster)."


@pytest.mark.parametrize("gains", [(0, 0), (0.7, 0), (1.2, 0, 0), (1, 1, 0)])
def test_runs_stop_and_conclude_where_the_simulation_does(gains):
    regime = Regime((3,) * 40, repeats=1)
    rates, tasks = regime.draw(gains, 3, np.random.default_rng(1)), tasks_of(regime, len(gains))
    simulated = play(regime, rates)
    blank = synthetic_run(list(tasks[0].repeats), lambda *_: None)
    for study in range(3):
        rows = [
            row(arm, task, 1, bool(rate))
            for arm, own in zip(blank.record.arms, rates[:, study], strict=True)
            for task, rate in zip(tasks, own, strict=True)
        ]
        run = followed(replace(blank, rows=rows, record=blank.record.model_copy(update={"tasks": tasks})))

        assert run.record.stopping.current == simulated.look[study]
        assert (compare(run).winner == "arm0") == simulated.first_wins[study]


def test_compare_uses_the_looks_level():
    run = followed(synthetic_run("ab", lambda name, n, _: name == "a" or n % 3 == 0, tasks=200, clusters=40))
    naive = compare(replace(run, record=run.record.model_copy(update={"stopping": None})))

    found = compare(run)

    assert (found.winner, run.record.stopping.ending) == ("a", "settled")
    assert found.pairs[0].overall.p_value == pytest.approx(
        naive.pairs[0].overall.p_value / run.record.stopping.share, abs=1e-8
    )
    assert found.pairs[0].overall.estimate.low < naive.pairs[0].overall.estimate.low
    assert found.arms[1].overall.pass_at_1.high > naive.arms[1].overall.pass_at_1.high
    assert "Stopped early" in found.notes[0]
    assert not any(arm.overall.unscored for arm in found.arms)


def test_unscored_episodes_stop_nothing():
    run = synthetic_run("ab", lambda name, n, _: name == "a" or (n % 9 > 0 and "infra_error"), tasks=80, clusters=40)

    assert followed(run).record.stopping.ending is None


@given(st.lists(st.tuples(st.integers(0, 40), st.integers(0, 4)), min_size=1, max_size=80), st.integers(0, 9))
def test_every_look_has_whole_clusters_of_every_capability(places, seed):
    tasks = [
        Task(scenario_id=f"s{n}", capability=f"k{k}", cluster=f"c{c}", origin="", digest="", repeats={})
        for n, (c, k) in enumerate(places)
    ]

    rule = plan_looks(tasks, 2, seed)

    if rule:
        assert sorted(name for look in rule.looks for name in look.clusters) == sorted({t.cluster for t in tasks})
        assert {t.capability for t in tasks if t.cluster in rule.clusters_so_far} == {t.capability for t in tasks}


def test_the_order_follows_the_seed_and_balances_capabilities():
    tasks = tasks_of(Regime((1,) * 80, nested=True), 2)
    capability = {task.cluster: task.capability for task in tasks}

    rule = plan_looks(tasks, 2, seed=0)

    assert rule != plan_looks(tasks, 2, seed=1)
    assert [set(Counter(map(capability.get, look.clusters)).values()) for look in rule.looks] == [{2}] * 8


def test_a_run_stops_early_resumes_under_its_rule_and_stays_stopped(are, scenarios, tmp_path):
    def interrupt(_):
        if len(open_run(tmp_path / "run").rows) == 14:
            raise KeyboardInterrupt

    settings = {"model": ["oracle", "idle"], "out": tmp_path / "run", "report": False}
    with pytest.raises(KeyboardInterrupt):
        evaluate(scenarios, stop_when_clear=True, on_row=interrupt, **settings)
    assert open_run(tmp_path / "run").record.stopping.current == 1
    with pytest.raises(InputError, match="--stop-when-clear was on"):
        evaluate(scenarios, **settings)

    for _ in range(2):
        flags = ["--model", "oracle", "--model", "idle", "--out", "run", "--no-report", "--stop-when-clear"]
        status, output = are("run", scenarios, *flags)
        run = open_run(tmp_path / "run")
        assert (status, len(run.rows), len(run.record.unplayed)) == (0, 24, 18)
        assert "Stopped early as planned, at look 3 of 8" in output
        assert "Incomplete" not in output
    assert are("compare", "run", "--fail-under", 0)[0] == 1


def test_it_needs_rivals_and_clusters(are):
    flags = ["run", ROOT / "examples/scenarios", "--stop-when-clear", "--dry-run", "--model", "oracle"]

    assert are(*flags)[0] == 2
    assert "too few clusters" in are(*flags, "--model", "idle")[1]
