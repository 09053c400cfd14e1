"""The part that each word plays in an English title or sentence, from its usage and neighbours."""

from sys import intern

from msgspec import Struct

from tidings.labels.memory import remembered
from tidings.labels.usage import (
    ADJECTIVE,
    EITHER,
    NOUN,
    PREPOSITIONS,
    VERB,
    english_usage,
    word_set,
)

# Nouns for what happened, as against who did it: only a list can tell the two apart.
EVENTS = word_set(
    """accident acquisition affair agreement airstrike airstrikes ambush anniversary arrest
    assassination attack attacks avalanche bailout ban battle bill blast blaze bombing bombings
    boycott breach budget campaign case ceasefire ceremony championship clashes closure collapse
    conference conflict controversy coup crackdown crash crisis cyberattack deal death debate
    declaration demonstrations derailment disaster dismissal dispute drought earthquake election
    elections epidemic eruption evacuation execution explosion explosions famine festival final
    fire flood flooding floods fraud funeral hearing heatwave hijacking hunt hurricane
    impeachment inauguration indictment inquest inquiry invasion investigation kidnapping
    killing killings landslide launch lawsuit leak manhunt massacre meeting merger murder mutiny
    negotiations nomination offensive outage outbreak pandemic parade primary probe protest
    protests quake raid rally rebellion recall recount referendum reform repeal rescue reshuffle
    resignation revolt riot riots row ruling run-off runoff sanctions scandal shooting shootings
    shutdown siege speech spill stabbing standoff storm strike summit takeover talks test
    testimony tornado tour tournament trial truce tsunami typhoon unrest uprising verdict
    violence visit vote walkout war wildfire wildfires"""
)

_BEFORE_NOUNS = word_set("a an the his her its their this these no of") | PREPOSITIONS
_AUXILIARIES = word_set("is are was were has have had will would can could should be been")
_EDGES = "\"'“”‘’«»()[],.;:!?"


class Word(Struct, frozen=True, gc=False):
    lower: str
    kind: str
    has_comma: bool


def _word_of(piece: str) -> Word:
    lower = piece.strip(_EDGES).lower().replace("’", "'")
    if lower.endswith("'s"):
        kind = ADJECTIVE
    elif lower.endswith("n't") or lower in _AUXILIARIES:
        kind = VERB
    elif "-" in lower:
        kind = NOUN if lower[-1].isdigit() or piece[0].isupper() else ADJECTIVE
    elif piece.startswith("May"):
        kind = NOUN
    else:
        classes = english_usage().classes
        is_inflected = lower.endswith("s") and classes.get(lower[:-1]) == VERB
        kind = classes.get(lower, EITHER if is_inflected else NOUN)
    return Word(intern(lower), kind, piece[-1] == ",")


word_of = remembered(_word_of, 80_000)


def verbs_among(words: list[Word]) -> list[int]:
    """The places of the words that are used as verbs. The first word is taken for a subject."""
    places: list[int] = []
    for at, word in enumerate(words):
        if (word.kind == VERB or word.kind == EITHER) and at and _is_verb(words, at, bool(places)):
            places.append(at)
    return places


def _is_verb(words: list[Word], at: int, after_verb: bool) -> bool:
    word, before = words[at], words[at - 1]
    if word.lower in _AUXILIARIES:
        return True
    if before.lower in _BEFORE_NOUNS:
        return False
    if word.kind == VERB or before.lower == "to" or before.lower in _AUXILIARIES:
        return True
    if before.kind in (ADJECTIVE, VERB):
        return False
    if at + 1 < len(words):
        following = words[at + 1]
        if following.kind == VERB or following.lower == "of":
            return False
        if after_verb and following.lower in PREPOSITIONS:
            return False
    is_plural = before.lower.endswith("s") or before.lower in ("police", "people")
    opens_clause = not after_verb or words[at - 2].lower in ("as", "after", "while", "say", "says")
    return word.lower.endswith(("s", "ed")) or (is_plural and opens_clause)
