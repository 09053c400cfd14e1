"""The clauses that can be cut from a title or sentence and still be grammatical and true.

A clause keeps its subject and verb, and loses only what follows a conjunction, a comma or a
preposition. The rules are for English; other languages are cut only at colons and dashes.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from tidings.labels.prose import quotes_are_paired
from tidings.labels.usage import (
    ADJECTIVE,
    ADVERB,
    EITHER,
    FUNCTION_WORD,
    GERUND,
    NOUN,
    PREPOSITIONS,
    PROPER_NOUN,
    VERB,
    english_usage,
)

SHORTEST = 3  # words


def _words(words: str) -> frozenset[str]:
    return frozenset(words.split())


_CONJUNCTIONS = _words("after amid amidst while despite following because but before ahead when")
_AFTER_COMMA = _words("and which who where including according with prompting")
_RELATIVES = _words("who whom whose which that where what how why whether if")
_BEFORE_NOUNS = _words("a an the his her its their this these no of") | PREPOSITIONS
_AUXILIARIES = _words("is are was were has have had will would can could may must should be been")
_REPORTING = _words(
    """say says said claim claims warn warns announce announces announced confirm confirms report
    reports reported find finds show shows rules admits insists believes suggests reveals states"""
)
# With these, what follows is part of the statement: "puts talks on hold", "worst in ten years".
_NEED_THE_REST = _words(
    """put puts set sets take takes took keep keeps bring brings turn turns leave leaves give gives
    get gets make makes link links linked compare compares replace replaces blame blames mistakes
    bar bars ban bans prevent prevents stop stops block blocks remove removes not no never won't
    don't doesn't can't didn't isn't only first worst best most least largest biggest highest lowest
    deadliest between from"""
)
_NO_ENDING = _words(
    """day days hour hours week weeks month months year years minutes just shortly soon even only
    right long one two three more less least up such well go goes went come comes came look looks
    is are was were be been has have had"""
)
_FIXED_PHRASES = _words("hold fire risk stake odds trial board power charge place line track favor")
_NEUTRAL_SPEAKERS = re.compile(
    r"(?:\w+ )?(?:police|officials?|authorities|sources?|reports?|study|poll|survey|media|data)"
    r" (?:says?|said|shows?|finds?)\W*$",
    re.IGNORECASE,
)
_PART_END = re.compile(r"[:;]\s+|\s(?:[–—]|--?)\s+|(?<=[a-z]{4}[.?!])\s+(?=[A-Z])|—")
_SINGLE_QUOTE = re.compile(r"(?:^|(?<=\s))['‘]|(?<=[^\ss])['’](?!\w)|(?<=s)['’](?!\w)")
_PIECE = re.compile(r"\S+")
_EDGES = "\"'“”‘’«»()[],.;:!?"


class Cut(IntEnum):
    NONE = 0
    PART = 1  # at a colon, dash or full stop
    CLAUSE = 2  # before a conjunction
    PHRASE = 3  # before a preposition or at a comma
    NOUN_PHRASE = 4


class Clause(NamedTuple):
    start: int
    end: int
    cut: Cut
    has_verb: bool


class Word(NamedTuple):
    lower: str
    kind: str
    has_comma: bool


def clauses(text: str, start: int, end: int, language: str) -> Iterator[Clause]:
    """The span itself, then the clauses within it."""
    ends = [at for match in _PART_END.finditer(text, start, end) for at in match.span()]
    parts = list(zip([start, *ends[1::2]], [*ends[::2], end], strict=True))
    if language != "en":
        yield Clause(start, end, Cut.NONE, True)
        for first, last in parts if ends else ():
            if len(text[first:last].split()) > SHORTEST and _is_presentable(text[first:last]):
                yield Clause(first, last, Cut.PART, True)
        return
    inner: list[Clause] = []
    has_verb = False
    for first, last in parts:
        pieces = list(_PIECE.finditer(text, first, last))
        words = [word_of(piece[0]) for piece in pieces]
        verbs = _verbs(words)
        has_verb |= bool(verbs)
        if not verbs:
            continue
        if first > start and _needs_what_precedes(text[start:first], words):
            first = start
        if ends and len(words) >= SHORTEST and (first, last) != (start, end):
            inner.append(Clause(first, last - (text[last - 1] == "."), Cut.PART, True))
        for at, cut in _cuts(words, verbs):
            inner.append(Clause(first, pieces[at - 1].end() - words[at - 1].has_comma, cut, True))
    yield Clause(start, end, Cut.NONE, has_verb)
    yield from (each for each in inner if _is_presentable(text[each.start : each.end]))


@lru_cache(1 << 17)
def word_of(piece: str) -> Word:
    lower = piece.strip(_EDGES).lower().replace("’", "'")
    if lower.endswith("'s"):
        kind = ADJECTIVE
    elif lower.endswith("n't") or lower in _AUXILIARIES:
        kind = VERB
    elif "-" in lower:
        kind = NOUN if lower[-1].isdigit() or piece.istitle() else ADJECTIVE
    else:
        kind = english_usage().classes.get(lower, NOUN)
    return Word(lower, kind, piece[-1] == ",")


def _needs_what_precedes(before: str, words: list[Word]) -> bool:
    """Whether the part is someone's claim, as in "Kremlin: ...", or leans on the part before."""
    speaker = before.split()
    is_name = len(speaker) <= 3 and word_of(speaker[-1]).kind == PROPER_NOUN
    return is_name or words[0].kind in (VERB, GERUND) or words[0].lower in _LEANING


_LEANING = _words("he she it they we i you his her its their this that and but or here here's it's")


def _verbs(words: list[Word]) -> list[int]:
    """The places of the words that are used as verbs."""
    places = []
    for at in range(1, len(words)):
        word = words[at]
        if word.kind != VERB and word.kind != EITHER:
            continue
        before = words[at - 1]
        if word.lower not in _AUXILIARIES:
            if before.lower in _BEFORE_NOUNS or (before.kind == ADJECTIVE and word.kind == EITHER):
                continue
            if word.kind == EITHER and not _is_verb_here(words, at, bool(places)):
                continue
        places.append(at)
    return places


def _is_verb_here(words: list[Word], at: int, after_verb: bool) -> bool:
    word, before = words[at], words[at - 1]
    if before.lower == "to" or before.lower in _AUXILIARIES or word.lower.endswith("ed"):
        return True
    if at + 1 == len(words):
        return word.lower.endswith("s") and before.kind != VERB
    following = words[at + 1]
    if following.kind == VERB or following.lower == "of" or before.kind == VERB:
        return False
    if after_verb and following.lower in PREPOSITIONS:
        return False
    is_plural = before.lower.endswith("s") or before.lower in ("police", "people")
    return word.lower.endswith("s") or is_plural


def _cuts(words: list[Word], verbs: list[int]) -> Iterator[tuple[int, Cut]]:
    """Each word before which the statement may stop."""
    main = _main_verb(words, verbs)
    if main is None:
        return
    boundaries = [at for at in range(main + 1, len(words)) if _opens_clause(words, at, verbs)]
    if _NEUTRAL_SPEAKERS.search(" ".join([word.lower for word in words[-3:]])):
        boundaries += [
            at
            for at in range(len(words) - 3, len(words) - 1)
            if at > main and words[at - 1].has_comma
        ]
    is_open = not _NEED_THE_REST.isdisjoint([word.lower for word in words[: main + 1]])
    awaits_verb = words[main].lower in _REPORTING and main + 1 < len(words)
    for at in range(main + 1, len(words)):
        last, word = words[at - 1], words[at]
        is_open = is_open or last.lower in _NEED_THE_REST
        if at - 1 > main and at - 1 in verbs:
            awaits_verb = False
        elif last.lower in _RELATIVES or (
            at - 1 > main and at - 1 in boundaries and last.lower == "as"
        ):
            awaits_verb = True
        if at < SHORTEST or awaits_verb or last.kind == FUNCTION_WORD or last.lower in _NO_ENDING:
            continue
        stop = min((each for each in boundaries if each > at), default=len(words))
        if at in boundaries:
            if last.kind != GERUND or last.lower.endswith("ing"):
                yield at, Cut.CLAUSE
        elif (
            (word.lower in PREPOSITIONS or last.has_comma)
            and not is_open
            and _ends_phrase(words, at, verbs)
            and not any(_is_finite(words, each) for each in verbs if at <= each < stop)
        ):
            yield at, Cut.PHRASE
        if word.lower in _CONJUNCTIONS and any(at < each < stop for each in verbs):
            return  # a cut inside the second clause would leave that one unfinished


def _main_verb(words: list[Word], verbs: list[int]) -> int | None:
    """The first verb outside an opening phrase such as "After talks fail,"."""
    first = 0
    if words[0].lower in _CONJUNCTIONS or words[0].lower in ("as", "if", "although", "with"):
        first = next((at for at, word in enumerate(words) if word.has_comma), len(words))
    for at in verbs:
        if at > first:
            is_relative = not _RELATIVES.isdisjoint([word.lower for word in words[first:at]])
            return None if is_relative else at
    return None


def _opens_clause(words: list[Word], at: int, verbs: list[int]) -> bool:
    word = words[at]
    if word.lower in _CONJUNCTIONS:
        return word.lower != "ahead" or (at + 1 < len(words) and words[at + 1].lower == "of")
    if word.lower == "as":
        return any(each > at + 1 and words[each - 1].lower != "to" for each in verbs)
    if not words[at - 1].has_comma:
        return False
    if word.lower in ("who", "which", "where"):
        return not any(each.has_comma for each in words[at:])
    is_second_verb = at in verbs and word.lower.endswith("s") and word.lower not in _REPORTING
    return word.kind == GERUND or word.lower in _AFTER_COMMA or is_second_verb


def _ends_phrase(words: list[Word], at: int, verbs: list[int]) -> bool:
    last, word = words[at - 1], words[at]
    return (
        at - 1 not in verbs
        and last.kind not in (VERB, GERUND, ADJECTIVE, ADVERB)
        and english_usage().bound.get(last.lower) != word.lower
        and word.lower not in ("into", "about", "against", "by", "from")
        and not (at + 1 < len(words) and words[at + 1].lower in _FIXED_PHRASES)
    )


def _is_finite(words: list[Word], at: int) -> bool:
    before = [word.lower for word in words[max(at - 2, 0) : at]]
    return before[-1] != "to" and _RELATIVES.isdisjoint(before)


def _is_presentable(text: str) -> bool:
    if text[0].islower() or not quotes_are_paired(text):
        return False
    opened = sum(text.count(f" {quote}") + text.startswith(quote) for quote in "'‘")
    return not opened or len(_SINGLE_QUOTE.findall(text)) >= 2 * opened
