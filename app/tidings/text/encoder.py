"""Texts to vectors whose cosine says how alike they are in meaning."""

import threading
from array import array
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.sparse import csr_array
from tokenizers import Tokenizer

from tidings.arrays import offsets
from tidings.text.pieces import PieceCache

MOST_BYTES = 20_000_000  # some 500,000 pieces; then the cache starts anew
RECENT_WORDS = 1 << 14  # the name tagger asks for the same new words as the encoder
LONGEST_WORD = 200  # characters; a script without spaces makes a word of a whole sentence
_PUNCTUATION = "\"'`“”„‘’«»()[]<>{}.,;:!?…-–—_*"


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """A row of length 1 for each text, or of zeros for a text without words."""
        ...


class StaticEncoder:
    """The mean of wordllama's vectors for a text's word pieces.

    The files are read from its wheel: importing wordllama is slow, and its loader looks online.
    """

    def __init__(self) -> None:
        folder = distribution("wordllama").locate_file("wordllama")
        weights = load_file(f"{folder}/weights/l2_supercat_256.safetensors")
        self.table: NDArray[np.float32] = weights["embedding.weight"].astype(np.float32)
        tokenizer = Tokenizer.from_file(f"{folder}/tokenizers/l2_supercat_tokenizer_config.json")
        self._split = tokenizer.model.tokenize
        self._word_pieces = lru_cache(RECENT_WORDS)(self._spell)
        self._cache = PieceCache(self._without_punctuation, np.uint16)
        self._lock = threading.Lock()  # recordings are segmented in threads

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        with self._lock:
            if self._cache.nbytes > MOST_BYTES:
                self._cache = PieceCache(self._without_punctuation, np.uint16)
            rows, cuts = self._cache.look_up(texts)
        sums = _sums(self.table, rows, cuts)
        sums /= np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
        return sums

    def means(self, words: Sequence[str], table: NDArray[np.float32]) -> NDArray[np.float64]:
        """For each word, the mean of its word pieces' rows in a table like the encoder's."""
        spelled = list(map(self._without_punctuation, words))
        cuts = offsets(list(map(len, spelled))) // 2
        sums = _sums(table, np.frombuffer(b"".join(spelled), np.uint16), cuts)
        return sums / np.maximum(np.diff(cuts), 1)[:, None]

    def _without_punctuation(self, piece: str) -> bytes:
        word = piece.strip(_PUNCTUATION)[:LONGEST_WORD].rstrip(_PUNCTUATION)
        return self._word_pieces(word) if word else b""

    def _spell(self, word: str) -> bytes:
        """The rows of the table that spell the word, as uint16."""
        return array("H", [each.id for each in self._split(f"▁{word}")]).tobytes()


def _sums(
    table: NDArray[np.float32], rows: NDArray[np.uint16], cuts: NDArray[np.intp]
) -> NDArray[np.float32]:
    """Of each run of rows."""
    chosen = csr_array((np.ones(len(rows), np.float32), rows, cuts), (len(cuts) - 1, len(table)))
    sums: NDArray[np.float32] = chosen @ table
    return sums


@cache
def static_encoder() -> StaticEncoder:
    return StaticEncoder()
