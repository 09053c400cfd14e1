"""What is known about each distinct token of one language, worked out once.

Text is split on white space, and each piece is looked up: only a new piece meets a regular
expression or a stemmer. A token's number depends on what came before, so results never may.
"""

import re
from array import array
from enum import IntFlag
from functools import partial

import numpy as np

from tidings.query.words import find_words, is_unspaced, split_words, stem, term_hash
from tidings.text.columns import Column, RaggedColumn
from tidings.text.pieces import PieceCache
from tidings.text.sentences import ABBREVIATIONS
from tidings.text.wordlists import ADJECTIVE, NOUN, calendar_words, credit_cues, lexicon, stop_words

BREAK = "¶"  # the token between paragraphs; its number is 0
MOST_BYTES = 80_000_000  # of all languages, some 200,000 stories' worth; then they start anew
TOKEN_BYTES = 200  # besides its letters: a string, an entry in a dict and a row in each column
LONGEST_JOINED = 40  # characters, after which `&` or `'` no longer continues a token

_HONORIFICS = ("Mr", "Mrs", "Ms", "Dr", "Mme", "Herr", "Frau")
_POSSESSIVES = ("'s", "’s", "'S", "’S")
_MARKS = re.compile(r"['’][sS]|(.)\1*")
# Nearly all pieces are like this, and need no search for words.
_SIMPLE_PIECE = re.compile(
    r"""(["“(‘'$]?)(?:([A-Za-z]+|[0-9]+)(-))?([A-Za-z]+|[0-9]+(?:[.,][0-9]+)*)"""
    r"""(['’]s)?([,.:;?!)%]?)(["”’']?)"""
)
_ELISION = re.compile(r"(?i)[cdjlmnst]|\w*qu")  # French l'Ukraine, jusqu'à


class Trait(IntFlag):
    WORD = 1
    CAPITALISED = 2
    NUMBER = 4
    STOP_WORD = 8
    NOUN = 16  # or a word of unknown class
    ADJECTIVE = 32
    CALENDAR = 64
    UNSPACED = 128
    ENDS_SENTENCE = 256
    OPENS_QUOTE = 512
    HYPHEN = 1024
    DIVIDES = 2048  # a stop, bracket or dash
    OPENS_TICKER = 4096
    CODE = 8192  # letters and then a digit: `Sep87`, `G20`
    CREDIT_CUE = 16384  # may be part of a byline or credit
    HONORIFIC = 32768


class Vocabulary:
    def __init__(self, language: str) -> None:
        self.language = language
        self._undescribed = [BREAK]
        # No method: the cycle would keep a discarded vocabulary, as workers seldom collect cycles.
        self.pieces = PieceCache(partial(_codes, language, {BREAK: 0}, self._undescribed), np.int32)
        self._token_bytes = 0
        self.surface = Column(np.object_)
        self.indexed = RaggedColumn(np.uint8)  # its terms for the search index, each after a space
        self.term = Column(np.uint32)  # hash of language and stem; 0 for marks and stop words
        self.traits = Column(np.uint16)
        self.vectors: Column[np.int8] | None = None  # kept by the name tagger

    @property
    def nbytes(self) -> int:
        """Roughly how much memory it takes."""
        return self.pieces.nbytes + self.indexed.nbytes + self._token_bytes

    def describe_new_tokens(self) -> None:
        if new := self._undescribed:
            indexed, terms, traits = zip(*map(self._describe, new), strict=True)
            self.indexed.extend([f" {each}".encode() if each else b"" for each in indexed])
            self.surface.extend(new)
            self.term.extend(terms)
            self.traits.extend(traits)
            self._token_bytes += TOKEN_BYTES * len(new) + sum(map(len, new))
            new.clear()

    def _describe(self, token: str) -> tuple[str, int, int]:
        words = [] if token in _POSSESSIVES else split_words(token)
        if not words:
            return "", 0, _TRAITS_OF_MARKS.get(token[0], 0) if token not in _POSSESSIVES else 0
        indexed = " ".join([stem(word, self.language) for word in words])
        lower = token.lower().replace("’", "'").rstrip(".")
        traits = _CAPITALISED_WORD if token[0].isupper() or token[1:2].isupper() else _WORD
        if words[0] in calendar_words() and len(words) == 1:
            traits |= _CALENDAR
        if token in credit_cues():
            traits |= _CREDIT_CUE
        if token.rstrip(".") in _HONORIFICS:
            traits |= int(Trait.HONORIFIC)
        # "US" and "WHO" are no stop words, and "No" and "IT" seldom matter either way.
        if lower in stop_words(self.language) and not (len(token) > 1 and token.isupper()):
            return indexed, 0, traits | _STOP_WORD
        if token[0].isdigit():
            traits |= _NUMBER
        elif token[-1].isdigit():
            traits |= _CODE
        elif is_unspaced(token):
            traits |= _UNSPACED
        elif len(lower) > 2:
            traits |= _TRAITS_OF_CLASSES.get(lexicon(self.language).classes.get(lower, NOUN), 0)
        return indexed, term_hash(indexed, self.language), traits


# Plain integers, because arithmetic on flags is slow.
_WORD, _CALENDAR, _STOP_WORD = int(Trait.WORD), int(Trait.CALENDAR), int(Trait.STOP_WORD)
_NUMBER, _UNSPACED, _CREDIT_CUE = int(Trait.NUMBER), int(Trait.UNSPACED), int(Trait.CREDIT_CUE)
_CAPITALISED_WORD, _CODE = int(Trait.WORD | Trait.CAPITALISED), int(Trait.CODE)
_TRAITS_OF_CLASSES = {NOUN: int(Trait.NOUN), ADJECTIVE: int(Trait.ADJECTIVE)}
_TRAITS_OF_MARKS = {
    **dict.fromkeys(f".!?…。{BREAK}", int(Trait.ENDS_SENTENCE | Trait.DIVIDES)),
    **dict.fromkeys("()[]|—–_", int(Trait.DIVIDES)),
    ":": int(Trait.ENDS_SENTENCE),
    "<": int(Trait.OPENS_TICKER),
    "©": int(Trait.CREDIT_CUE),
    **dict.fromkeys("\"'`“„‘«¿¡", int(Trait.OPENS_QUOTE)),
    **dict.fromkeys("-‐‑", int(Trait.HYPHEN)),
}

_vocabularies: dict[str, Vocabulary] = {}


def vocabulary_of(language: str) -> Vocabulary:
    if sum(each.nbytes for each in _vocabularies.values()) > MOST_BYTES:
        _vocabularies.clear()
    if language not in _vocabularies:
        _vocabularies[language] = Vocabulary(language)
    return _vocabularies[language]


def _codes(language: str, numbers: dict[str, int], new: list[str], piece: str) -> bytes:
    """For each of its tokens: twice the token's number, plus 1 if no space precedes."""
    codes = array("i")
    is_word = piece.isascii() and piece.isalpha()
    for token in (piece,) if is_word else _split(piece, language):
        if (number := numbers.get(token)) is None:
            number = numbers[token] = len(numbers)
            new.append(token)
        codes.append(2 * number + bool(codes))
    return codes.tobytes()


def _split(piece: str, language: str) -> list[str]:
    """Words and marks. `O'Grady`, `AT&T`, `1,000`, `U.S.` and `Mr.` stay whole; hyphens part."""
    simple = _SIMPLE_PIECE.fullmatch(piece)
    if simple and not (simple[6] == "." and _keeps_its_dot(simple[4])):
        return list(filter(None, simple.groups()))
    tokens: list[str] = []
    done = 0
    for _, start, end in find_words(piece):
        gap, word = piece[done:start], piece[start:end]
        if tokens and _joins(tokens[-1], gap, word, language):
            tokens[-1] += gap + word
        else:
            _add_marks(tokens, gap)
            tokens.append(word)
        done = end
    _add_marks(tokens, piece[done:])
    return tokens


def _joins(before: str, gap: str, after: str, language: str) -> bool:
    if len(before) > LONGEST_JOINED or is_unspaced(before) or is_unspaced(after):
        return False
    if gap in ("'", "’"):
        return language == "en" or not _ELISION.fullmatch(before)
    return gap == "&" or (gap in (".", ",") and before[-1].isdigit() and after[0].isdigit())


def _add_marks(tokens: list[str], marks: str) -> None:
    if tokens and marks.startswith(".") and _keeps_its_dot(tokens[-1]):
        tokens[-1] += "."
        marks = marks[1:]
    tokens += [mark[0][:3] for mark in _MARKS.finditer(marks)]


def _keeps_its_dot(word: str) -> bool:
    is_initial = word[-1].isalpha() and (word[-2:-1] == "." or (len(word) == 1 and word.isupper()))
    return is_initial or (word[0].isupper() and word.lower() in ABBREVIATIONS)
