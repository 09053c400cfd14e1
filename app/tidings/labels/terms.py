"""Any text as the terms that profiles are made of. A stop word's term is negative."""

from array import array
from collections.abc import Callable, Sequence
from functools import cache, partial
from threading import Lock
from typing import NamedTuple

import numpy as np

from tidings.arrays import Mask
from tidings.labels.arrays import Ints, Reals
from tidings.labels.prose import Sentence
from tidings.model.labels import Report
from tidings.query.words import fold, split_words, stem, term_hash
from tidings.text.pieces import PieceCache
from tidings.text.wordlists import stop_words

MOST_BYTES = 16_000_000  # of one table; then its memory starts anew

_NO_STOP_WORDS = ("US", "U.S", "WHO")
_MARKS = "\"'“”‘’(),.;:?!"  # without them most pieces are plain words, which split quickly


class Texts(NamedTuple):
    """The terms of many texts, end to end."""

    terms: Ints
    rows: Ints  # the text that each term stands in

    def where(self, kept: Mask) -> "Texts":
        places = np.flatnonzero(kept)
        return Texts(self.terms[places], self.rows[places])


class TermTable:
    """Finds the terms of many texts at once, each with some facts about the piece it stands in.

    A piece is text between white space. `facts` gives `count` numbers for a piece and its language.
    """

    def __init__(self, facts: Callable[[str, str], Sequence[float]], count: int) -> None:
        self._facts, self._width = facts, 1 + count
        self._caches: dict[str, PieceCache[np.float64]] = {}
        self._lock = Lock()  # the server's threads share a table

    def look_up(self, texts: Sequence[str], languages: Sequence[str]) -> tuple[Texts, Reals]:
        """The terms, and a row of facts for each. Every text has its language."""
        records, rows = [np.empty((0, self._width))], [np.empty(0, np.int64)]
        for language in dict.fromkeys(languages):
            places = [place for place, its in enumerate(languages) if its == language]
            with self._lock:
                values, cuts = self._cache(language).look_up([texts[place] for place in places])
            records.append(values.reshape(-1, self._width))
            rows.append(np.repeat(places, np.diff(cuts) // self._width))
        every_row = np.concatenate(rows)
        order = np.argsort(every_row, kind="stable")
        table = np.concatenate(records).take(order, axis=0)
        return Texts(table[:, 0].astype(np.int64), every_row[order]), table[:, 1:]

    def _cache(self, language: str) -> PieceCache[np.float64]:
        if sum(each.nbytes for each in self._caches.values()) > MOST_BYTES:
            self._caches.clear()
        if language not in self._caches:
            self._caches[language] = PieceCache(partial(self._records, language), np.float64)
        return self._caches[language]

    def _records(self, language: str, piece: str) -> bytes:
        records, facts = array("d"), self._facts(piece, language)
        for term in _terms_of_piece(piece, language):
            records.extend((term, *facts))
        return records.tobytes()


_PLAIN = TermTable(lambda piece, language: (), 0)


def texts_of(texts: Sequence[str], languages: Sequence[str]) -> Texts:
    return _PLAIN.look_up(texts, languages)[0]


def sentence_terms(sentences: Sequence[Sentence]) -> Texts:
    languages = [each.report.analysis.language for each in sentences]
    return texts_of([each.text for each in sentences], languages)


def terms_of(text: str, language: str) -> list[int]:
    """Worked out anew at each call; `texts_of` is for many."""
    return [term for piece in text.split() for term in _terms_of_piece(piece, language)]


def _terms_of_piece(piece: str, language: str) -> list[int]:
    terms = []
    for word in split_words(piece.strip(_MARKS)):
        term = term_hash(stem(word, language), language)
        is_stop_word = word in _stop_words(language) and not piece.startswith(_NO_STOP_WORDS)
        terms.append(-term if is_stop_word else term)
    return terms


@cache
def _stop_words(language: str) -> frozenset[str]:
    return frozenset(map(fold, stop_words(language)))


def opening_terms(report: Report, count: int | None = None) -> memoryview:
    """The first `count` distinct terms of the title and text, or all of them."""
    return memoryview(report.analysis.profile.terms).cast("I")[:count]
