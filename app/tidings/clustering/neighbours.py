"""Each story's nearest stories: the only ones that it is compared with in detail."""

from dataclasses import dataclass

import numpy as np

from tidings.clustering.arrays import TINY, Floats, Ints
from tidings.clustering.space import Space, Weighting

_EMBEDDING_SHARE = 0.22  # of the search's similarity; words tell events apart better
_FAR_RANK = 60
_CELLS = 1 << 20  # of the table of similarities that is held at once


@dataclass(frozen=True)
class Neighbours:
    nearest: Ints  # by story and rank; -1 where there are too few
    similarity: Floats  # to each of those
    far: Floats  # by story: its similarity to the neighbour at _FAR_RANK


class Search:
    def __init__(self, space: Space, first_days: Ints, last_days: Ints, horizon: int) -> None:
        """Items more than `horizon` days apart are never neighbours."""
        terms = space.terms
        scales = np.float32((1 - _EMBEDDING_SHARE) ** 0.5) / (terms.norms[:, Weighting.ALL] + TINY)
        self._words = terms.matrix(terms.weights[:, Weighting.ALL] * scales.repeat(terms.lengths))
        self._postings = self._words.T.tocsr()
        self._vectors = space.vectors
        self._first_days, self._last_days, self._horizon = first_days, last_days, horizon

    def around(self, rows: Ints, count: int) -> Neighbours:
        step = max(16, _CELLS // len(self._vectors))
        parts = [self._around(rows[at : at + step], count) for at in range(0, len(rows), step)]
        return Neighbours(
            np.concatenate([part.nearest for part in parts]),
            np.concatenate([part.similarity for part in parts]),
            np.concatenate([part.far for part in parts]),
        )

    def _around(self, rows: Ints, count: int) -> Neighbours:
        similarity = (self._vectors[rows] * np.float32(_EMBEDDING_SHARE)) @ self._vectors.T
        similarity += (self._words[rows] @ self._postings).toarray()
        similarity[np.arange(len(rows)), rows] = -1
        periods = np.column_stack([self._first_days[rows], self._last_days[rows]])
        for first, last in np.unique(periods, axis=0):
            far = (self._first_days > last + self._horizon) | (
                self._last_days < first - self._horizon
            )
            if far.any():
                similarity[(periods == (first, last)).all(axis=1)] -= far * np.float32(3)

        depth = _FAR_RANK
        if (missing := depth - similarity.shape[1]) > 0:
            similarity = np.pad(similarity, ((0, 0), (0, missing)), constant_values=-1)
        nearest = np.argpartition(similarity, -depth, axis=1)[:, -depth:]
        values = np.take_along_axis(similarity, nearest, axis=1)
        order = np.lexsort((nearest, -values), axis=1)
        values = np.take_along_axis(values, order, axis=1)
        nearest = np.where(values > -1, np.take_along_axis(nearest, order, axis=1), -1)
        values = values.clip(0)
        return Neighbours(nearest[:, :count], values[:, :count], values[:, -1])
