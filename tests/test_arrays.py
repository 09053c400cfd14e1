import numpy as np
import pytest

from tidings.arrays import numbered, offsets, places_within, sorted_with_places, spans


def test_runs_may_be_empty():
    lengths = np.array([2, 0, 3])
    assert offsets(lengths).tolist() == [0, 2, 2, 5]
    assert offsets([]).tolist() == [0]
    assert spans(np.array([7, 4, 0]), lengths).tolist() == [7, 8, 0, 1, 2]
    assert places_within(np.array([0, 0, 2, 2, 2])).tolist() == [0, 1, 0, 1, 2]


@pytest.mark.parametrize("count", [0, 1, 255, 256, 257])
def test_the_quick_sorts_agree_with_numpy(count):
    chance = np.random.default_rng(count)
    signed = chance.choice([-(2**32), -1, 0, 5, 2**35 - 1], count)
    ordered, places = sorted_with_places(signed)
    assert ordered.tolist() == sorted(signed)
    assert places.tolist() == np.argsort(signed, kind="stable").tolist()

    hashes = chance.choice([0, 9, 2**31, 2**32 - 1], count).astype(np.uint32)
    for ours, theirs in zip(numbered(hashes), np.unique(hashes, return_inverse=True), strict=True):
        assert ours.tolist() == theirs.tolist()
