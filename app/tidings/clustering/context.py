"""What the company of two stories says about them."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from tidings.clustering.arrays import TINY, Flags, Floats, Ints
from tidings.clustering.bags import Bags
from tidings.clustering.neighbours import Neighbours

_ROUNDING = 0.002  # of stored similarities
# Together these spare a third of the comparisons, and lose one or two true pairs in a hundred.
_HOPELESS, _RANK_PENALTY = 0.12, 0.05
_BLENDED = 8  # neighbours that a story is blended with
_BLEND_GAIN = 3.0  # a neighbour at similarity 0.4 weighs half as much as the story itself


def crowding(around: Neighbours) -> Floats:
    """By story: how similar its first, third, eighth, last and a far neighbour are."""
    return np.column_stack([around.similarity[:, [0, 2, 7, -1]], around.far])


def in_context(
    around: Neighbours, left: Ints, right: Ints, similarity: Floats
) -> tuple[Flags, Floats]:
    """Which pairs are worth a closer look, and a row for each of those."""
    ranks = [
        np.log1p((around.similarity[side] > similarity[:, None] + _ROUNDING).sum(axis=1))
        + (around.far[side] > similarity)
        for side in (left, right)
    ]
    better, worse = np.minimum(*ranks), np.maximum(*ranks)
    blended = blended_cosine(around, left, right, _BLEND_GAIN)
    hopeful = similarity + blended - _RANK_PENALTY * worse >= _HOPELESS
    shared = _shared_neighbours(around.nearest, left[hopeful], right[hopeful])
    return hopeful, np.hstack(
        [np.column_stack([similarity, blended, better, worse])[hopeful], shared]
    )


def blended_cosine(around: Neighbours, left: Ints, right: Ints, gain: float) -> Floats:
    """The cosine after adding to each story its nearest ones, which averages its accidents out.

    With blending weights B and similarities S that is B·S·Bᵀ, normalised. S is known only between
    neighbours and counts as zero elsewhere, which loses nothing measurable. `left` ascends.
    """
    if not len(left):
        return np.zeros(0, np.float32)
    count = len(around.nearest)
    known = around.similarity * (around.nearest >= 0)
    nearest = around.nearest.clip(0)
    halves = _rows(nearest, known / 2)
    blended = np.column_stack([np.arange(count), nearest[:, :_BLENDED]])
    weights = np.column_stack([np.ones(count, np.float32), gain * known[:, :_BLENDED] ** 2])
    involved = np.unique(np.concatenate([left, right]))
    spread = _rows(blended[involved], weights[involved], count) @ (
        halves + halves.T + eye_array(count, dtype=np.float32)
    )

    def products(a: Ints, b: Ints) -> Floats:
        cells = _cells(spread, np.searchsorted(involved, a), blended[b])
        sums: Floats = np.einsum("ij,ij->i", cells, weights[b])
        return sums

    norms = np.zeros(count, np.float32)
    norms[involved] = np.sqrt(products(involved, involved))
    return products(left, right) / (norms[left] * norms[right] + TINY)


def _cells(table: csr_array, rows: Ints, columns: Ints) -> Floats:
    """Several cells of each of the ascending rows; SciPy's indexing scans a row for every cell."""
    step = 64
    cells = np.empty(columns.shape, np.float32)
    scratch = np.zeros((step, table.shape[1]), np.float32)
    places = (np.arange(table.shape[0]) % step).repeat(np.diff(table.indptr))
    for first in range(0, table.shape[0], step):
        entries = slice(table.indptr[first], table.indptr[min(first + step, table.shape[0])])
        filled = places[entries] * table.shape[1] + table.indices[entries]
        wanted = slice(*np.searchsorted(rows, [first, first + step]))
        scratch.put(filled, table.data[entries])
        cells[wanted] = scratch[rows[wanted, None] - first, columns[wanted]]
        scratch.put(filled, 0)
    return cells


def _rows(columns: Ints, values: Floats, width: int | None = None) -> csr_array:
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    shape = (len(columns), width or len(columns))
    return csr_array((values.ravel(), columns.ravel(), starts), shape)


def _shared_neighbours(nearest: Ints, left: Ints, right: Ints) -> Floats:
    """The cosine of two stories' lists of neighbours: plain, and with the nearest weighing most."""
    lists = np.column_stack([np.arange(len(nearest)), nearest])
    present = lists >= 0
    ranks = np.nonzero(present)[1].astype(np.float32)
    weights = np.column_stack([np.ones_like(ranks), 1 / (2 + ranks)])
    bags = Bags(present.sum(axis=1), lists[present], weights, len(nearest))
    return bags.overlap(left, right).cosines
