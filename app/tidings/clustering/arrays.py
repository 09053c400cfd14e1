"""Array types, and sums, orders and products over rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from tidings.arrays import offsets, spans

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

TINY = np.float32(1e-6)  # keeps a division by an empty row's norm at zero


def pair_keys(left: Ints, right: Ints) -> Ints:
    """One number for each pair, the same in either order."""
    keys: Ints = np.minimum(left, right) << 32 | np.maximum(left, right)
    return keys


def summing(lengths: Ints) -> csr_array:
    """The matrix that adds up consecutive runs of a table's rows; a run may be empty."""
    bounds = offsets(lengths)
    count = bounds[-1]
    return csr_array((np.ones(count, np.float32), np.arange(count), bounds), (len(lengths), count))


def sum_rows(values: Floats, lengths: Ints) -> Floats:
    sums: Floats = summing(lengths) @ values
    return sums


def order_within(groups: Ints, keys: Floats) -> Ints:
    """The order by group and then by key, in one sort: several times quicker than `lexsort`."""
    if not len(groups):
        return groups
    fractions = (keys - keys.min()) / (2 * np.ptp(keys) + TINY)
    return np.argsort(groups + fractions.astype(np.float64), kind="stable")


def ranks_within(groups: Ints, keys: Floats) -> Ints:
    """Each item's place in its group, from 0 for the lowest key."""
    sizes = np.bincount(groups)
    ranks = np.empty(len(groups), np.int64)
    ranks[order_within(groups, keys)] = spans(np.zeros_like(sizes), sizes)
    return ranks


def unit_rows(table: Floats) -> Floats:
    norms = np.sqrt(np.einsum("ij,ij->i", table, table))
    scaled: Floats = table / (norms[:, None] + TINY)
    return scaled


def row_dots(table: Floats, left: Ints, right: Ints) -> Floats:
    """The dot product of each pair of rows, in slices that stay in the processor's cache."""
    step = 512
    dots = np.empty(len(left), np.float32)
    for start in range(0, len(left), step):
        part = slice(start, start + step)
        dots[part] = np.einsum("ij,ij->i", table[left[part]], table[right[part]])
    return dots
