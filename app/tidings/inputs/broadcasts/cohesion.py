"""How likely the words alone make it that a sentence opens a new story.

After Hearst's TextTiling: the text before each sentence is compared with the text from it on, at
several widths, by shared terms and by embedding. A small network, fitted on articles put end to
end, weighs the comparisons at each sentence and its neighbours.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tidings.arrays import offsets, spans
from tidings.query.words import split_words
from tidings.text.encoder import static_encoder

NETWORK = Path(__file__).with_name("data") / "cohesion.npz"
WIDTHS = (1, 20, 50, 130, 350)  # in words: from a sentence to two minutes of speech
# The width before and the width after, as places in WIDTHS.
COMPARED = ((0, 0), (1, 1), (2, 2), (3, 3), (4, 4), (0, 2), (2, 0), (3, 0), (3, 1), (1, 3), (4, 2))
NEIGHBOURS = 2  # sentences on each side whose comparisons count too
STEM_LETTERS = 5  # a stemmer for every language, which also forgives garbled endings
PARTS = 20  # of a show, which stand in for documents in weighing its terms
SHORTEST_TERM = 4  # most shorter words are function words

Floats = NDArray[np.float64]
Rows = TypeVar("Rows", Floats, sparse.csr_array)


def shift_odds(sentences: Sequence[str]) -> Floats:
    """The log odds for each sentence."""
    network = _network()
    hidden = np.maximum(0, comparisons(sentences) @ network["first"] + network["first_bias"])
    return np.asarray(hidden @ network["second"] + network["second_bias"]).ravel()


def comparisons(sentences: Sequence[str]) -> Floats:
    """A row for each sentence."""
    words = [split_words(sentence) for sentence in sentences]
    lengths = np.array([max(1, len(each)) for each in words])
    spaces = (_term_weights(words), sentence_vectors(sentences))
    windows = [_windows(lengths, width) for width in WIDTHS]
    columns = [np.log(lengths) / 3]
    for space in spaces:
        before = [unit(left @ space) for left, _ in windows]
        after = [unit(right @ space) for _, right in windows]
        for left, right in COMPARED:
            columns.append(np.asarray((before[left] * after[right]).sum(axis=1)))
    table = np.column_stack(columns)
    table = np.sign(table) * np.sqrt(np.abs(table))  # one shared term matters more than the tenth
    padded = np.pad(table, ((NEIGHBOURS, NEIGHBOURS), (0, 0)))
    around = [padded[shift : shift + len(table)] for shift in range(2 * NEIGHBOURS + 1)]
    return np.column_stack([*around, np.full(len(table), np.log(min(len(table), 150)) / 5)])


def sentence_vectors(sentences: Sequence[str]) -> Floats:
    """Longer for longer sentences, and without what the whole show shares: its language, say."""
    vectors = static_encoder().encode([each.lower() for each in sentences])  # case is often lost
    vectors = vectors * np.sqrt([[len(each.split())] for each in sentences])
    return np.asarray(vectors - vectors.mean(axis=0))


def _term_weights(words: Sequence[Sequence[str]]) -> sparse.csr_array:
    """Sentences by terms, a term weighing less the more of the show it is spread over."""
    numbers: dict[str, int] = {}
    cells = {
        (row, numbers.setdefault(word[:STEM_LETTERS], len(numbers)))
        for row, each in enumerate(words)
        for word in each
        if len(word) >= SHORTEST_TERM or not word.isascii()
    }
    rows, terms = np.array(sorted(cells), dtype=int).reshape(-1, 2).T
    spread = np.bincount(np.unique(terms * PARTS + rows * PARTS // len(words)) // PARTS)
    weights = np.log((PARTS + 1) / spread[terms])
    return sparse.csr_array((weights, (rows, terms)), shape=(len(words), max(1, len(numbers))))


def _windows(lengths: NDArray[np.int_], width: int) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Matrices that sum the sentences before each one, and from it on, to `width` words."""
    edges = offsets(lengths)
    here = np.arange(len(lengths))
    first = np.maximum(0, np.searchsorted(edges, edges[:-1] - width, "right") - 1)
    last = np.minimum(len(lengths), np.searchsorted(edges, edges[:-1] + width))
    return _summing(first, here), _summing(here, last)


def _summing(starts: NDArray[np.int_], ends: NDArray[np.int_]) -> sparse.csr_array:
    members, pointers = spans(starts, ends - starts), offsets(ends - starts)
    return sparse.csr_array((np.ones(len(members)), members, pointers), (len(starts),) * 2)


def unit(rows: Rows) -> Rows:
    scale = 1 / np.maximum(1e-6, np.sqrt((rows * rows).sum(axis=1)))
    return cast(Rows, sparse.diags_array(scale) @ rows)


@cache
def _network() -> dict[str, Floats]:
    with np.load(NETWORK) as arrays:
        return dict(arrays)
