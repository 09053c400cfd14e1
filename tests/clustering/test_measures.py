from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tidings.clustering.agreement import agreement
from tidings.clustering.bags import Bags
from tidings.clustering.identity import match_ids
from tidings.clustering.likelihood import LAMBDA, symmetric_llr
from tidings.clustering.linkage import Edges, average_link


def test_the_likelihood_ratio_of_a_worked_example():
    # "ferry ferry storm port" and "ferry port tax", where the background has P(ferry) = 0.01 and
    # P(port) = 0.1. A term's ratio is (0.15 · P_ml + 0.85 · P_background) / P_background.
    first_given_second = (2 * log(5.85) + log(0.85) + log(1.35)) / 4
    second_given_first = (log(8.35) + log(1.225) + log(0.85)) / 3
    first, second = np.array([2 / 4, 1 / 4]), np.array([1 / 3, 1 / 3])
    ratios = symmetric_llr(first, second, np.array([0.01, 0.1]), lengths=np.array([2, 0]))
    assert ratios == pytest.approx([first_given_second + second_given_first, 2 * log(1 - LAMBDA)])


def test_agreement_of_a_worked_example():
    scores = agreement(zip("aaabb", [1, 1, 2, 2, 2], strict=True))
    assert scores.b_cubed.precision == pytest.approx((1 + 1 + 1 / 3 + 2 / 3 + 2 / 3) / 5)
    assert scores.b_cubed.recall == pytest.approx((2 / 3 + 2 / 3 + 1 / 3 + 1 + 1) / 5)
    assert (scores.pairwise.precision, scores.pairwise.recall) == (0.5, 0.5)
    assert scores.score == pytest.approx((11 / 15 + 0.5) / 2)


def test_lone_stories_that_are_left_alone_agree_fully():
    assert agreement([("a", 1), ("b", 2)]).score == 1


def test_an_old_id_goes_to_the_group_that_has_most_of_it():
    overlaps = [(-1, 7, 2), (-2, 7, 5), (-1, 8, 1), (-3, 9, 2), (-3, 4, 2)]
    assert match_ids(overlaps) == {-2: 7, -1: 8, -3: 4}


def test_one_strong_edge_does_not_chain_two_groups():
    left, right = np.array([0, 0, 1, 3, 3, 4, 2]), np.array([1, 2, 2, 4, 5, 5, 3])
    edges = Edges(left, right, np.array([1, 1, 1, 1, 1, 1, 0.9]))
    groups = average_link(np.arange(6), edges, np.zeros(6, bool), threshold=0.5, reach=10)
    assert len(set(groups[:3])) == len(set(groups[3:])) == 1
    assert groups[0] != groups[3]


@given(st.lists(st.sets(st.integers(0, 11)), min_size=1, max_size=40))
def test_overlaps_equal_those_of_dense_vectors(sets):
    dense = np.array([[(term + 1) * (term in each) for term in range(12)] for each in sets], "f4")
    rows, columns = np.nonzero(dense)
    bags = Bags(np.count_nonzero(dense, axis=1), columns, dense[rows, columns, None], 12)
    left, right = np.divmod(np.arange(len(sets) ** 2), len(sets))
    unit = dense / np.linalg.norm(dense, axis=1, keepdims=True).clip(1e-9)
    assert np.allclose(bags.overlap(left, right).cosines[:, 0], (unit @ unit.T).ravel(), atol=1e-4)
