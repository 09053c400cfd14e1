"""Splitting, folding and stemming, shared by the index and the queries against it.

A term consists of letters, digits and their marks only, and never spans white space. `O'Grady`,
`F-16` and `AT&T` are two terms each, found as a phrase; `U.S.` is the one term `us`.
"""

import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import regex
from Stemmer import Stemmer  # type: ignore[import-not-found, unused-ignore]

STEMMED_LANGUAGES = ("en", "nl", "de", "fr", "es")
LONGEST_TERM = 64  # longer runs are encoded data, and PostgreSQL refuses very long lexemes
REMEMBERED_NAMES = 1 << 16  # about 12 MB, and a month of a busy stream's names

# Korean has spaces, but glues its particles to the word.
_UNSPACED = (
    r"[[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰﾞﾟ]"
    r"&&[\p{L}\p{N}]]"
)
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}]"
_INVISIBLE = "\u00ad\u200c\u200d\u2060"  # soft hyphen and joiners
_WORD = regex.compile(
    rf"(?P<unspaced>(?:{_UNSPACED}\p{{M}}*)+)"
    rf"|(?P<word>{_LETTER}(?<=\p{{L}})(?:\.{_LETTER}(?<=\p{{L}})(?![\p{{L}}\p{{N}}\p{{M}}]))+"
    rf"|{_LETTER}[{_LETTER}\p{{M}}{_INVISIBLE}]*)"
    r"(?:\.?['’][sS](?![\p{L}\p{N}\p{M}]))?",
    regex.VERSION1,
)
_CHARACTER = regex.compile(r".[\p{M}ﾞﾟ]*")
_NO_PART_OF_A_TERM = regex.compile(r"[^\p{L}\p{N}\p{M}]")
_OPTIONAL_MARKS = regex.compile(r"[\p{Mn}&&[\u0300-\u06ff\ufe00-\ufe0f]]", regex.VERSION1)
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ʼ": "'"}
)
_LEGAL_FORMS = frozenset(
    ("ag", "bv", "co", "corp", "gmbh", "inc", "llc", "ltd", "nv", "plc", "pty", "sa", "spa")
)
# Only spellings that mean one thing in any news story; an admin's aliases add to these.
_SAME_NAMES = {
    **dict.fromkeys(("us", "usa", "united states of america"), "united states"),
    **dict.fromkeys(("uk", "britain", "great britain"), "united kingdom"),
    "un": "united nations",
    "eu": "european union",
    "uae": "united arab emirates",
    "ussr": "soviet union",
    "dprk": "north korea",
    "nyc": "new york city",
    "imf": "international monetary fund",
    "ecb": "european central bank",
    "federal bureau of investigation": "fbi",
    "central intelligence agency": "cia",
    "north atlantic treaty organization": "nato",
}


class Word(NamedTuple):
    folded: str
    start: int
    end: int


class _Stemmers(threading.local):
    """A stemmer keeps state while it works, so each thread has its own."""

    def __init__(self) -> None:
        self.by_language = {language: Stemmer(language, 0) for language in STEMMED_LANGUAGES}


_stemmers = _Stemmers()


def fold(text: str) -> str:
    """The text in lower case and without accents."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    plain = _OPTIONAL_MARKS.sub("", decomposed).translate(_PLAIN_LETTERS)
    return unicodedata.normalize("NFC", plain)


def find_words(text: str, since: int = 0) -> Iterator[Word]:
    """The folded words with their places. Scripts without spaces give overlapping pairs."""
    for match in _WORD.finditer(text, since):
        if match["word"]:
            spans = [match.span("word")]
        else:
            spans = [each.span() for each in _CHARACTER.finditer(text, *match.span())]
            spans = [(a[0], b[1]) for a, b in zip(spans, spans[1:] or spans, strict=False)]
        for start, end in spans:
            folded = fold(text[start:end])
            if not folded.isalnum():
                folded = _NO_PART_OF_A_TERM.sub("", folded)
            if folded:
                yield Word(folded[:LONGEST_TERM], start, end)


def split_words(text: str) -> list[str]:
    """The folded words of the text, in order."""
    words = []
    for piece in text.split():
        if piece.isascii() and piece.isalnum():
            words.append(piece.lower()[:LONGEST_TERM])
        else:
            words += [word.folded for word in find_words(piece)]
    return words


def stem(folded: str, language: str) -> str:
    stemmer = _stemmers.by_language.get(language)
    return (stemmer and stemmer.stemWord(folded)) or folded


def index_terms(text: str, language: str) -> list[str]:
    """What the index holds for the text, in order, stop words included."""
    return [stem(word, language) for word in split_words(text)]


def term_hash(terms: str, language: str) -> int:
    """The number, never 0, that stands for a word's index terms in a story's profile."""
    return crc32(f"{language} {terms}".encode()) or 1


def is_unspaced(word: str) -> bool:
    """Whether the word is in a script that is indexed as pairs of characters."""
    match = None if word.isascii() else _WORD.match(word)
    return bool(match and match["unspaced"])


@lru_cache(REMEMBERED_NAMES)
def name_key(text: str) -> str:
    """A name's identity: the same for `U.S.` and `United States`, or `Texaco` and `TEXACO Inc`."""
    words = split_words(text)
    while len(words) > 1 and words[-1] in _LEGAL_FORMS:
        words.pop()
    key = " ".join(words)
    return _SAME_NAMES.get(key, key)
