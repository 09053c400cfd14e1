"""Where an English statement may stop, and still be grammatical and true."""

from collections.abc import Iterator
from enum import IntEnum

from tidings.labels.grammar import Word
from tidings.labels.usage import (
    ADJECTIVE,
    ADVERB,
    EITHER,
    FUNCTION_WORD,
    GERUND,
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
LIMITING = word_set(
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
_OPTIONAL = word_set("in at on over for with near during across under")
_LINKS = PREPOSITIONS | {"to", "and"}
_MAY_BE_CUT = _CONJUNCTIONS | _OUTCOMES | _OPTIONAL | {"as", "and"}
# Only their word may be given as plain fact.
NEUTRAL_SPEAKERS = word_set(
    "police official officials authorities source sources report reports study poll survey data"
)


class Cut(IntEnum):
    NONE = 0
    PART = 1  # at a colon, dash or full stop
    CLAUSE = 2  # before a conjunction
    PHRASE = 3  # before a preposition or at a comma
    NOUN_PHRASE = 4
    OPENING = 5  # what comes before the statement is left out


def cuts(words: list[Word], verbs: list[int]) -> Iterator[tuple[int, Cut]]:
    """Each word before which the statement may stop."""
    main = _main_verb(words, verbs)
    if main is None:
        return
    is_limited = not LIMITING.isdisjoint([word.lower for word in words[2:main]])
    awaits_phrase = False
    awaits_verb = words[main].lower in REPORTING
    for at in range(main + 1, min(len(words), LONGEST + 1)):
        last, word = words[at - 1], words[at]
        if last.lower in LIMITING:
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
        return words[-2].lower in NEUTRAL_SPEAKERS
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
