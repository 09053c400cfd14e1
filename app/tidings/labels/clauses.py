"""The clauses that can be cut from a title or sentence and still be grammatical and true.

A clause keeps its subject and verb. It loses only what sets the scene before it, or what follows a
conjunction, a comma or a preposition. The rules are for English; other languages are cut only at
colons and dashes.
"""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum

from msgspec import Struct

from tidings.labels.grammar import EVENTS, Word, verbs_among, word_of
from tidings.labels.prose import quotes_are_paired
from tidings.labels.usage import (
    ADJECTIVE,
    ADVERB,
    EITHER,
    FUNCTION_WORD,
    GERUND,
    NOMINAL,
    PREPOSITIONS,
    PROPER_NOUN,
    VERB,
    english_usage,
    word_set,
)

SHORTEST, LONGEST = 3, 22  # words


_CONJUNCTIONS = word_set("after amid amidst while despite following because but before ahead when")
_AFTER_COMMA = word_set("which who where including with")
_RELATIVES = word_set("who whoever whom whose which that where what how why whether if")
REPORTING = word_set(
    """say says said claim claims warn warns announce announces announced confirm confirms report
    reports reported find finds show shows rules admits insists believes suggests reveals states"""
)
_OUTCOMES = word_set("killing injuring wounding leaving causing prompting resulting according")
# The next phrase belongs to these ("puts talks on hold"); every later one to a limiting word.
_NEED_A_PHRASE = word_set(
    """put puts set sets take takes took keep keeps bring brings turn turns leave leaves give gives
    get gets make makes link links linked compare compares replace replaces blame blames mistakes
    call calls called label labels deem deems declare declares find finds between from"""
)
_LIMITING = word_set(
    """not no never won't don't doesn't can't didn't isn't only first worst best most least largest
    biggest highest lowest deadliest bars barred bans banned prevents stops blocks blocked"""
)
_NO_ENDING = word_set(
    """day days hour hours week weeks month months year years minutes just shortly soon even only
    right long one two three more less least up such well go goes went come comes came look looks
    is are was were be been has have had not"""
)
_FIXED_PHRASES = word_set(
    "half hold fire risk stake odds trial board power charge place line track favor"
)
_HEDGING = REPORTING | _LIMITING | word_set("will to may could would should if")
_OPTIONAL = word_set("in at on over for with near during across under")
_SCENE_SETTING = word_set("in at on after amid as despite ahead with following")
_LINKS = PREPOSITIONS | {"to", "and"}
_MAY_BE_CUT = _CONJUNCTIONS | _OUTCOMES | _OPTIONAL | {"as", "and"}
_LEANING = word_set("he she it they we i you his her its their this that and but or here it's")
# Only their word may be given as plain fact.
_NEUTRAL_SPEAKERS = word_set(
    "police official officials authorities source sources report reports study poll survey data"
)
_NO_SPEAKERS = EVENTS | _NEUTRAL_SPEAKERS
_ROLE = re.compile(r"[\w .'’-]+")
# The marks come first, so that the search need not stop at any other character.
_PART_END = re.compile(
    r"""[:;–—.?!-](?:
        (?<=[:;])\s+
      | (?P<dash>(?<=\s[–—-])\s+ | (?<=\s-)-\s+)
      | (?P<stop>(?<=[a-z]{4}[.?!])\s+(?=[A-Z]))
      | (?<=—))""",
    re.VERBOSE,
)
_PAST_THE_MARK = {None: 0, "dash": -1, "stop": 1}  # where the part before it ends
_SINGLE_QUOTE = re.compile(r"(?:^|(?<=\s))['‘]|(?<=[^\ss])['’](?!\w)|(?<=s)['’](?!\w)")


class Cut(IntEnum):
    NONE = 0
    PART = 1  # at a colon, dash or full stop
    CLAUSE = 2  # before a conjunction
    PHRASE = 3  # before a preposition or at a comma
    NOUN_PHRASE = 4
    OPENING = 5  # what comes before the statement is left out


class Clause(Struct, frozen=True, gc=False):
    start: int
    end: int
    cut: Cut
    has_verb: bool


def clauses(text: str, start: int, end: int, language: str) -> Iterator[Clause]:
    """The span itself, then the clauses within it."""
    inner: list[Clause] = []
    has_verb = language != "en"
    for first, last in _parts(text, start, end):
        pieces = text[first:last].split()
        if language != "en":
            inner += [Clause(first, last, Cut.PART, True)] * (len(pieces) > SHORTEST)
            continue
        words = list(map(word_of, pieces))
        if not (verbs := verbs_among(words)):
            if first == start and len(words) > SHORTEST and text[last : last + 1] == ";":
                inner.append(Clause(first, last, Cut.PART, False))
            continue
        has_verb = True
        opening = start if first > start and _leans_on(text[start:first], words) else first
        if len(words) >= SHORTEST:
            inner.append(Clause(opening, before_full_stop(text, last), Cut.PART, True))
        stops = [(len(words), before_full_stop(text, last))]
        for at, cut in _cuts(words, verbs):
            kept = text[first:last].rsplit(maxsplit=len(words) - at)[0].rstrip(",")
            inner.append(Clause(opening, first + len(kept), cut, True))
            stops.append((at, first + len(kept)))
        if opening == first and (later := _later_statement(words, verbs)):
            begin = last - len(text[first:last].split(maxsplit=later)[-1])
            inner += [
                Clause(begin, stop, Cut.OPENING, True)
                for at, stop in stops
                if at == len(words) or (at > later + SHORTEST and words[later - 1].has_comma)
            ]
    yield Clause(start, end, Cut.NONE, has_verb)
    for clause in inner:
        if clause.end - clause.start < end - start and _is_presentable(
            text[clause.start : clause.end]
        ):
            yield clause


def _parts(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The spans between colons, dashes and full stops."""
    for match in _PART_END.finditer(text, start, end):
        yield start, max(start, match.start() + _PAST_THE_MARK[match.lastgroup])
        start = match.end()
    yield start, end


def without_role(text: str, clause: Clause, people: Iterable[str]) -> Iterator[Clause]:
    """The clause from its subject's name on: "[French ex-president] Sarkozy to face trial"."""
    span = text[clause.start : clause.end]
    for person in people:
        at = span.find(f" {person} ")
        if at < 0:
            continue
        role, rest = (list(map(word_of, part.split())) for part in (span[:at], span[at:]))
        length = len(person.split())
        if (
            len(rest) > max(length + 1, SHORTEST)
            and _ROLE.fullmatch(span, 0, at)
            and all(word.kind in NOMINAL for word in role)
            and not role[-1].lower.endswith("s")
            and (
                rest[length].kind == VERB
                or rest[length].lower == "to"
                or length in verbs_among(rest)
            )
        ):
            yield Clause(clause.start + at + 1, clause.end, clause.cut, clause.has_verb)


def before_full_stop(text: str, end: int) -> int:
    is_full_stop = text[end - 1 : end] in (".", "。") and text[end - 3 : end - 2] != "."
    return end - is_full_stop


def _later_statement(words: list[Word], verbs: list[int]) -> int | None:
    """Where the news begins in "In a shock, [Moen resigns]" and "Shares fall as [Moen resigns]"."""
    if words[0].lower in _SCENE_SETTING:
        starts = [at + 1 for at, word in enumerate(words) if word.has_comma]
    else:
        starts = [at + 1 for at in range(verbs[0], verbs[-1]) if words[at].lower in ("as", "after")]
    if not starts:
        return None
    at = starts[0]
    verb = next((each for each in verbs if each > at), None)
    stands_alone = (
        verb is not None
        and len(words) - at > SHORTEST
        and words[verb].lower.endswith("s")
        and all(word.kind in NOMINAL and not word.has_comma for word in words[at:verb])
        and _LEANING.isdisjoint([word.lower for word in words[at:]])
        and _HEDGING.isdisjoint([word.lower for word in words[:at]])
    )
    return at if stands_alone else None


def _leans_on(before: str, words: list[Word]) -> bool:
    """Whether a part needs what precedes it: its subject, or its speaker, as in "Kremlin: ..."."""
    if words[0].kind in (VERB, GERUND) or words[0].lower in _LEANING:
        return True
    label = [word_of(piece) for piece in before.split()]
    is_speaker = len(label) <= 5 and before.rstrip().endswith(":")
    return is_speaker and label[-1].lower not in _NO_SPEAKERS


def _cuts(words: list[Word], verbs: list[int]) -> Iterator[tuple[int, Cut]]:
    """Each word before which the statement may stop."""
    main = _main_verb(words, verbs)
    if main is None:
        return
    is_limited = not _LIMITING.isdisjoint([word.lower for word in words[2:main]])
    awaits_phrase = False
    awaits_verb = words[main].lower in REPORTING
    for at in range(main + 1, min(len(words), LONGEST + 1)):
        last, word = words[at - 1], words[at]
        if last.lower in _LIMITING:
            is_limited = is_limited or words[at - 2].lower != "at"
        awaits_phrase = last.lower in _NEED_A_PHRASE or (awaits_phrase and last.lower not in _LINKS)
        if at - 1 > main and at - 1 in verbs:
            awaits_verb = False
        elif last.lower in _RELATIVES:
            awaits_verb = True
        if not (last.has_comma or word.lower in _MAY_BE_CUT):
            continue
        can_end = not (
            at < SHORTEST or awaits_verb or last.kind == FUNCTION_WORD or last.lower in _NO_ENDING
        )
        if _opens_clause(words, at, verbs):
            if can_end:
                yield at, Cut.CLAUSE
            awaits_verb = word.kind == FUNCTION_WORD and verbs[-1] > at
        elif (
            can_end
            and not (is_limited or awaits_phrase)
            and _ends_phrase(words, at, verbs)
            and not _verb_follows(words, at, verbs)
        ):
            yield at, Cut.PHRASE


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
    if word.lower in _OUTCOMES:
        return words[at - 1].kind not in (VERB, EITHER, ADJECTIVE) or words[at - 1].has_comma
    if word.lower == "as":
        return any(each > at + 1 and words[each - 1].lower != "to" for each in verbs)
    if word.lower == "and" and at + 1 in verbs:
        return at - 1 not in verbs and words[at + 1].lower.endswith("s")
    if not words[at - 1].has_comma:
        return False
    if word.lower in ("who", "which", "where"):
        return not any(each.has_comma for each in words[at:])
    if len(words) - at <= 3 and words[-1].lower in REPORTING:
        return words[-2].lower in _NEUTRAL_SPEAKERS
    is_second_verb = at in verbs and word.lower.endswith("s") and word.lower not in REPORTING
    return word.kind == GERUND or word.lower in _AFTER_COMMA or is_second_verb


def _ends_phrase(words: list[Word], at: int, verbs: list[int]) -> bool:
    last, word = words[at - 1], words[at]
    if last.has_comma and any(each.lower in ("and", "or") for each in words[at : at + 6]):
        return False  # within a list
    if not last.has_comma and words[at - 2].lower in PREPOSITIONS and last.kind != PROPER_NOUN:
        return False  # "in row [over rallies]"
    return (
        (last.has_comma or word.lower in _OPTIONAL)
        and at - 1 not in verbs
        and last.kind not in (VERB, GERUND, ADJECTIVE, ADVERB)
        and english_usage().bound.get(last.lower) != word.lower
        and not (at + 1 < len(words) and words[at + 1].lower in _FIXED_PHRASES)
    )


def _verb_follows(words: list[Word], at: int, verbs: list[int]) -> bool:
    """Whether the clause has a finite verb still to come: "Man held [in Paris is freed]"."""
    is_present = words[verbs[0]].lower.endswith(("s", "are"))  # then a form in -ed is a participle
    for place in range(at, verbs[-1] + 1):
        if words[place].lower in _RELATIVES or (place > at and _opens_clause(words, place, verbs)):
            return False
        is_participle = is_present and words[place].lower.endswith("ed")
        if place in verbs and words[place - 1].lower != "to" and not is_participle:
            return True
    return False


def _is_presentable(text: str) -> bool:
    if text[0].islower() or not quotes_are_paired(text):
        return False
    if "'" not in text and "‘" not in text:
        return True
    opened = sum(text.count(f" {quote}") + text.startswith(quote) for quote in "'‘")
    return not opened or len(_SINGLE_QUOTE.findall(text)) >= 2 * opened
