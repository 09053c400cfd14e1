"""Each story's nearest stories: the only ones that it is compared with in detail."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from sparse_dot_topn import sp_matmul_topn

from tidings.clustering.arrays import TINY, Flags, Floats, Ints
from tidings.clustering.bags import Bags

_SHORTLIST = 60  # found by words, then ranked with the vectors as well
_EARLIER_FIRST = 1e-3  # breaks ties, so that a flood of copies all find their original
_UNRELATED = 0.025  # a lower cosine of words is chance
_COST = 4e-4  # the weight that a term needs to be looked up, for each item that has it
_ALWAYS_SEARCHED = 0.12  # a term of this weight is looked up however common it is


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
        self.nearest[rows], self.similarity[rows], self.far[rows] = (
            found.nearest,
            found.similarity,
            found.far,
        )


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
        weights = words.weights[:, 0] / (words.norms[:, 0] + TINY).repeat(words.lengths)
        # A common term costs the most to look up, and when it is light it hardly counts.
        commonness = np.bincount(words.columns) * _COST
        weights[weights < commonness.clip(max=_ALWAYS_SEARCHED).take(words.columns)] = 0
        self._words = csr_matrix(words.matrix(weights), copy=True)
        self._words.eliminate_zeros()
        self._vectors, self._vector_share = vectors, vector_share
        self._first_days, self._last_days, self._horizon = first_days, last_days, horizon

    def around(self, rows: Ints, count: int) -> Neighbours:
        found = Neighbours.none(len(rows), count)
        # A period at a time, so that shortlists are not taken up by what is out of reach.
        periods = (self._last_days[rows] - self._last_days[rows].min()) // (self._horizon // 2 + 1)
        for period in np.unique(periods):
            places = np.flatnonzero(periods == period)
            found.fill(places, self._ranked(rows[places], count))
        return found

    def _ranked(self, rows: Ints, count: int) -> Neighbours:
        firsts, lasts = self._first_days[rows], self._last_days[rows]
        nearby = np.flatnonzero(self._in_reach(slice(None), firsts.min(), lasts.max()))
        postings = self._words[nearby].T.tocsr()
        postings.data *= 1 - _EARLIER_FIRST * postings.indices / len(nearby)
        products = sp_matmul_topn(self._words[rows], postings, _SHORTLIST + 1, threshold=_UNRELATED)
        listed = np.arange(_SHORTLIST + 1) < np.diff(products.indptr)[:, None]
        shortlist = np.zeros(listed.shape, np.int64)
        shortlist[listed] = nearby[products.indices[: products.nnz]]
        similarity = self._vector_share * self._vector_cosines(rows, shortlist)
        similarity[listed] += (1 - self._vector_share) * products.data[: products.nnz]
        listed &= (shortlist != rows[:, None]) & self._in_reach(
            shortlist, firsts[:, None], lasts[:, None]
        )
        similarity[~listed], shortlist[~listed] = -1, -1
        order = np.argsort(-similarity, axis=1, kind="stable")
        similarity = np.take_along_axis(similarity, order, axis=1).clip(0)
        nearest = np.take_along_axis(shortlist, order[:, :count], axis=1)
        return Neighbours(nearest, similarity[:, :count], similarity[:, _SHORTLIST * 3 // 4])

    def _in_reach(self, items: Ints | slice, first: Ints, last: Ints) -> Flags:
        return (self._first_days[items] <= last + self._horizon) & (
            self._last_days[items] >= first - self._horizon
        )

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
