"""Any piece of text as the terms that profiles are made of."""

from collections.abc import Iterable
from functools import cache

from tidings.model.labels import Report
from tidings.query.words import fold, split_words, stem, term_hash
from tidings.text.wordlists import stop_words

MOST_PIECES = 200_000  # about 40 MB; then the memory starts anew

_NO_STOP_WORDS = ("US", "U.S", "WHO")


class Terms(dict[str, tuple[int, ...]]):
    """Maps text between spaces to its terms in one language. A stop word's term is negative."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._stop_words = frozenset(map(fold, stop_words(language)))

    def of(self, pieces: Iterable[str]) -> list[int]:
        terms: list[int] = []
        for piece in pieces:
            terms += self[piece]
        return terms

    def content(self, text: str) -> set[int]:
        return {term for term in self.of(text.split()) if term > 0}

    def __missing__(self, piece: str) -> tuple[int, ...]:
        if len(self) > MOST_PIECES:
            self.clear()
        terms = []
        for word in split_words(piece):
            term = term_hash(stem(word, self.language), self.language)
            is_stop_word = word in self._stop_words and not piece.startswith(_NO_STOP_WORDS)
            terms.append(-term if is_stop_word else term)
        found = self[piece] = tuple(terms)
        return found


def opening_terms(report: Report, count: int | None = None) -> memoryview:
    """The first `count` distinct terms of the title and text, or all of them."""
    return memoryview(report.analysis.profile.terms).cast("I")[:count]


@cache
def terms_in(language: str) -> Terms:
    return Terms(language)
