"""Stories of one language as one array of tokens, from which everything else is derived."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tidings.arrays import changes, sorted_with_places
from tidings.model.analysis import IndexEntry
from tidings.text.casing import is_shouted, is_title_case, restore_case
from tidings.text.sentences import paragraph_break
from tidings.text.vocabulary import BREAK, Trait, vocabulary_of

MARGIN = 3  # breaks around each title and text, so that no token's context reaches another story
FEWEST_FIGURES, TABLE_SHARE = 3, 0.2  # of its words; prose about money has one figure in ten

_MARGIN = f" {BREAK} " * MARGIN


class Tokens:
    """Words and marks in reading order: a story's title, its text, then the next story.

    Each array has an element per token. Titles in Title Case and text in capitals have had their
    ordinary case restored, so `Trait.CAPITALISED` means what it does in running text.
    """

    def __init__(self, stories: Sequence[tuple[str, str]], language: str) -> None:
        self.language = language
        self.stories = [_in_ordinary_case(title, text, language) for title, text in stories]
        self.vocabulary = vocabulary_of(language)
        parts = [_with_breaks(part) for story in self.stories for part in story]
        parts[-1] += _MARGIN
        codes, self._part_starts = self.vocabulary.pieces.look_up(parts)
        self.vocabulary.describe_new_tokens()
        self.number: NDArray[np.int32] = codes >> 1  # in the vocabulary
        self.glued: NDArray[np.bool_] = (codes & 1).astype(bool)  # no space before it
        self.traits = self.vocabulary.traits[self.number]
        self.term = self.vocabulary.term[self.number]  # 0 for marks and stop words
        part = np.repeat(np.arange(len(parts), dtype=np.int32), np.diff(self._part_starts))
        self.story: NDArray[np.int32] = part >> 1
        self.in_title: NDArray[np.bool_] = part & 1 == 0
        self.starts: NDArray[np.int64] = self._part_starts[::2]  # of each story, and the end

    def having(self, traits: Trait) -> NDArray[np.bool_]:
        """Which tokens have any of these traits."""
        having: NDArray[np.bool_] = self.traits & np.uint16(traits) != 0
        return having

    @cached_property
    def opens_sentence(self) -> NDArray[np.bool_]:
        after_stop = np.roll(self.having(Trait.ENDS_SENTENCE), 1)
        quote = self.having(Trait.OPENS_QUOTE)
        after_quote = np.roll(quote & (after_stop | ~self.glued), 1)
        opens: NDArray[np.bool_] = after_stop | after_quote
        return opens

    @cached_property
    def position(self) -> NDArray[np.int64]:
        """How many tokens of its story precede each."""
        return np.arange(len(self.number)) - self.starts[self.story]

    @cached_property
    def is_table(self) -> NDArray[np.bool_]:
        """For each story, whether it is largely figures."""
        words, figures = (
            np.bincount(self.story[self.having(trait)], minlength=len(self.stories))
            for trait in (Trait.WORD, Trait.NUMBER | Trait.CODE)
        )
        return (figures >= FEWEST_FIGURES) & (figures >= TABLE_SHARE * words)

    @cached_property
    def distinct_terms(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Where each story's terms first occur; and which of those each token repeats.

        Marks and stop words get the number after the last.
        """
        places = np.flatnonzero(self.term)
        firsts, repeated = self.distinct(places, self.term[places])
        numbers = np.full(len(self.term), len(firsts))
        numbers[places] = repeated
        return places[firsts], numbers

    def distinct(
        self, places: NDArray[np.intp], values: NDArray[np.uint32]
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Of values at ascending places: each story's first of each, and which each repeats."""
        ordered, order = sorted_with_places(values)
        is_first = changes(ordered) | changes(self.story[places][order])
        first = np.empty_like(order)
        first[order] = order[np.flatnonzero(is_first)][np.cumsum(is_first) - 1]
        is_first = first == np.arange(len(first))
        return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[first]

    def spell(self, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> list[str]:
        """The text of each span of tokens."""
        spellings = self.vocabulary.surface[self.number[starts]]
        longer = np.arange(len(starts))
        step = 1
        while len(longer := longer[ends[longer] - starts[longer] > step]):
            at = starts[longer] + step
            spellings[longer[~self.glued[at]]] += " "
            spellings[longer] += self.vocabulary.surface[self.number[at]]
            step += 1
        return list(spellings)

    def by_story(self, places: NDArray[np.intp]) -> list[slice]:
        """For ascending token places, the slice of them that lies in each story."""
        return [slice(*ends) for ends in pairwise(np.searchsorted(places, self.starts).tolist())]

    def index_entries(self) -> list[IndexEntry]:
        terms, cuts = self.vocabulary.indexed.joined(self.number)
        text, cuts = terms.tobytes(), cuts[self._part_starts]
        parts = [text[start + 1 : end].decode() for start, end in pairwise(cuts.tolist())]
        return list(map(IndexEntry, parts[::2], parts[1::2]))


def _with_breaks(text: str) -> str:
    return _MARGIN + (paragraph_break(text).sub(f" {BREAK} ", text) if "\n" in text else text)


def _in_ordinary_case(title: str, text: str, language: str) -> tuple[str, str]:
    if is_shouted(text):
        text = restore_case(text, language)
    if title.isupper() or (language != "de" and is_title_case(title)):
        title = restore_case(title, language, context=text)
    return title, text
