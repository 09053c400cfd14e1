"""Index arithmetic that several packages need: runs that differ in length, and quick sorting."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
_Integers = NDArray[np.integer[Any]]
_Places = NDArray[np.int64]


def offsets(lengths: _Integers | Sequence[int]) -> _Places:
    """Where each run starts when runs are laid end to end, and then where the last one ends."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def spans(starts: _Integers, lengths: _Integers) -> _Places:
    """The ranges start, ..., start + length - 1, laid end to end."""
    places: _Places = np.repeat(starts - offsets(lengths)[:-1], lengths)
    places += np.arange(len(places))
    return places


def changes(values: NDArray[Any]) -> Mask:
    """Where a run of equal values begins."""
    begins = np.ones(len(values), bool)
    begins[1:] = values[1:] != values[:-1]
    return begins


def places_within(groups: _Integers) -> _Places:
    """How many of its own group come before each item. The groups are in order."""
    places: _Places = np.arange(len(groups)) - offsets(np.bincount(groups))[groups]
    return places


def sorted_with_places(values: _Integers) -> tuple[NDArray[np.int64], _Places]:
    """The values in order, and where each stood. Several times quicker than a stable argsort.

    A value and its place are sorted as one int64, so together they must fit in 63 bits.
    """
    bits = len(values).bit_length()
    packed = np.left_shift(values, bits, dtype=np.int64)
    packed |= np.arange(len(values))
    packed.sort()
    return packed >> bits, packed & ((1 << bits) - 1)


def numbered(hashes: _Integers) -> tuple[NDArray[np.uint32], _Places]:
    """The distinct 32-bit hashes, and the place of each among them: a quicker `np.unique`."""
    ordered, places = sorted_with_places(hashes)
    is_first = changes(ordered)
    numbers = np.empty_like(places)
    numbers[places] = np.cumsum(is_first) - 1
    return ordered[is_first].astype(np.uint32), numbers
