"""Any piece of text as the terms that profiles are made of."""

from array import array
from collections.abc import Sequence
from functools import cache

from tidings.labels.memory import remembered
from tidings.model.labels import Report
from tidings.query.words import fold, split_words, stem, term_hash
from tidings.text.wordlists import stop_words

MOST_PIECES = 170_000  # about 25 MB

_NO_STOP_WORDS = ("US", "U.S", "WHO")


class Terms:
    """Turns text into its terms in one language. A stop word's term is negative."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._stop_words = frozenset(map(fold, stop_words(language)))
        self._of_piece = remembered(self._pack, MOST_PIECES)

    def packed(self, text: str) -> bytes:
        """As int64, so that many texts join into one array."""
        return b"".join(map(self._of_piece, text.split()))

    def of(self, text: str) -> Sequence[int]:
        return array("q", self.packed(text))

    def _pack(self, piece: str) -> bytes:
        terms = array("q")
        for word in split_words(piece):
            term = term_hash(stem(word, self.language), self.language)
            is_stop_word = word in self._stop_words and not piece.startswith(_NO_STOP_WORDS)
            terms.append(-term if is_stop_word else term)
        return terms.tobytes()


def opening_terms(report: Report, count: int | None = None) -> memoryview:
    """The first `count` distinct terms of the title and text, or all of them."""
    return memoryview(report.analysis.profile.terms).cast("I")[:count]


@cache
def terms_in(language: str) -> Terms:
    return Terms(language)
