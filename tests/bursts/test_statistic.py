import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from tidings.bursts.statistic import SIGNIFICANT, chi_square, excess_chi_square


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 100_000), min_size=4, max_size=4))
def test_chi_square_is_scipys(cells):
    table = np.array(cells, float)
    expected = stats.chi2_contingency(table.reshape(2, 2), correction=False).statistic
    assert chi_square(*table) == pytest.approx(expected, abs=1e-9)


def test_the_threshold_is_the_papers():
    assert stats.chi2.sf(SIGNIFICANT, 1) == pytest.approx(0.005, rel=1e-3)


def test_large_counts_get_pearsons_statistic():
    assert excess_chi_square([60], 340, 300, 9700) == chi_square(60.0, 340.0, 300.0, 9700.0)


def test_fewer_than_expected_is_no_excess():
    assert chi_square(0.0, 400.0, 2000.0, 8000.0) > SIGNIFICANT
    assert excess_chi_square([0], 400, 2000, 8000) == 0


def test_one_story_with_a_new_word_is_not_significant():
    assert chi_square(1.0, 399.0, 0.0, 10_000.0) > SIGNIFICANT
    assert excess_chi_square([1], 399, 0, 10_000) < SIGNIFICANT


def test_small_expected_counts_get_the_exact_test():
    mid_p = stats.binom.sf(6, 10, 0.04) + stats.binom.pmf(6, 10, 0.04) / 2
    assert excess_chi_square([6], 394, 4, 9596) == pytest.approx(stats.chi2.isf(2 * mid_p, 1))
