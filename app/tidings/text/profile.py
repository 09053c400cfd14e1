"""The numbers by which clustering compares stories."""

import numpy as np
from numpy.typing import NDArray

from tidings.model.profile import CAPITALISED, IN_TITLE, NUMERIC, Profile
from tidings.text.encoder import Encoder
from tidings.text.tokens import Tokens
from tidings.text.vocabulary import Trait

ENCODED_CHARACTERS = 1200
BIGRAM_TOKENS = 120  # bigrams come from so many tokens at the start
_MIXER = np.uint32(0x9E3779B1)  # odd, so that multiplying loses no bits


def profiles(tokens: Tokens, encoder: Encoder) -> list[Profile]:
    """One for each story, with its terms in order of first occurrence."""
    places = np.flatnonzero(tokens.term)
    firsts, occurrences = _distinct(tokens.story[places], tokens.term[places])
    counts = np.bincount(occurrences)
    capitals = np.bincount(occurrences, tokens.having(Trait.CAPITALISED)[places])
    at = places[firsts]
    marks = (
        IN_TITLE * tokens.in_title[at]
        + CAPITALISED * (capitals == counts)
        + NUMERIC * tokens.having(Trait.NUMBER)[at]
    ).astype(np.uint8)
    terms, capped = tokens.term[at], np.minimum(counts, 255).astype(np.uint8)
    openings = [f"{title} {text}"[:ENCODED_CHARACTERS] for title, text in tokens.stories]
    vectors = np.rint(encoder.encode(openings) * 400).clip(-127, 127).astype(np.int8)
    return [
        Profile(
            terms[story].tobytes(),
            capped[story].tobytes(),
            vector.tobytes(),
            marks[story].tobytes(),
            bigrams,
        )
        for story, vector, bigrams in zip(
            tokens.by_story(at), vectors, _bigrams(tokens, places), strict=True
        )
    ]


def _bigrams(tokens: Tokens, places: NDArray[np.intp]) -> list[bytes]:
    """Pairs of terms with at most one stop word or mark between them."""
    places = places[tokens.position[places] < BIGRAM_TOKENS]
    adjacent = np.diff(places) <= 2
    at, following = places[:-1][adjacent], places[1:][adjacent]
    hashes = tokens.term[at] * _MIXER + tokens.term[following]
    firsts, _ = _distinct(tokens.story[at], hashes)
    hashes = hashes[firsts]
    return [hashes[story].tobytes() for story in tokens.by_story(at[firsts])]


def _distinct(
    stories: NDArray[np.int32], hashes: NDArray[np.uint32]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Where each story's hashes first occur, ascending; and which of those each element repeats."""
    keys = stories.astype(np.int64) << 32 | hashes
    _, firsts, repeated = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    numbers = np.empty_like(order)
    numbers[order] = np.arange(len(order))
    return firsts[order], numbers[repeated]
