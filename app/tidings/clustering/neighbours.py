"""Each story's nearest stories: the only ones that it is compared with in detail."""

import os
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from sparse_dot_topn import _has_openmp_support, sp_matmul_topn

from tidings.clustering.arrays import TINY, Flags, Floats, Ints, pair_keys, sum_rows
from tidings.clustering.bags import Bags

_SHORTLIST = 60  # found by words, then ranked with the vectors as well
_FAR_RANK = 45  # near the end, as some of a shortlist turn out to be out of reach
_EARLIER_FIRST = 1e-3  # breaks ties, so that a flood of copies all find their original
_UNRELATED = 0.025  # a lower cosine of words is chance
_COST = 4e-4  # the weight that a term needs to be looked up, for each item that has it
_THREADS = min(os.cpu_count() or 1, 4) if _has_openmp_support else 1  # results are the same


@dataclass(frozen=True)
class Neighbours:
    nearest: Ints  # by story and rank; -1 where there are too few
    similarity: Floats  # to each of those
    far: Floats  # by story: its similarity to one far down its shortlist

    @classmethod
    def none(cls, size: int, count: int) -> "Neighbours":
        similarity = np.zeros((size, count), np.float32)
        return cls(np.full((size, count), -1), similarity, np.zeros(size, np.float32))

    def fill(self, rows: Ints, found: "Neighbours") -> None:
        self.nearest[rows], self.similarity[rows] = found.nearest, found.similarity
        self.far[rows] = found.far


@dataclass(frozen=True)
class Pairs:
    left: Ints
    right: Ints
    similarity: Floats
    of_cell: Ints  # which pair each neighbour of each row makes


def candidate_pairs(rows: Ints, around: Neighbours) -> Pairs:
    """The distinct pairs of one of the rows and a neighbour, in order of that row."""
    places, ranks = np.nonzero(around.nearest[rows] >= 0)
    left = rows[places]
    right, similarity = around.nearest[left, ranks], around.similarity[left, ranks]
    _, firsts, of_cell = np.unique(pair_keys(left, right), return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    firsts = firsts[order]
    return Pairs(left[firsts], right[firsts], similarity[firsts], np.argsort(order)[of_cell])


class Search:
    """By the cosine of the words' first weighting, mixed with that of the vectors."""

    def __init__(
        self,
        words: Bags,
        vectors: Floats,
        vector_share: float,
        first_days: Ints,
        last_days: Ints,
        horizon: int,
    ) -> None:
        """Items more than `horizon` days apart are never neighbours."""
        weights = _unit(words.weights[:, 0], words.lengths)
        # A common term costs the most to look up, and when it is light it hardly counts. Terms of
        # ordinary weight always stay, for in a huge event all of them are common.
        ordinary = (0.9 / np.sqrt(words.lengths.clip(1), dtype=np.float32)).repeat(words.lengths)
        cost = (np.bincount(words.columns) * _COST).astype(np.float32).take(words.columns)
        weights = _unit(weights * (weights >= np.minimum(cost, ordinary)), words.lengths)
        self._words = csr_matrix(words.matrix(weights), copy=True)
        self._words.eliminate_zeros()
        self._vectors, self._vector_share = vectors, vector_share
        self._first_days, self._last_days, self._horizon = first_days, last_days, horizon

    def around(self, rows: Ints, count: int, hidden: Flags | None = None) -> Neighbours:
        found = Neighbours.none(len(rows), count)
        visible = np.arange(len(self._vectors)) if hidden is None else np.flatnonzero(~hidden)
        # A period at a time, so that shortlists are not taken up by what is out of reach.
        days = self._last_days[rows]
        periods = (days - days.min(initial=1 << 30)) // (self._horizon // 2 + 1)
        for period in np.unique(periods):
            places = np.flatnonzero(periods == period)
            found.fill(places, self._ranked(rows[places], visible, count))
        return found

    def _ranked(self, rows: Ints, visible: Ints, count: int) -> Neighbours:
        firsts, lasts = self._first_days[rows], self._last_days[rows]
        nearby = visible[self._in_reach(visible, firsts.min(), lasts.max())]
        postings = self._words[nearby].T.tocsr()
        postings.data *= 1 - _EARLIER_FIRST * postings.indices / len(nearby)
        products = sp_matmul_topn(
            self._words[rows], postings, _SHORTLIST + 1, threshold=_UNRELATED, n_threads=_THREADS
        )
        listed = np.arange(_SHORTLIST + 1) < np.diff(products.indptr)[:, None]
        shortlist = np.zeros(listed.shape, np.int64)
        shortlist[listed] = nearby[products.indices[: products.nnz]]
        similarity = self._vector_share * self._vector_cosines(rows, shortlist)
        similarity[listed] += (1 - self._vector_share) * products.data[: products.nnz]
        listed &= shortlist != rows[:, None]
        listed &= self._in_reach(shortlist, firsts[:, None], lasts[:, None])
        similarity[~listed], shortlist[~listed] = -1, -1
        order = np.argsort(-similarity, axis=1, kind="stable")
        similarity = np.take_along_axis(similarity, order, axis=1).clip(0)
        nearest = np.take_along_axis(shortlist, order[:, :count], axis=1)
        return Neighbours(nearest, similarity[:, :count], similarity[:, _FAR_RANK])

    def _in_reach(self, items: Ints, first: Ints, last: Ints) -> Flags:
        earliest, latest = first - self._horizon, last + self._horizon
        return (self._last_days[items] >= earliest) & (self._first_days[items] <= latest)

    def _vector_cosines(self, rows: Ints, shortlist: Ints) -> Floats:
        step = 16  # rows whose shortlisted vectors stay in the processor's cache
        cosines = [
            np.matvec(
                self._vectors.take(shortlist[at : at + step], 0),
                self._vectors[rows[at : at + step]],
            )
            for at in range(0, len(rows), step)
        ]
        return np.concatenate(cosines)


def _unit(weights: Floats, lengths: Ints) -> Floats:
    return weights / (np.sqrt(sum_rows(weights**2, lengths)) + TINY).repeat(lengths)
