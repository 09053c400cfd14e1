"""Texts to vectors whose cosine says how alike they are in meaning."""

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

CACHED_WORDS = 1 << 18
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
        self.pieces = lru_cache(CACHED_WORDS)(self._pieces)

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        rows = [b"".join(map(self.pieces, text.split())) for text in texts]
        sums: NDArray[np.float32] = piece_matrix(rows, len(self.table)) @ self.table
        sums /= np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
        return sums

    def _pieces(self, word: str) -> bytes:
        """The rows of the table that spell the word, as uint16."""
        bare = word.strip(_PUNCTUATION)[:LONGEST_WORD]
        if bare != word:
            return self.pieces(bare)
        return (
            array("H", [piece.id for piece in self._split(f"▁{word}")]).tobytes() if word else b""
        )


def piece_matrix(rows: Sequence[bytes], pieces: int) -> csr_array:
    """A row of ones for each run of uint16 piece numbers."""
    columns = np.frombuffer(b"".join(rows), np.uint16).astype(np.int32)
    ends = np.cumsum([0, *map(len, rows)], dtype=np.int32) // 2
    return csr_array((np.ones(len(columns), np.float32), columns, ends), (len(rows), pieces))


@cache
def static_encoder() -> StaticEncoder:
    return StaticEncoder()
