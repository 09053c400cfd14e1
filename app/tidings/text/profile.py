"""The numbers by which clustering compares stories."""

import numpy as np

from tidings.model.profile import Profile
from tidings.text.encoder import Encoder
from tidings.text.tokens import Tokens

ENCODED_CHARACTERS = 1200


def profiles(tokens: Tokens, encoder: Encoder) -> list[Profile]:
    """One for each story, with its terms in order of first occurrence."""
    places = np.flatnonzero(tokens.term)
    keys = tokens.story[places].astype(np.int64) << 32 | tokens.term[places]
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    order = np.argsort(firsts)
    places, counts = places[firsts[order]], np.minimum(counts[order], 255).astype(np.uint8)
    terms = tokens.term[places]
    openings = [f"{title} {text}"[:ENCODED_CHARACTERS] for title, text in tokens.stories]
    vectors = np.rint(encoder.encode(openings) * 400).clip(-127, 127).astype(np.int8)
    return [
        Profile(terms[story].tobytes(), counts[story].tobytes(), vector.tobytes())
        for story, vector in zip(tokens.by_story(places), vectors, strict=True)
    ]
