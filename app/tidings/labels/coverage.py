"""Choosing a summary's sentences from several reports (Novalist 5.1).

Each report votes for the words and word pairs of its sentences, by their salience. The summary is
the set of sentences that covers the most votes within the limit; what is covered counts once, so
repeating it gains nothing.
"""

from collections.abc import Sequence

import numpy as np

from tidings.arrays import Mask, places_within
from tidings.labels.arrays import Ints, Numbers, best_of_each, listed, owners
from tidings.labels.bags import TERM_BITS, Bags
from tidings.labels.prose import Sentence
from tidings.labels.salience import Contents, Prose, salience
from tidings.labels.terms import Texts, texts_of
from tidings.labels.titles import LONGEST_TITLE

WORD_WEIGHT = 0.4  # of a single word, against a pair
TITLE_VOTE = 0.4  # about half that of a salient sentence
LENGTH_COST = 0.7  # the exponent of length when the next sentence is chosen; 1 favours scraps
REPEATS = 0.65  # a sentence with this share of its words in one chosen sentence says it again
SHORTLIST = 24  # sentences
OPENINGS = 4  # first sentences tried

_FIRST_PAIR = 1 << (TERM_BITS - 1)  # pairs are numbered above all terms
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing


def covering_sentences(dossiers: Sequence[Prose], words: int) -> list[list[Sentence]]:
    """At most `words` words for each dossier, unless it has no sentence that short."""
    if not dossiers:
        return []
    contents = Contents(dossiers)
    concepts = Bags(_concepts_of(contents.texts), contents.dossiers)
    votes = concepts.best_by_column(salience(contents), contents.reports)
    votes = votes + TITLE_VOTE * _in_titles(concepts, dossiers)
    votes[concepts.terms < _FIRST_PAIR] *= WORD_WEIGHT
    shortlists = _Shortlists(contents, concepts, votes, words)
    return shortlists.in_reading_order(shortlists.cover())


def pairs_of(texts: Texts) -> Texts:
    """A number for each two adjacent terms, stop words included."""
    terms = texts.terms.view(np.uint64)
    hashes = ((terms[:-1] * _MIXER + terms[1:]) * _MIXER) >> np.uint64(65 - TERM_BITS)
    pairs = Texts(hashes.view(np.int64) + _FIRST_PAIR, texts.rows[1:])
    return pairs.where(texts.rows[1:] == texts.rows[:-1])


def _concepts_of(texts: Texts) -> Texts:
    words, pairs = texts.where(texts.terms > 0), pairs_of(texts)
    return Texts(np.append(words.terms, pairs.terms), np.append(words.rows, pairs.rows))


def _in_titles(concepts: Bags, dossiers: Sequence[Prose]) -> Numbers:
    """A title is its writer's own summary, and so has a vote too."""
    reports = [sentences[0].report for prose in dossiers for sentences in prose]
    texts = texts_of(
        [each.title[:LONGEST_TITLE] for each in reports],
        [each.analysis.language for each in reports],
    )
    titles = Bags(_concepts_of(texts), owners(dossiers))
    places, columns = concepts.find(titles.terms, titles.dossiers)
    return np.bincount(columns, np.bincount(titles.columns)[places], concepts.width)


class _Shortlists:
    """The worthiest sentences, in tables with a row for each dossier and the best on the left."""

    def __init__(self, contents: Contents, concepts: Bags, votes: Numbers, words: int) -> None:
        self._sentences, self._votes, self._words = contents.sentences, votes, words
        worth = concepts.by_row(votes) / contents.lengths**LENGTH_COST
        fits = contents.lengths <= words
        has_choice = np.bincount(contents.dossiers, fits)[contents.dossiers] > 0
        offers = np.flatnonzero(fits | ~has_choice)
        offers = best_of_each(offers, worth, contents.dossiers, SHORTLIST)
        offers = offers[fits[offers] | (places_within(contents.dossiers[offers]) == 0)]
        dossiers = contents.dossiers[offers]
        cells = dossiers, places_within(dossiers)
        self._offers = np.full((contents.dossier_count, SHORTLIST), -1)
        self._offers[cells] = offers
        self._is_filled = self._offers >= 0
        self._lengths = contents.lengths[self._offers]
        self._positions = contents.positions[self._offers]

        self._concepts = concepts.matrix(self._offers.ravel())
        said = contents.words.matrix(self._offers.ravel())
        overlaps = (said @ said.T).tocoo()
        shared = np.zeros((self._offers.size, SHORTLIST))
        shared[overlaps.row, overlaps.col % SHORTLIST] = overlaps.data
        counts = contents.word_counts[self._offers]
        fewest = np.minimum(counts[:, :, None], counts[:, None, :])
        self._repeats = shared.reshape(fewest.shape) >= REPEATS * fewest

    def cover(self) -> Mask:
        """Greedy budgeted coverage, attempted from several first sentences: the best choice."""
        shape = len(self._offers), OPENINGS, SHORTLIST
        lengths = self._lengths[:, None, :]
        uncovered = np.repeat(self._votes[:, None], OPENINGS, axis=1)
        chosen, covered = np.zeros(shape, bool), np.full(shape[:2], -1.0)
        allowed = self._openings()
        remaining = allowed.any(axis=2, keepdims=True) & self._is_filled[:, None, :]
        while allowed.any():
            gains = (self._concepts @ uncovered).reshape(-1, SHORTLIST, OPENINGS).swapaxes(1, 2)
            dossiers, attempts = going = np.nonzero(allowed.any(axis=2))
            best = np.where(allowed, gains / lengths**LENGTH_COST, -1)[going].argmax(axis=1)
            chosen[dossiers, attempts, best] = True
            covered[going] += gains[dossiers, attempts, best]
            taken = self._concepts[dossiers * SHORTLIST + best]
            uncovered[taken.indices, np.repeat(attempts, np.diff(taken.indptr))] = 0
            remaining[going] &= ~self._repeats[dossiers, best]  # it also repeats itself
            remaining &= lengths <= self._words - (chosen * lengths).sum(axis=2, keepdims=True)
            allowed = remaining
        choice: Mask = chosen[np.arange(len(chosen)), covered.argmax(axis=1)]
        return choice

    def _openings(self) -> Mask:
        """The sentence that each attempt begins with. If all fit, one attempt is enough."""
        # Only a story's own opening introduces the event to a reader who knows nothing yet.
        opens = self._is_filled & (self._positions == 0)
        opens |= self._is_filled & ~opens.any(axis=1, keepdims=True)
        all_fit = (self._lengths * self._is_filled).sum(axis=1, keepdims=True) <= self._words
        attempts = opens.cumsum(axis=1) - 1
        opens &= ~all_fit | (attempts == 0)
        firsts: Mask = opens[:, None, :] & (attempts[:, None, :] == np.arange(OPENINGS)[:, None])
        return firsts

    def in_reading_order(self, chosen: Mask) -> list[list[Sentence]]:
        """An opening first; then by the day it was first said, and by its depth in its story."""
        days: Ints = np.array([each.report.day for each in self._sentences])[self._offers]
        dossiers, _ = cells = np.nonzero(chosen)
        says_it = self._repeats[cells] & self._is_filled[dossiers]
        first_said = np.where(says_it, days[dossiers], days.max()).min(axis=1)
        order = np.lexsort((self._positions[cells], first_said, dossiers))
        summaries = []
        for rows in listed(self._offers[cells][order], dossiers, len(chosen)):
            sentences = [self._sentences[row] for row in rows]
            opening = min(sentences, key=lambda sentence: sentence.position > 0)
            summaries.append([opening, *(each for each in sentences if each is not opening)])
        return summaries
