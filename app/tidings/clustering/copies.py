"""Agency copy and light rewrites."""

import numpy as np

from tidings.clustering.arrays import Flags, Ints
from tidings.clustering.pairs import Comparison
from tidings.clustering.space import Space, Weighting

_SAME_WORDS = 0.9  # of the shorter story, by weight
_SAME_FACTS = 0.85  # a template repeats the words, but with other numbers and names
_SAME_PHRASING = 0.5  # independent reports of one event share words, but seldom their order
_TRIMMED_TO = 0.6  # editors cut agency copy from the end
_FEWEST_TERMS = 4  # fewer agree by chance


def are_copies(comparison: Comparison, space: Space, left: Ints, right: Ints) -> Flags:
    lengths, norms = space.terms.lengths, space.terms.norms
    shorter = np.where(lengths[left] > lengths[right], right, left)
    facts = [Weighting.NUMBERS, Weighting.LEAD_NAMES]
    facts_agree = (comparison.shorter_covered[:, facts] >= _SAME_FACTS) | (
        norms[:, facts][shorter] == 0
    )
    copied: Flags = (
        (comparison.shorter_covered[:, Weighting.ALL] >= _SAME_WORDS)
        & (comparison.longer_covered[:, Weighting.ALL] >= _TRIMMED_TO)
        & (comparison.bigram_cosine >= _SAME_PHRASING)
        & (lengths[shorter] >= _FEWEST_TERMS)
        & facts_agree.all(axis=1)
    )
    return copied
