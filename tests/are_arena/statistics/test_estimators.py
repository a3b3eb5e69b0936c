from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from are_arena.statistics.clustered import Layout, clustered_means
from are_arena.statistics.intervals import difference_intervals, holm, rate_intervals
from are_arena.statistics.repeats import all_of_k, any_of_k
from tests.support.simulated_studies import Regime, error_rates


def by_the_textbook(values, layout):
    """CR2 and its degrees of freedom for a regression on capabilities, with every matrix written out."""
    design = np.eye(layout.capabilities.max() + 1)[layout.capabilities]
    weights = np.linalg.pinv(design).mean(axis=0)
    residual_maker = np.eye(len(values)) - design @ np.linalg.pinv(design)
    columns = []
    for cluster in np.unique(layout.clusters):
        own = layout.clusters == cluster
        eigenvalues, vectors = np.linalg.eigh(residual_maker[np.ix_(own, own)])
        columns.append(residual_maker[:, own] @ (vectors / np.sqrt(eigenvalues)) @ vectors.T @ weights[own])
    gram = np.array(columns) @ np.array(columns).T
    return weights @ values, ((np.array(columns) @ values) ** 2).sum(), np.trace(gram) ** 2 / (gram**2).sum()


@pytest.mark.parametrize("seed", range(5))
def test_the_closed_forms_equal_the_matrix_ones_with_unequal_clusters_and_gaps(seed):
    random = np.random.default_rng(seed)
    layout = Layout(random.choice(3, 90, p=[0.2, 0.3, 0.5]), random.geometric(0.25, 90) - 1)
    values = np.where(random.random(90) < 0.1, np.nan, random.random(90))
    kept = ~np.isnan(values)

    means = clustered_means(values[None], layout)

    expected = by_the_textbook(values[kept], Layout(layout.capabilities[kept], layout.clusters[kept]))
    assert (means.value[0], means.variance[0], means.degrees_of_freedom[0]) == pytest.approx(expected)


def test_with_equal_clusters_it_is_the_t_test_on_their_means():
    differences = np.random.default_rng(0).choice([-1.0, 0, 0, 1, 1], (1, 80))
    layout = Layout(np.arange(80) % 4, np.arange(80) // 8)

    intervals, p_values = difference_intervals(differences, np.ones((1, 80)), layout)

    expected = stats.ttest_1samp(differences.reshape(10, 8).mean(axis=1), 0)
    assert p_values[0] == pytest.approx(expected.pvalue)
    assert (intervals.low[0], intervals.high[0]) == pytest.approx(tuple(expected.confidence_interval()))


def test_capabilities_that_each_lie_in_one_cluster_still_have_a_variance():
    values = np.array([[1.0, 0, 1, 1, 0]])

    means = clustered_means(values, Layout(np.arange(5), np.arange(5)))

    assert (means.variance[0], means.degrees_of_freedom[0]) == pytest.approx((values.var(ddof=1) / 5, 4))


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2), st.integers(0, 7)), min_size=1, max_size=40))
def test_an_interval_holds_its_rate_and_never_claims_certainty(tasks):
    passed, capabilities, clusters = np.array(tasks).T
    rates = passed[None] / 3

    intervals = rate_intervals(rates, np.full(rates.shape, 3.0), Layout(capabilities, clusters))

    low, rate, high = intervals.low[0], intervals.means.value[0], intervals.high[0]
    if len(set(clusters)) == 1:
        assert np.isnan([low, high]).all()
    else:
        assert 0 <= low <= rate <= high <= 1
        assert high - low > 0.01


def test_holm_steps_down_and_leaves_out_what_was_not_tested():
    adjusted = holm(np.array([0.04, np.nan, 0.01, 0.03, 0.9]))

    assert adjusted == pytest.approx([0.09, np.nan, 0.04, 0.09, 0.9], nan_ok=True)


@given(st.lists(st.booleans(), max_size=7), st.integers(1, 7))
def test_pass_at_k_is_the_share_of_all_draws_of_k_repeats(outcomes, k):
    counts = np.array([float(sum(outcomes))]), np.array([float(len(outcomes))])
    draws = list(combinations(outcomes, k))

    expected = [np.mean(list(map(rule, draws))) if draws else np.nan for rule in (any, all)]
    assert [any_of_k(*counts, k)[0], all_of_k(*counts, k)[0]] == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    "regime",
    [
        Regime(),
        Regime(logit=-4.8),
        Regime((4, 5, 7, 9, 12, 15, 18, 24, 28, 38)),
        Regime((5,) * 40, nested=True, cluster_spread=2, arm_by_cluster_spread=1),
    ],
    ids=["universes", "few passes", "unequal universes", "templates"],
)
def test_intervals_cover_about_95_percent_and_false_wins_are_near_5(regime):
    rates = error_rates(regime, studies=2000)

    assert 0.93 < rates["rate covered"] < 0.97
    assert 0.93 < rates["difference covered"] < 0.97
    assert 0.03 < rates["false win"] < 0.07
    assert 0.025 < rates["any false win of 3"] < 0.07
