"""Our statistics against SciPy's and statsmodels', and the intervals' coverage by simulation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from statsmodels.stats.contingency_tables import mcnemar as their_mcnemar

from solistats.analysis.statistics.sampling import mcnemar, paired_difference_interval
from solistats.engine.results.figures.intervals import interval_text, wilson, win_rate_interval


@given(st.integers(0, 10**6), st.integers(0, 10**6))
def test_wilson(wins, losses):
    theirs = binomtest(wins, wins + losses + 1).proportion_ci(method="wilson")
    assert wilson(wins, wins + losses + 1) == pytest.approx(tuple(theirs), abs=1e-12)


def test_unknown_deals_widen_the_interval_both_ways():
    assert interval_text(*win_rate_interval(1_000_000, 819_371, 157), places=3) == "81.861% to 82.029%"


@given(st.integers(0, 3000), st.integers(0, 3000))
def test_mcnemar(first, second):
    theirs = their_mcnemar([[0, first], [second, 0]], exact=True).pvalue
    assert mcnemar(first, second) == pytest.approx(theirs, rel=1e-7, abs=1e-250)


@pytest.mark.parametrize(("rate", "deals"), [(0.5, 100), (0.82, 1000), (0.987, 2000)])
def test_wilsons_coverage(rate, deals):
    intervals = np.array(
        [wilson(wins, deals) for wins in np.random.default_rng(0).binomial(deals, rate, 5000)]
    )
    assert 0.935 < np.mean((intervals[:, 0] <= rate) & (rate <= intervals[:, 1])) < 0.965


@pytest.mark.parametrize(("first", "second", "deals"), [(0.1, 0.1, 200), (0.4, 0.0, 300), (0.03, 0.01, 2000)])
def test_the_paired_intervals_coverage(first, second, deals):
    samples = np.random.default_rng(0).multinomial(deals, [first, second, 1 - first - second], 5000)
    intervals = np.array([paired_difference_interval(ours, theirs, deals) for ours, theirs, _ in samples])
    assert 0.935 < np.mean((intervals[:, 0] <= first - second) & (first - second <= intervals[:, 1])) < 0.97
