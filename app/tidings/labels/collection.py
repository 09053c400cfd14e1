"""The background against which a dossier's words stand out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tidings.labels.arrays import Ints, Reals
from tidings.labels.usage import english_usage
from tidings.model.analysis import Analysis
from tidings.query.words import is_unspaced

BUCKETS = 1 << 18  # a window has about 60,000 terms, so few share a bucket with a common one
PRIOR_STORIES = 500  # what is known beforehand weighs as much as this many stories
RARE = 5e-5  # the share of all stories assumed for an English word that is not in the table


@dataclass(frozen=True)
class Collection:
    stories: dict[str, int]  # by language
    frequencies: NDArray[np.uint16]  # how many stories have a term, by the low bits of its hash

    @classmethod
    def of(cls, analyses: Iterable[Analysis]) -> Self:
        analyses = list(analyses)
        terms = np.frombuffer(b"".join([each.profile.terms for each in analyses]), np.uint32)
        counts = np.bincount(terms % BUCKETS, minlength=BUCKETS)
        # Beyond 16 bits, all counts shrink together and their shares stay the same.
        step = int(counts.max()) // 2**16 + 1
        stories = Counter([each.language for each in analyses])
        return cls(
            {language: count // step for language, count in stories.items()},
            (counts // step).astype(np.uint16),
        )

    def shares(self, terms: Ints, priors: Reals, stories: Ints) -> Reals:
        """The smoothed share that has each term, of so many stories in its language."""
        counts = self.frequencies[terms % BUCKETS] + PRIOR_STORIES * priors
        return counts / (stories + PRIOR_STORIES)


def prior_share(word: str, language: str) -> float:
    """The share of all news that has this lower-case word."""
    if language == "en":
        return english_usage().shares.get(word, RARE)
    letters = len(word) * (3 if is_unspaced(word) else 1)
    return 4 * max(0.35**letters, RARE)  # Zipf: the shorter a word, the commoner
