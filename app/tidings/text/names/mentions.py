"""From the tagger's opinion of each token to the spans that may be names."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidings.arrays import Mask
from tidings.text.names import tagger
from tidings.text.names.rules import by_rule
from tidings.text.tokens import Tokens
from tidings.text.vocabulary import Trait

IN_NAME = 0.4  # a token this likely to be in a name is; the story's mentions then vote
NEXT_PERSON = 20  # the odds needed to part two people with not even a comma between them
LONGEST = 10  # tokens; more is a list or a heading


class Mentions(NamedTuple):
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]
    by_type: NDArray[np.float64]  # the probability of each of the tagger's types


def find_mentions(tokens: Tokens, left_out: Mask) -> Mentions:
    places = tagger.candidates(tokens)
    places = places[~(left_out | tokens.having(Trait.HONORIFIC | Trait.DIVIDES))[places]]
    may_begin, may_end = _possible_edges(tokens)
    if tokens.language in tagger.TAUGHT_LANGUAGES:
        places = _between_edges(places, may_begin, may_end)
        tags = tagger.tag(tokens, places)
    else:
        tags = by_rule(tokens, places, tagger.tag(tokens, places))
    inside = tags[:, 0] <= 1 - IN_NAME
    places, opening, continuing = places[inside], tags[inside, 1::2], tags[inside, 2::2]
    is_person = (opening + continuing).argmax(axis=1) == tagger.TYPES.index("person")
    needed = np.where(is_person & np.roll(is_person, 1), NEXT_PERSON, 1)
    opens = np.diff(places, prepend=-9) > 1
    opens |= opening.sum(axis=1) > needed * continuing.sum(axis=1)
    mention = np.cumsum(opens)

    may_begin, may_end = may_begin[places], may_end[places]
    firsts = np.full(len(places) + 1, len(left_out))
    lasts = np.full(len(places) + 1, -1)
    np.minimum.at(firsts, mention[may_begin], places[may_begin])
    np.maximum.at(lasts, mention[may_end], places[may_end])
    whole = (firsts <= lasts) & (lasts - firsts < LONGEST)
    firsts, lasts = firsts[whole], lasts[whole]

    by_type = (opening + continuing).astype(np.float64)
    at_edges = by_type[np.searchsorted(places, firsts)] + by_type[np.searchsorted(places, lasts)]
    keep = (firsts < lasts) | tokens.having(Trait.CAPITALISED)[firsts]
    return Mentions(firsts[keep], lasts[keep] + 1, at_edges[keep] / 2)


def _between_edges(places: NDArray[np.intp], may_begin: Mask, may_end: Mask) -> NDArray[np.intp]:
    """Each run of places from where a name could first begin to where it could last end."""
    run = np.cumsum(np.diff(places, prepend=-9) > 1)
    begun = np.maximum.accumulate(run * may_begin[places]) == run
    ends = np.where(may_end[places], run, len(places) + 1)
    unfinished = np.minimum.accumulate(ends[::-1])[::-1] == run
    between: NDArray[np.intp] = places[begun & unfinished]
    return between


def _possible_edges(tokens: Tokens) -> tuple[Mask, Mask]:
    """A name begins and ends on a capital, but for `al-Assad`, `Kim Jong-un` and `Channel 4`."""
    stop = tokens.having(Trait.STOP_WORD) & ~tokens.having(Trait.CALENDAR)  # Theresa May
    stop &= tokens.opens_sentence | (tokens.language == "en")  # Dutch `De Wever`, `van der Meer`
    capital = tokens.having(Trait.CAPITALISED) & ~stop
    word, hyphen = tokens.having(Trait.WORD), tokens.having(Trait.HYPHEN) & tokens.glued
    may_begin = capital | (word & np.roll(hyphen, -1) & np.roll(capital, -2))
    return may_begin, capital | tokens.having(Trait.NUMBER) | (word & np.roll(hyphen, 1))
