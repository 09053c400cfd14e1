"""The noun phrases that name an event (Novalist 5.2), found without a parser."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from tidings.labels.clauses import Clause
from tidings.labels.cuts import Cut
from tidings.labels.grammar import EVENTS, Word, word_of
from tidings.labels.pool import Line, Pools
from tidings.labels.terms import terms_of
from tidings.labels.usage import ADJECTIVE, FUNCTION_WORD, NOMINAL, VERB, word_set
from tidings.text.wordlists import calendar_words

LONGEST = 10  # words, as in the paper
WIDE_DOSSIER = 5  # reports

# What follows one of these may never have happened: "calls for [Moen's resignation]".
_UNREAL = word_set(
    """call calls demand demands urge urges seek seeks want wants fear fears threatens threaten
    threat possible alleged fake deny denies avert averts avoid avoids foil foils foiled no"""
)
_DISPENSABLE = word_set("new latest revised controversial deadly major massive key")
_CLOSING = ":;,"
_PLAIN_WORD = re.compile(r"[^\W_][\w'’.-]*(?<![a-z]{3}\.)[:;,]?")
_PIECE = re.compile(r"\S+")
_LINKS = frozenset(("of", "in", "on", "at", "over", "to", "for"))


def event_phrases(pools: Pools) -> Iterator[list[tuple[Line, Clause]]]:
    """The phrases that have a trigger, and are headed by a word for an event that reports share."""
    agreed = pools.agreed(np.array(list(_event_terms().values())))
    for pool, triggers, events, lines in zip(pools.each, pools.triggers(), *agreed, strict=True):
        # "Yemen raid" serves a dossier too wide for any one title, but is too little for two.
        shortest = 2 if len(pool.reports) >= WIDE_DOSSIER else 3
        yield [
            (line, Clause(start, end, Cut.NOUN_PHRASE, False))
            for line in (lines if pool.language == "en" else ())
            for start, end in _phrases(line.whole, *line.span, events, shortest)
            if not set(triggers).isdisjoint(terms_of(line.whole[start:end], "en"))
        ]


def _phrases(
    text: str, start: int, end: int, events: list[int], shortest: int
) -> Iterator[tuple[int, int]]:
    pieces = text[start:end].split()
    words = list(map(word_of, pieces))
    for head, word in enumerate(words):
        if word.lower in _UNREAL:
            return
        if word.lower not in EVENTS or _event_terms()[word.lower] not in events:
            continue
        for first, last in _headed_by(head, pieces, words):
            if (
                shortest <= last - first + 1 <= LONGEST
                and pieces[first][0].isupper()
                and words[last].lower not in calendar_words()
                and words[last].kind != ADJECTIVE
            ):
                spans = list(islice(_PIECE.finditer(text, start, end), first, last + 1))
                begin = spans[0].start()
                yield begin, begin + len(text[begin : spans[-1].end()].rstrip(_CLOSING))


def _headed_by(head: int, pieces: list[str], words: list[Word]) -> Iterator[tuple[int, int]]:
    """The first and last word of the head's own phrase, and of that with its complement."""

    def is_nominal(at: int) -> bool:
        return (
            at < len(words)
            and (words[at].kind in NOMINAL or words[at].lower in EVENTS)
            and bool(_PLAIN_WORD.fullmatch(pieces[at]))
        )

    def closes(at: int) -> bool:
        return at == len(pieces) - 1 or pieces[at][-1] in _CLOSING

    if not is_nominal(head) or (is_nominal(head + 1) and not closes(head)):
        return
    first = head
    while first and is_nominal(first - 1) and not closes(first - 1):
        first -= 1
    while first < head and pieces[first] in _DISPENSABLE:
        first += 1
    if closes(head) or words[head + 1].kind in (FUNCTION_WORD, VERB):
        yield first, head
    if not closes(head) and words[head + 1].lower in _LINKS and is_nominal(head + 2):
        last = head + 2
        while is_nominal(last + 1) and not closes(last):
            last += 1
        # Before any other word the phrase may well go on: "Trump campaign spy".
        if closes(last) or words[last + 1].kind == FUNCTION_WORD:
            yield first, last


@cache
def _event_terms() -> dict[str, int]:
    return {word: terms_of(word, "en")[0] for word in EVENTS}
