"""The evidence that two stories are about the same thing, as one row of numbers a pair."""

from dataclasses import dataclass

import numpy as np

from tidings.clustering.arrays import TINY, Floats, Ints, row_dots, sum_rows
from tidings.clustering.bags import Shared, SharedMeasure
from tidings.clustering.likelihood import symmetric_llr
from tidings.clustering.space import Space, Weighting

# Having no names or numbers differs from having other ones.
_OPTIONAL = [Weighting.LEAD_NAMES, Weighting.NUMBERS]
# Reports of an event are fuller of names and rare words than comment on it.
_DENSE_IN_REPORTS = [Weighting.NAMES, Weighting.RARE]
# A victim's or a village's name is in few stories of the window, and in few in general.
_FEW_STORIES, _UNFAMILIAR = 12, 0.004
_TERMS_IN_A_STORY = 100  # turns the share of stories with a term into its share of all words


@dataclass(frozen=True)
class Comparison:
    """By pair, and by weighting where there are several."""

    cosines: Floats
    shorter_covered: Floats
    longer_covered: Floats
    bigram_cosine: Floats
    evidence: Floats  # all of the above and more, for the network


def compare(space: Space, traits: Floats, left: Ints, right: Ints, extra: Floats) -> Comparison:
    """The caller adds what it knows of each story in `traits`, and of each pair in `extra`."""
    terms = space.terms
    overlap = terms.overlap(left, right, _rarity_measure(space))
    swapped = terms.lengths[left] > terms.lengths[right]
    shorter, longer = np.where(swapped, right, left), np.where(swapped, left, right)
    shorter_covered = np.where(swapped[:, None], overlap.right_covered, overlap.left_covered)
    longer_covered = np.where(swapped[:, None], overlap.left_covered, overlap.right_covered)
    bigram_cosine = space.bigrams.overlap(left, right).cosines[:, 0]
    densities = terms.norms[:, _DENSE_IN_REPORTS] / (terms.norms[:, [Weighting.ALL]] + TINY)
    own = [traits, np.log1p(terms.lengths), np.log1p(terms.norms[:, _OPTIONAL]), densities]
    traits = np.column_stack(own).astype(np.float32)
    columns = [
        np.sqrt(overlap.cosines),
        overlap.measures,
        np.sqrt(bigram_cosine),
        row_dots(space.vectors, left, right),
        shorter_covered,
        longer_covered,
        traits[shorter],
        traits[longer],
        extra,
    ]
    evidence = np.hstack([each.reshape(len(left), -1) for each in columns], dtype=np.float32)
    return Comparison(overlap.cosines, shorter_covered, longer_covered, bigram_cosine, evidence)


def _rarity_measure(space: Space) -> SharedMeasure:
    """The likelihood ratio, and how many terms, rare terms and rare names a pair shares."""
    terms = space.terms
    shares = space.counts / sum_rows(space.counts, terms.lengths).repeat(terms.lengths)
    background = space.rates / _TERMS_IN_A_STORY
    commonness = (space.frequencies / _FEW_STORIES) ** 2 + (space.rates / _UNFAMILIAR) ** 2
    once = 1 / space.frequencies
    rarity = np.column_stack(
        [np.ones_like(once), once, space.nameness * once, space.nameness / (1 + commonness)]
    )

    def measure(shared: Shared) -> Floats:
        columns = terms.columns.take(shared.left)
        ours, theirs = shares.take(shared.left), shares.take(shared.right)
        ratio = symmetric_llr(ours, theirs, background.take(columns), shared.lengths)
        return np.column_stack([ratio, np.log1p(sum_rows(rarity.take(columns, 0), shared.lengths))])

    return measure
