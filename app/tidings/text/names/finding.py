"""Each story's names."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tidings.model.analysis import Doubt, Name
from tidings.text.tokens import Tokens
from tidings.text.vocabulary import Trait


class Found(NamedTuple):
    names: list[list[Name]]
    doubts: list[tuple[Doubt, ...]]
    in_name: NDArray[np.bool_]


def find_names(tokens: Tokens) -> Found:
    inside = tokens.having(Trait.CAPITALISED) & ~tokens.having(Trait.STOP_WORD | Trait.CALENDAR)
    inside &= ~tokens.opens_sentence | np.roll(inside, -1)
    starts = np.flatnonzero(inside & ~np.roll(inside, 1))
    spellings = tokens.spell(starts, np.flatnonzero(~inside & np.roll(inside, 1)))
    counts = [Counter(spellings[story]) for story in tokens.by_story(starts)]
    names = [[Name(text, "org", count) for text, count in each.items()] for each in counts]
    return Found(names, [()] * len(names), inside)
