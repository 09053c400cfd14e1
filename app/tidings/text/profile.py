"""The numbers by which clustering compares stories."""

import numpy as np

from tidings.model.profile import CAPITALISED, IN_TITLE, NUMERIC, Profile
from tidings.text.encoder import Encoder
from tidings.text.tokens import Tokens
from tidings.text.vocabulary import Trait

ENCODED_CHARACTERS = 1200
BIGRAM_TOKENS = 120  # bigrams come from so many tokens at the start
_MIXER = np.uint32(0x9E3779B1)  # odd, so that multiplying loses no bits


def profiles(tokens: Tokens, encoder: Encoder) -> list[Profile]:
    """One for each story, with its terms in order of first occurrence."""
    at, occurrences = tokens.distinct_terms
    counts = np.bincount(occurrences)[:-1]
    capitals = np.bincount(occurrences, tokens.having(Trait.CAPITALISED))[:-1]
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
            tokens.by_story(at), vectors, _bigrams(tokens), strict=True
        )
    ]


def _bigrams(tokens: Tokens) -> list[bytes]:
    """Pairs of terms with at most one stop word or mark between them."""
    places = np.flatnonzero((tokens.term != 0) & (tokens.position < BIGRAM_TOKENS))
    adjacent = np.diff(places) <= 2
    at, following = places[:-1][adjacent], places[1:][adjacent]
    hashes = tokens.term[at] * _MIXER + tokens.term[following]
    firsts, _ = tokens.distinct(at, hashes)
    hashes = hashes[firsts]
    return [hashes[story].tobytes() for story in tokens.by_story(at[firsts])]
