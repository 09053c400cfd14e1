"""The noun phrases that name an event (Novalist 5.2), found without a parser."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile

from tidings.labels.clauses import Clause, Cut
from tidings.labels.grammar import EVENTS, word_of
from tidings.labels.pool import Line, Pool
from tidings.labels.terms import terms_in
from tidings.labels.usage import ADJECTIVE, FUNCTION_WORD, NOMINAL, VERB, word_set
from tidings.text.wordlists import calendar_words

LONGEST = 10  # words, as in the paper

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


def event_phrases(pool: Pool, shortest: int) -> Iterator[tuple[Line, Clause]]:
    """Each phrase that has a trigger, and is headed by a word for an event that reports share."""
    if not (events := pool.agreed(_event_terms())):
        return
    triggers = pool.triggers()
    for line in pool.lines_with(events):
        for start, end in _phrases(line.whole, *line.span, events, shortest):
            if not triggers.isdisjoint(pool.terms.of(line.whole[start:end].split())):
                yield line, Clause(start, end, Cut.NOUN_PHRASE, False)


def _phrases(
    text: str, start: int, end: int, events: set[int], shortest: int
) -> Iterator[tuple[int, int]]:
    words = list(map(word_of, text[start:end].split()))
    factual = takewhile(lambda word: word.lower not in _UNREAL, words)
    heads = [
        at
        for at, word in enumerate(factual)
        if word.lower in EVENTS and terms_in("en")[word.lower][0] in events
    ]
    if not heads:
        return
    pieces = list(_PIECE.finditer(text, start, end))
    is_nominal = [
        (word.kind in NOMINAL or word.lower in EVENTS) and bool(_PLAIN_WORD.fullmatch(piece[0]))
        for word, piece in zip(words, pieces, strict=True)
    ] + [False]
    closes = [piece[0][-1] in _CLOSING for piece in pieces[:-1]] + [True]
    for head in heads:
        if not is_nominal[head] or (is_nominal[head + 1] and not closes[head]):
            continue
        first = head
        while first and is_nominal[first - 1] and not closes[first - 1]:
            first -= 1
        while first < head and pieces[first][0] in _DISPENSABLE:
            first += 1
        lasts = []
        if closes[head] or words[head + 1].kind in (FUNCTION_WORD, VERB):
            lasts.append(head)
        if not closes[head] and words[head + 1].lower in _LINKS and is_nominal[head + 2]:
            last = head + 2
            while is_nominal[last + 1] and not closes[last]:
                last += 1
            # Before any other word the phrase may well go on: "Trump campaign spy".
            if closes[last] or words[last + 1].kind == FUNCTION_WORD:
                lasts.append(last)
        for last in lasts:
            begin = pieces[first].start()
            phrase = text[begin : pieces[last].end()].rstrip(_CLOSING)
            if (
                words[last].lower not in calendar_words()
                and shortest <= last - first + 1 <= LONGEST
                and phrase[0].isupper()
                and words[last].kind != ADJECTIVE
            ):
                yield begin, begin + len(phrase)


@cache
def _event_terms() -> frozenset[int]:
    return frozenset(terms_in("en")[word][0] for word in EVENTS)
