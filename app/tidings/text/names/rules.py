"""Which tokens are in names, for a language that the tagger was not taught.

There a capital is the best evidence, and the tagger only decides the type and the close calls.
"""

import re

import numpy as np
from numpy.typing import NDArray

from tidings.text.tokens import Tokens
from tidings.text.vocabulary import Trait
from tidings.text.wordlists import lexicon

BY_RULE = 0.8  # the probability given to a token that the rules take for part of a name

_PARTICLES = re.compile(r"al|bin|da|de|del|della|der|des|di|do|dos|du|el|la|un|van|von|-")
_GERMAN_PLACE = re.compile(r".{3,}(?:land|reich|burg|berg|dorf|hausen|furt|stan|ingen|anien|alien)")


def by_rule(
    tokens: Tokens, places: NDArray[np.intp], tags: NDArray[np.float32]
) -> NDArray[np.float32]:
    """The tags, with the rules' answer to whether each token is in a name."""
    written = tokens.vocabulary.surface[tokens.number[places]].tolist()
    tagged = tags[:, 0] < 0.5
    capital = tokens.having(Trait.CAPITALISED)[places] & ~tokens.having(Trait.CALENDAR)[places]
    if tokens.language == "de":
        inside = capital & ~tokens.having(Trait.STOP_WORD)[places] & _are_german_names(written)
        follows_name = np.roll(inside, 1) & (np.diff(places, prepend=-9) == 1)
        is_surname = tags[:, 2] > 0.5
        inside |= capital & follows_name & is_surname
    else:
        word = tokens.story.astype(np.int64) << 32 | tokens.number
        by_choice = tokens.having(Trait.CAPITALISED) & ~tokens.opens_sentence
        inside = capital & (tagged | np.isin(word[places], word[by_choice]))
    is_particle = np.array([bool(_PARTICLES.fullmatch(token)) for token in written], bool)
    # A story's first and last place have another story on one side, which must have no say.
    opens_story = np.diff(tokens.story[places], prepend=-1) != 0
    beside_name = np.roll(inside, 1) | opens_story | np.roll(inside | opens_story, -1)
    inside |= tagged & is_particle & beside_name

    ruled = tags + np.float32(1e-6)
    ruled[:, 1:] *= (BY_RULE * inside / ruled[:, 1:].sum(axis=1))[:, None]
    ruled[:, 0] = 1 - BY_RULE * inside
    return ruled


def _are_german_names(written: list[str]) -> NDArray[np.bool_]:
    """German capitalises every noun, so only what is a name in English too, or looks it, counts."""
    usual = lexicon("en").usual
    return np.array(
        [
            usual.get(token.lower()) == token
            or token.isupper()
            or bool(_GERMAN_PLACE.fullmatch(token))
            for token in written
        ],
        bool,
    )
