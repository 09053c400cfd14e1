"""The texts of many dossiers as arrays, so that counting is done once for all of them.

Each text is a row. Each term of each dossier is a column of its own, so no sum reaches from one
dossier into another, and a dossier gets the same labels in any company.
"""

from collections.abc import Iterable, Sequence, Sized
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import csr_array

Ints = NDArray[np.int64]
Reals = NDArray[np.float64]
Mask = NDArray[np.bool_]
Numbers = NDArray[Any]

PLACE_BITS = 28  # a term and its place share one int64, since plain sorting is the fastest
TERM_BITS = 63 - PLACE_BITS


class Texts(NamedTuple):
    """Terms end to end."""

    terms: Ints
    rows: Ints  # the text that each term stands in

    @classmethod
    def of(cls, packed: Sequence[bytes], dtype: DTypeLike = np.int64) -> Self:
        terms, rows = unpacked(packed, dtype)
        return cls(terms.astype(np.int64, copy=False), rows)

    def where(self, kept: Mask) -> "Texts":
        places = np.flatnonzero(kept)
        return Texts(self.terms[places], self.rows[places])


class Bags:
    """Which terms each text has: an entry for each row and column that meet, by column."""

    def __init__(self, texts: Texts, dossier_of_row: Ints) -> None:
        ordered = np.sort(texts.terms << PLACE_BITS | np.arange(len(texts.terms)))
        terms, places = ordered >> PLACE_BITS, ordered & ((1 << PLACE_BITS) - 1)
        rows = texts.rows[places]
        entries = np.flatnonzero(changes(terms) | changes(rows))
        self.rows = rows[entries]
        self.firsts = places[entries]  # where in `texts` the entry's term first stands
        keys = terms[entries] << PLACE_BITS | dossier_of_row[self.rows]
        self._opens_column = changes(keys)
        self.columns = self._opens_column.cumsum() - 1
        self._keys = keys[np.flatnonzero(self._opens_column)]
        self.terms = self._keys >> PLACE_BITS  # of each column
        self.dossiers = self._keys & ((1 << PLACE_BITS) - 1)  # of each column
        self.height, self.width = len(dossier_of_row), len(self._keys)

    def by_row(self, of_column: Numbers) -> Numbers:
        """For each text, the sum over its distinct terms."""
        return np.bincount(self.rows, of_column[self.columns], self.height)

    def by_column(self, of_row: Numbers) -> Numbers:
        """For each term, the sum over the texts that have it."""
        return np.bincount(self.columns, of_row[self.rows], self.width)

    def best_by_column(self, of_row: Numbers, report_of_row: Ints) -> Numbers:
        """For each term, the sum over the reports of their best text that has it."""
        opens = self._opens_column | changes(report_of_row[self.rows])
        columns = self.columns[np.flatnonzero(opens)]
        best = greatest(of_row[self.rows], opens.cumsum() - 1, len(columns))
        return np.bincount(columns, best, self.width)

    def find(self, terms: Ints, dossiers: Ints) -> tuple[Ints, Ints]:
        """The places of those terms that their dossier has, and their columns."""
        return places_in(self._keys, terms << PLACE_BITS | dossiers)

    def assigned(self, terms: Ints, dossiers: Ints, values: Ints, default: int) -> Ints:
        """For each column, the last of the values that are given for its term."""
        places, columns = self.find(terms, dossiers)
        found = np.full(self.width, default)
        found[columns] = values[places]
        return found

    def matrix(self, rows: Ints) -> csr_array:
        """A 1 for each term of these texts, in this order; -1 gives an empty row."""
        shape = self.height + 1, self.width
        return csr_array((np.ones(len(self.rows)), (self.rows, self.columns)), shape)[rows]


def unpacked(packed: Sequence[bytes], dtype: DTypeLike) -> tuple[Numbers, Ints]:
    """The values end to end, and which of the bytes each came from."""
    values = np.frombuffer(b"".join(packed), dtype)
    return values, np.repeat(np.arange(len(packed)), sizes_of(packed) // values.itemsize)


def sizes_of(groups: Iterable[Sized]) -> Ints:
    return np.fromiter(map(len, groups), np.int64)


def owners(groups: Sequence[Sized]) -> Ints:
    """The number of its group, for each item of the groups laid end to end."""
    return np.repeat(np.arange(len(groups)), sizes_of(groups))


def changes(values: Numbers) -> Mask:
    """Where a run of equal values begins."""
    begins = np.ones(len(values), bool)
    begins[1:] = values[1:] != values[:-1]
    return begins


def places_within(groups: Ints) -> Ints:
    """How many of its own group come before each item. The groups are in order."""
    sizes = np.bincount(groups)
    places: Ints = np.arange(len(groups)) - (sizes.cumsum() - sizes)[groups]
    return places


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
    """The places of those of the wanted values that are among the ordered, there and here."""
    order = np.argsort(wanted)  # searching in order is several times as fast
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
