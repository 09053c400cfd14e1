"""The profiles of one language as arrays, weighted by the statistics of their own window."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from tidings.arrays import numbered, spans
from tidings.clustering.arrays import Floats, Ints, unit_rows
from tidings.clustering.background import Background
from tidings.clustering.bags import Bags
from tidings.clustering.boilerplate import habitual
from tidings.model.analysis import Analysis
from tidings.model.profile import CAPITALISED, IN_TITLE, NUMERIC, Profile

_MAX_TERMS = 320  # news says what it is about early; this bounds the cost of a long story
DIMENSIONS = 128  # of the embedding, whose first dimensions say the most
_LEAD_TERMS = 20  # about a title and a first sentence
_BACKGROUND_STORIES = 50  # what the background weighs against the window's own stories
_REPETITION = 0.6  # the exponent of a term's count
_TYPICAL_IDF = 8  # keeps the rare weighting on the scale of the others
_OPENING = 0.85  # the earliness of the ninth term
_FORMULAIC = 0.05  # what a word of boilerplate or of a template counts for
_RAREST = 2e-5  # the rate given to a term that the background does not know
_GENERAL = 0.3  # the background's part in a term's rarity, however large the window


class Weighting(IntEnum):
    ALL = 0
    LEAD = 1
    NAMES = 2
    LEAD_NAMES = 3
    PLAIN = 4
    NUMBERS = 5
    RARE = 6
    TITLE = 7


class Entries:
    """The terms of many stories, laid end to end."""

    def __init__(self, analyses: Sequence[Analysis]) -> None:
        profiles = [analysis.profile for analysis in analyses]
        self.lengths = np.array([len(each.counts) for each in profiles]).clip(max=_MAX_TERMS)
        self.terms = np.frombuffer(b"".join(p.terms[: 4 * _MAX_TERMS] for p in profiles), np.uint32)
        self.marks = np.frombuffer(b"".join(p.marks[:_MAX_TERMS] for p in profiles), np.uint8)
        counts = np.frombuffer(b"".join(p.counts[:_MAX_TERMS] for p in profiles), np.uint8)
        self.counts = counts.astype(np.float32)
        positions = spans(np.zeros_like(self.lengths), self.lengths).astype(np.float32)
        self.earliness = 1 / (1 + (positions / _LEAD_TERMS) ** 2)
        self.tabular = np.array([each.is_table for each in analyses]).repeat(self.lengths)
        self.prominence = 0.5 + 1.5 * self.earliness  # the first words weigh four times the last
        vectors = np.frombuffer(b"".join(each.vector for each in profiles), np.int8)
        self.vectors = vectors.reshape(len(profiles), -1)[:, :DIMENSIONS].astype(np.float32)


class Space:
    def __init__(
        self, analyses: Sequence[Analysis], sources: Ints, background: Background | None
    ) -> None:
        self.size = len(analyses)
        entries = Entries(analyses)
        lengths, self.marks, self.counts = entries.lengths, entries.marks, entries.counts
        vocabulary, columns = numbered(entries.terms)
        self.frequencies = np.bincount(columns).astype(np.float32)
        self.rates, self.nameness = self._term_statistics(vocabulary, columns, background)
        # What opens a story is its subject, however often its outlet returns to that.
        in_body = (entries.earliness < _OPENING) & (self.marks & IN_TITLE == 0)
        # Apart from its names and figures, a table has the words of every table like it.
        template = entries.tabular & (self.marks & (CAPITALISED | NUMERIC) == 0)
        formulaic = template | (in_body & habitual(sources, lengths, columns))
        self.counts = np.where(formulaic, _FORMULAIC, self.counts)
        self.terms = Bags(lengths, columns, self._weights(entries, columns), len(vocabulary))
        self.bigrams = _bigram_bags([analysis.profile for analysis in analyses])
        self.vectors = centred_vectors(entries.vectors, background)

    def _term_statistics(
        self, vocabulary: Ints, columns: Ints, background: Background | None
    ) -> tuple[Floats, Floats]:
        """By term: the share of stories expected to have it, and how much it is like a name."""
        capitals = np.bincount(columns, self.marks & CAPITALISED > 0).astype(np.float32)
        if background is None:
            return term_rates(self.frequencies, self.size, None), capitals / self.frequencies
        usual, usually_capitalised = background.look_up(vocabulary)
        trust = np.float32(_BACKGROUND_STORIES) * (usual > 0)
        nameness = (capitals + trust * usually_capitalised) / (self.frequencies + trust)
        return term_rates(self.frequencies, self.size, usual), nameness

    def _weights(self, entries: Entries, columns: Ints) -> Floats:
        idf = -np.log(self.rates).take(columns)
        numeric = self.marks & NUMERIC > 0
        name = self.nameness.take(columns) * (self.marks & CAPITALISED > 0)
        tf_idf = self.counts**_REPETITION * idf
        weights = np.empty((len(Weighting), len(columns)), np.float32)
        weights[Weighting.ALL] = tf_idf * entries.prominence
        weights[Weighting.LEAD] = tf_idf * entries.earliness
        weights[Weighting.NAMES] = tf_idf * name
        weights[Weighting.LEAD_NAMES] = weights[Weighting.LEAD] * name
        weights[Weighting.PLAIN] = weights[Weighting.ALL] * (1 - name) * ~numeric
        weights[Weighting.NUMBERS] = weights[Weighting.ALL] * numeric
        weights[Weighting.RARE] = weights[Weighting.ALL] * (idf / _TYPICAL_IDF) ** 2
        weights[Weighting.TITLE] = tf_idf * (self.marks & IN_TITLE > 0)
        return np.ascontiguousarray(weights.T)


def term_rates(frequencies: Ints | Floats, stories: int, usual: Floats | None) -> Floats:
    """The share of stories expected to have each term, from the window and the background."""
    prior = 0 if usual is None else _BACKGROUND_STORIES * usual
    rates: Floats = ((frequencies + prior) / (stories + _BACKGROUND_STORIES)).astype(np.float32)
    if usual is None:
        return rates
    # A big event makes its own words common in the window, but not in general.
    return rates ** (1 - _GENERAL) * np.maximum(usual, _RAREST) ** _GENERAL


def _bigram_bags(profiles: Sequence[Profile]) -> Bags:
    lengths = np.array([len(each.bigrams) // 4 for each in profiles])
    bigrams = np.frombuffer(b"".join(each.bigrams for each in profiles), np.uint32)
    columns = numbered(bigrams)[1]
    frequencies = np.bincount(columns)
    idf = np.log((len(profiles) + _BACKGROUND_STORIES) / frequencies).astype(np.float32)
    return Bags(lengths, columns, idf[columns, None], len(frequencies))


def centred_vectors(vectors: Floats, background: Background | None) -> Floats:
    """Embeddings less what all stories have in common, which includes their language."""
    vectors = unit_rows(vectors)
    total = vectors.sum(axis=0)
    if background is None:
        # Less their own mean, the only two stories of a window would be opposites.
        return unit_rows(vectors - total / (len(vectors) + 2))
    total += _BACKGROUND_STORIES * background.mean_vector
    return unit_rows(vectors - total / (len(vectors) + _BACKGROUND_STORIES))
