"""Arrays whose items belong to groups: the terms of texts, or the sentences of dossiers."""

from collections.abc import Iterable, Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tidings.arrays import places_within

Ints = NDArray[np.int64]
Reals = NDArray[np.float64]
Numbers = NDArray[Any]


def unpacked(packed: Sequence[bytes], dtype: DTypeLike) -> tuple[Numbers, Ints]:
    """The values end to end, and which of the bytes each came from."""
    values = np.frombuffer(b"".join(packed), dtype)
    return values, np.repeat(np.arange(len(packed)), sizes_of(packed) // values.itemsize)


def sizes_of(groups: Iterable[Sized]) -> Ints:
    return np.fromiter(map(len, groups), np.int64)


def owners(groups: Sequence[Sized]) -> Ints:
    """The number of its group, for each item of the groups laid end to end."""
    return np.repeat(np.arange(len(groups)), sizes_of(groups))


def greatest(values: Numbers, groups: Ints, count: int) -> Reals:
    """The greatest value in each of `count` groups, but at least 0."""
    found = np.zeros(count)
    np.maximum.at(found, groups, values.astype(float, copy=False))
    return found


def best_of_each(items: Ints, scores: Numbers, groups: Ints, most: int) -> Ints:
    """Up to `most` of these items for each group: by group, then best first, then as given."""
    ranked = items[np.lexsort((-scores[items], groups[items]))]
    return ranked[places_within(groups[ranked]) < most]


def listed(values: Numbers, groups: Ints, count: int) -> list[list[int]]:
    """A list of the values for each of `count` groups, which are in order."""
    flat, ends = values.tolist(), np.bincount(groups, minlength=count).cumsum().tolist()
    return [flat[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def places_in(ordered: Numbers, wanted: Numbers) -> tuple[Ints, Ints]:
    """For the wanted values that are among the ordered: their places in `wanted` and `ordered`."""
    order = np.argsort(wanted)  # searching in order is quicker, even with the sorting
    there = np.empty_like(order)
    there[order] = np.searchsorted(ordered, wanted[order])
    here = np.flatnonzero((there < len(ordered)) & (np.append(ordered, 0)[there] == wanted))
    return here, there[here]


def weighted_sum(features: Sequence[Numbers], weights: Sequence[float]) -> Reals:
    """Not a matrix product, whose rounding can depend on the row's place and so break a tie."""
    total = np.zeros(len(features[0]))
    for feature, weight in zip(features, weights, strict=True):
        total += feature * weight
    return total


def logistic(log_odds: Reals) -> Reals:
    chances: Reals = 1 / (1 + np.exp(-log_odds))
    return chances
