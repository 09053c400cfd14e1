"""A small neural tagger that reads a window of tokens; see training/fit_names.py.

Each distinct token gets one short vector, from its spelling and from wordllama's vectors for its
pieces. One hidden layer then reads the vectors around each token that is near a capital.

All weights and activations are small whole numbers held in floats. Their sums are exact, so a
story's tags do not depend on how the matrix library divides a batch.
"""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidings.model.analysis import NameType
from tidings.text.casing import LONGEST_ACRONYM
from tidings.text.columns import Column
from tidings.text.encoder import static_encoder
from tidings.text.tokens import MARGIN, Tokens
from tidings.text.vocabulary import Trait
from tidings.text.wordlists import DATA, lexicon

TYPES: tuple[NameType, ...] = ("person", "org", "place")
TAGS = 1 + 2 * len(TYPES)  # outside; then, for each type, the first token of a name and a later one
WINDOW = np.arange(-MARGIN, MARGIN + 1)
TAUGHT_LANGUAGES = ("en", "nl")  # in others, only the shape of an uncapitalised word is read
MODEL = DATA / "tagger.npz"
ROWS_AT_ONCE = 512  # keeps the windows in the processor's cache

_SHAPES = ((re.compile(r"[^\W\d_]+"), "x"), (re.compile(r"\d+"), "9"))


class Weights(NamedTuple):
    features: dict[str, int]  # row of `by_feature`; row 0 is all zeros
    by_feature: NDArray[np.int8]
    by_piece: NDArray[np.float32]
    hidden: NDArray[np.float32]
    hidden_bias: NDArray[np.float32]
    output: NDArray[np.float32]
    output_bias: NDArray[np.float32]
    hidden_scale: float
    output_scale: float


def token_features(token: str, language: str) -> tuple[str, str, str, str]:
    """The token itself, its ending, its shape, and what the lexicon says of it."""
    if token.isalpha():
        shape = "X" if token.isupper() else "x" if token.islower() else "Xx"
    else:
        shape = "X" * token[0].isupper() + token[:8]
        for pattern, symbol in _SHAPES:
            shape = pattern.sub(symbol, shape)
    shape = f"shape {shape} {min(len(token), 5)}"
    if not is_read(token, language):
        return "", "", shape, ""
    words = lexicon(language if language in TAUGHT_LANGUAGES else "en")
    lower = token.lower()
    usual = words.usual.get(lower)
    use = (
        "unknown" if usual is None else words.classes.get(lower, "n") if usual == lower else "name"
    )
    return token, f"ending {token[-3:]}", shape, f"use {use} {token[0].isupper()}"


def is_read(token: str, language: str) -> bool:
    return language in TAUGHT_LANGUAGES or not token.islower() or len(token) <= 3


def encoded_form(token: str, language: str) -> str:
    """The word whose word pieces stand for the token; empty if none do."""
    if not is_read(token, language):
        return ""
    return token.capitalize() if len(token) > 5 and token.isupper() else token


def candidates(tokens: Tokens) -> NDArray[np.intp]:
    """The tokens that could be part of a name: `al-Assad`, `Bank of the West`, `Kim Jong-un`."""
    capital = tokens.having(Trait.CAPITALISED)
    before, after = np.roll(capital, 1), np.roll(capital, -1)
    two_before, two_after = np.roll(capital, 2), np.roll(capital, -2)
    hyphen = tokens.having(Trait.HYPHEN) & tokens.glued
    inside = (before & (after | two_after)) | (two_before & after)
    attached = (hyphen & (before | after)) | (np.roll(hyphen, 1) & two_before)
    attached |= np.roll(hyphen, -1) & two_after
    numbered = before & tokens.having(Trait.NUMBER)
    return np.flatnonzero((capital | inside | attached | numbered) & (tokens.number != 0))


def clues(tokens: Tokens, places: NDArray[np.intp]) -> NDArray[np.bool_]:
    """What the window does not show: spacing, and how the story writes the word elsewhere."""
    capital = tokens.having(Trait.CAPITALISED)
    firsts, word = tokens.distinct_terms

    def uses(where: NDArray[np.bool_]) -> NDArray[np.number]:
        return np.bincount(word, where & (tokens.term != 0), len(firsts) + 1)[word[places]]

    by_choice = capital & ~tokens.opens_sentence
    return np.column_stack(
        [
            *(tokens.glued[places + offset] for offset in (-1, 0, 1, 2)),
            tokens.opens_sentence[places],
            uses(~capital) > 0,
            uses(by_choice) > by_choice[places],
            np.full(len(places), tokens.language != "en"),
        ]
    )


def tag(tokens: Tokens, places: NDArray[np.intp]) -> NDArray[np.float32]:
    """For each of the places, the probability of each tag."""
    model, vectors, all_clues = _weights(), _vectors(tokens), clues(tokens, places)
    windows = tokens.number[places[:, None] + WINDOW]
    scores = np.empty((len(places), TAGS), np.float32, "F")  # short rows are slow to reduce
    for start in range(0, len(places), ROWS_AT_ONCE):
        rows = slice(start, start + ROWS_AT_ONCE)
        read = vectors[windows[rows]]
        inputs = np.hstack([read.reshape(len(read), -1), all_clues[rows]], dtype=np.float32)
        hidden = inputs @ model.hidden
        hidden += model.hidden_bias
        hidden *= model.hidden_scale
        scores[rows] = np.rint(np.maximum(hidden, 0, out=hidden), out=hidden) @ model.output
    scores = (scores + model.output_bias) * model.output_scale
    odds: NDArray[np.float32] = np.exp(scores - scores.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def _vectors(tokens: Tokens) -> Column[np.int8]:
    vocabulary = tokens.vocabulary
    if vocabulary.vectors is None:
        vocabulary.vectors = Column(np.int8, _weights().by_feature.shape[1])
    missing = np.arange(vocabulary.vectors.size, vocabulary.surface.size)
    for start in range(0, len(missing), ROWS_AT_ONCE):
        new = vocabulary.surface[missing[start : start + ROWS_AT_ONCE]].tolist()
        vocabulary.vectors.extend(_token_vectors(new, tokens.language))
    return vocabulary.vectors


def _token_vectors(written: list[str], language: str) -> NDArray[np.float64]:
    model = _weights()
    written = [_unshouted(token) if token.isupper() else token for token in written]
    row_of = model.features.get
    rows = [row_of(name, 0) for token in written for name in token_features(token, language)]
    spelled = model.by_feature[np.reshape(rows, (len(written), -1))].sum(axis=1)
    forms = [encoded_form(token, language) for token in written]
    meant = static_encoder().means(forms, model.by_piece)
    vectors: NDArray[np.float64] = np.rint(spelled + meant).clip(-127, 127)
    return vectors


def _unshouted(token: str) -> str:
    """A dateline's `LISBON` is read as `Lisbon`, which the tagger has seen far more often."""
    usual = lexicon("en").usual.get(token.lower(), token)
    return usual if len(token) > LONGEST_ACRONYM and usual.istitle() else token


@cache
def _weights() -> Weights:
    with np.load(MODEL) as saved:
        names = saved["features"].tobytes().decode().split("\n")
        return Weights(
            features=dict(zip(names, range(len(names)), strict=True)),
            by_feature=saved["by_feature"],
            by_piece=np.rint(static_encoder().table @ saved["projection"]),
            hidden=saved["hidden"].astype(np.float32),
            hidden_bias=saved["hidden_bias"].astype(np.float32),
            output=saved["output"].astype(np.float32),
            output_bias=saved["output_bias"].astype(np.float32),
            hidden_scale=float(saved["hidden_scale"]),
            output_scale=float(saved["output_scale"]),
        )
