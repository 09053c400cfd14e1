"""The evidence that two dossiers belong to one running saga."""

from collections.abc import Sequence

import numpy as np

from tidings.arrays import numbered
from tidings.clustering.arrays import Flags, Floats, Ints
from tidings.clustering.background import background_of
from tidings.clustering.bags import Bags
from tidings.clustering.context import blended_cosine, crowding
from tidings.clustering.linkage import Edges
from tidings.clustering.neighbours import Neighbours, Search, candidate_pairs
from tidings.clustering.network import Judge
from tidings.clustering.outlines import Outline
from tidings.clustering.space import centred_vectors, term_rates
from tidings.model.placement import DossierOutline

HORIZON = 90  # days between two dossiers that may still be linked
_NEIGHBOURS = 24  # a saga has more dossiers than most events have stories
_EMBEDDING_SHARE = 0.3  # a saga's events share a subject more than they share words
_PLAUSIBLE = 0.17  # less similar dossiers are linked through others, if at all
_SHARED_NAMES = 0.05  # the least cosine of names
_BLEND_GAIN = 1.0  # less than for stories: a dossier is an average already


def saga_edges(
    dossiers: Sequence[DossierOutline], outlines: Sequence[Outline], fresh: Flags, judge: Judge
) -> Edges:
    """From each fresh dossier to its nearest ones. All are in one language."""
    ids, firsts, lasts, sizes = np.array([(d.id, d.first, d.last, d.size) for d in dossiers]).T
    words, vectors = _weighted(outlines)
    search = Search(words, vectors, _EMBEDDING_SHARE, firsts, lasts, HORIZON)
    around = Neighbours.none(len(ids), _NEIGHBOURS)
    rows = np.flatnonzero(fresh)
    around.fill(rows, search.around(rows, _NEIGHBOURS))
    pairs = candidate_pairs(rows, around)
    plausible = pairs.similarity >= _PLAUSIBLE
    left, right = pairs.left[plausible], pairs.right[plausible]
    # Elections in Fiji and in India are alike, but a saga has its own places and people.
    nameless = words.norms[:, 1] == 0
    names = words.overlap(left, right).cosines[:, 1]
    kept = (names >= _SHARED_NAMES) | (nameless[left] & nameless[right])
    left, right, similarity = left[kept], right[kept], pairs.similarity[plausible][kept]
    if not len(left):
        return Edges.none()
    others = np.unique(right[~fresh[right]])
    around.fill(others, search.around(others, _NEIGHBOURS))
    crowds = crowding(around)
    evidence = [
        np.log(similarity),
        np.log(blended_cosine(around, left, right, _BLEND_GAIN)),
        np.log(np.minimum(sizes[left], sizes[right])),
        np.log(np.maximum(sizes[left], sizes[right])),
        crowds[left] + crowds[right],
        # Their subject: wars and politics run on for longer than sport or celebrities do.
        (vectors[left] + vectors[right]) / 2,
    ]
    return Edges(left, right, judge(np.column_stack(evidence), ids[left], ids[right]))


def _weighted(outlines: Sequence[Outline]) -> tuple[Bags, Floats]:
    background = background_of(outlines[0].language)
    lengths: Ints = np.array([len(each.weights) for each in outlines])
    terms = np.frombuffer(b"".join(each.terms for each in outlines), np.uint32)
    levels = np.frombuffer(b"".join(each.weights for each in outlines), np.uint8)
    vocabulary, columns = numbered(terms)
    frequencies = np.bincount(columns)
    usual = background.look_up(vocabulary)[0] if background else None
    weights = levels * -np.log(term_rates(frequencies, len(outlines), usual))[columns]
    named = np.frombuffer(b"".join(each.named for each in outlines), bool)
    vectors = np.frombuffer(b"".join(each.vector for each in outlines), np.int8)
    return (
        Bags(lengths, columns, np.column_stack([weights, weights * named]), len(vocabulary)),
        centred_vectors(vectors.reshape(len(outlines), -1).astype(np.float32), background),
    )
