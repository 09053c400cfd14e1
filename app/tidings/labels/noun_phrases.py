"""The noun phrases around a trigger word (Novalist 5.2), found without a parser."""

import re
from collections.abc import Iterator

from tidings.labels.clauses import Clause, Cut
from tidings.labels.grammar import EVENTS, word_of
from tidings.labels.terms import Terms
from tidings.labels.usage import ADJECTIVE, FUNCTION_WORD, NOUN, PROPER_NOUN, VERB

LONGEST = 10  # words, as in the paper

_PLAIN_WORD = re.compile(r"[^\W_][\w'’.-]*(?<![a-z]{3}\.)")
_PIECE = re.compile(r"\S+")
_LINKS = frozenset(("of", "in", "on", "at", "over"))


def phrases_around(
    trigger: int, text: str, start: int, end: int, terms: Terms, shortest: int
) -> Iterator[Clause]:
    """Each phrase of the span that has the trigger and is headed by a word for an event."""
    if EVENTS.isdisjoint(text[start:end].lower().split()):
        return
    pieces = list(_PIECE.finditer(text, start, end))
    words = [word_of(piece[0]) for piece in pieces]
    is_nominal = [
        (word.kind in (NOUN, PROPER_NOUN, ADJECTIVE) or word.lower in EVENTS)
        and bool(_PLAIN_WORD.fullmatch(piece[0]))
        for word, piece in zip(words, pieces, strict=True)
    ] + [False]
    for head, word in enumerate(words):
        if word.lower not in EVENTS or not is_nominal[head] or is_nominal[head + 1]:
            continue
        first = last = head
        while first and is_nominal[first - 1]:
            first -= 1
        if head + 2 < len(words) and words[head + 1].lower in _LINKS and is_nominal[head + 2]:
            last = is_nominal.index(False, head + 2) - 1
        following = words[last + 1].kind if last + 1 < len(words) else FUNCTION_WORD
        if following != FUNCTION_WORD and (last > head or following != VERB):
            continue  # the phrase may well go on: "Trump campaign spy"
        span = pieces[first].start(), pieces[last].end()
        phrase = text[slice(*span)]
        if (
            shortest <= last - first + 1 <= LONGEST
            and phrase[0].isupper()
            and words[last].kind != ADJECTIVE
            and trigger in terms.content(phrase)
        ):
            yield Clause(*span, Cut.NOUN_PHRASE, False)
