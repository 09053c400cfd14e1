"""Bags of terms, each term weighted in several ways at once, and what two bags share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from tidings.arrays import offsets, spans
from tidings.clustering.arrays import TINY, Floats, Ints, sum_rows, summing

_HITS = 1 << 15  # shared terms that are weighed at once
_LOOKUP_ROWS = 32  # bags whose terms are in the lookup table at once; it should fit the cache


@dataclass(frozen=True)
class Shared:
    """The terms that each of a run of pairs has in common."""

    lengths: Ints  # how many, by pair
    left: Ints  # their entries in the left bag, pair after pair
    right: Ints


SharedMeasure = Callable[[Shared], Floats]


@dataclass(frozen=True)
class Overlap:
    """By pair and weighting."""

    cosines: Floats
    left_covered: Floats  # the share of the left bag's length that the right bag mentions at all
    right_covered: Floats
    measures: Floats


@dataclass(frozen=True)
class Bags:
    lengths: Ints  # by bag
    columns: Ints  # by entry, bag after bag: the term's place in the vocabulary
    weights: Floats  # by entry and weighting
    vocabulary_size: int

    @cached_property
    def starts(self) -> Ints:
        return offsets(self.lengths)

    @cached_property
    def norms(self) -> Floats:
        """By bag and weighting."""
        return np.sqrt(sum_rows(self.weights**2, self.lengths))

    def entries(self, bags: Ints) -> Ints:
        return spans(self.starts[bags], self.lengths[bags])

    def matrix(self, values: Floats) -> csr_array:
        """One value for each entry, as a table of bags by terms."""
        shape = (len(self.lengths), self.vocabulary_size)
        return csr_array((values, self.columns, self.starts), shape=shape)

    def _shared(self, left: Ints, right: Ints) -> Iterator[Shared]:
        """Intersect pairs of bags. This is quickest when equal left bags are adjacent."""
        run_starts = np.flatnonzero(np.diff(left, prepend=-1))
        bounds = np.append(run_starts, [len(left)])
        lookup = np.zeros(_LOOKUP_ROWS * self.vocabulary_size, np.int32)
        pending: list[tuple[Ints, Ints, Ints]] = []
        for first in range(0, len(run_starts), _LOOKUP_ROWS):
            runs = bounds[first : first + _LOOKUP_ROWS + 1]
            pairs = slice(runs[0], runs[-1])
            bags = left[runs[:-1]]
            bases = np.arange(len(bags)) * self.vocabulary_size
            own = self.entries(bags)
            cells = np.repeat(bases, self.lengths[bags]) + self.columns.take(own)
            lookup[cells] = own + 1

            others, lengths = self.entries(right[pairs]), self.lengths[right[pairs]]
            probes = np.repeat(np.repeat(bases, np.diff(runs)), lengths) + self.columns.take(others)
            found = lookup.take(probes)
            lookup[cells] = 0
            hits = np.flatnonzero(found > 0)
            counts = np.diff(np.searchsorted(hits, offsets(lengths)))
            pending.append((counts, found.take(hits) - 1, others.take(hits)))
            if pairs.stop == len(left) or sum(len(part[1]) for part in pending) >= _HITS:
                yield Shared(*map(np.concatenate, zip(*pending, strict=True)))
                pending.clear()

    def overlap(self, left: Ints, right: Ints, measure: SharedMeasure | None = None) -> Overlap:
        """Compare pairs of bags; `measure` adds figures of the caller's own."""
        nothing = np.empty((0, self.weights.shape[1]), np.float32)
        products, ours, theirs, measures = [nothing], [nothing], [nothing], []
        for shared in self._shared(left, right):
            a, b = self.weights.take(shared.left, 0), self.weights.take(shared.right, 0)
            add_up = summing(shared.lengths)
            products.append(add_up @ (a * b))
            ours.append(add_up @ (a * a))
            theirs.append(add_up @ (b * b))
            if measure:
                measures.append(measure(shared))
        our_norms, their_norms = self.norms[left] + TINY, self.norms[right] + TINY
        return Overlap(
            np.concatenate(products) / (our_norms * their_norms),
            np.sqrt(np.concatenate(ours)) / our_norms,
            np.sqrt(np.concatenate(theirs)) / their_norms,
            np.concatenate(measures or [nothing]),
        )
