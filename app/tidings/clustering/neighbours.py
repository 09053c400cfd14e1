"""Each story's nearest stories: the only ones that it is compared with in detail."""

from dataclasses import dataclass

import numpy as np

from tidings.clustering.arrays import TINY, Floats, Ints
from tidings.clustering.bags import Bags

_FAR_RANK = 60
_CELLS = 1 << 20  # of the table of similarities that is held at once


@dataclass(frozen=True)
class Neighbours:
    nearest: Ints  # by story and rank; -1 where there are too few
    similarity: Floats  # to each of those
    far: Floats  # by story: its similarity to the neighbour at _FAR_RANK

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
        scales = (1 - vector_share) ** 0.5 / (words.norms[:, 0] + TINY)
        self._words = words.matrix(words.weights[:, 0] * scales.repeat(words.lengths))
        self._postings = self._words.T.tocsr()
        self._vectors = vectors * vector_share**0.5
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
        similarity = self._vectors[rows] @ self._vectors.T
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
