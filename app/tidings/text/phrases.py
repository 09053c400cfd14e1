"""Noun phrases by rule: runs of content words outside names (Swan and Allan 2.2 used a parser).

English has a lexicon that keeps verbs and adverbs out; elsewhere only stop words end a run.
"""

import numpy as np
from numpy.typing import NDArray

from tidings.text.tokens import Tokens
from tidings.text.vocabulary import Trait
from tidings.text.wordlists import lexicon

OPENING = 250  # tokens: what a story is about has been said by then, and long ones count no more
LONGEST = 3  # words; a longer run is counted by its end


def noun_phrases(tokens: Tokens, taken: NDArray[np.bool_]) -> list[list[str]]:
    """Each story's phrases, with the last noun of a longer one also by itself."""
    free = ~taken & ~tokens.having(Trait.CALENDAR) & (tokens.position < OPENING)
    noun = tokens.having(Trait.NOUN) & free
    member = tokens.having(Trait.NOUN | Trait.ADJECTIVE) & free
    hyphen = tokens.having(Trait.HYPHEN) & tokens.glued
    member |= hyphen & np.roll(member, 1) & np.roll(member & tokens.glued, -1)
    first = member & ~np.roll(member, 1)
    run_starts = np.flatnonzero(first)
    nouns = np.flatnonzero(noun)
    runs = np.searchsorted(run_starts, nouns, side="right") - 1
    is_head = np.diff(runs, append=-1) != 0
    heads = nouns[is_head]
    starts = np.maximum(run_starts[runs[is_head]], heads - LONGEST + 1)
    starts += hyphen[starts]
    starts += hyphen[starts - 1] & (starts < heads)  # not from the middle of a compound
    starts += hyphen[starts]

    pairs = np.flatnonzero(tokens.having(Trait.UNSPACED) & free)
    longer = starts < heads
    starts = np.concatenate([starts[longer], heads, pairs])
    lasts = np.concatenate([heads[longer], heads, pairs])
    order = np.argsort(starts, kind="stable")
    starts = starts[order]
    phrases = tokens.spell(starts, lasts[order] + 1)
    usual = lexicon(tokens.language).usual
    for place in np.flatnonzero((tokens.opens_sentence & tokens.having(Trait.CAPITALISED))[starts]):
        word, space, rest = phrases[place].partition(" ")
        phrases[place] = usual.get(word.lower(), word) + space + rest
    return [list(dict.fromkeys(phrases[story])) for story in tokens.by_story(starts)]
