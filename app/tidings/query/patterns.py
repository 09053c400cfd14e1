"""What the index is asked for: the words of a query as the terms of each language."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from tidings.query.tree import Near, Words
from tidings.query.words import STEMMED_LANGUAGES, is_unspaced, stem

UNSTEMMED = "xx"  # stands for every language without a stemmer
INDEXED_LANGUAGES = (*STEMMED_LANGUAGES, UNSTEMMED)

# The index holds `negoti`, which does not begin with `negotiat`. Completing a prefix with the
# endings that a stemmer removes finds the stems that are shorter than the prefix.
_ENDINGS = {
    "en": "e s ed ing y ies ied ly er al ion ional ation ator ate ating ative ment ement ness ity "
    "ive ize izing ization ism ist ous ful able ible ance ence ant ent ic ical ically",
    "nl": "e en s end ende ing ingen heid heden lijk lijke ig ige isch baar atie",
    "de": "e em en ern er es s est end ung ungen heit keit lich ig isch ik",
    "fr": "e s es er ez ent ait aient ant ante ee ees ir is it ement ation ateur atrice ique isme "
    "iste able ance ence ite if ive eux euse",
    "es": "a o e as os es ar er ir an en ado ada ados adas ido ida ando iendo aron acion aciones "
    "ador adora ista ismo able ible ico ica oso osa ivo iva idad miento mente encia",
    UNSTEMMED: "",
}


class Phrase(NamedTuple):
    terms: tuple[str, ...]
    prefix: bool = False  # the last term is only the beginning of one


class Pair(NamedTuple):
    """Two phrases, in either order, with at most `distance` terms between them."""

    left: Phrase
    right: Phrase
    distance: int


class Pattern(NamedTuple):
    """A story matches if it has any of the alternatives."""

    alternatives: tuple[Phrase | Pair, ...]
    title_only: bool


def indexed_language(language: str) -> str:
    return language if language in STEMMED_LANGUAGES else UNSTEMMED


def by_pattern(leaves: Sequence[Words | Near]) -> dict[tuple[Pattern, ...], list[str]]:
    """The languages in which the leaves have the same patterns. English is in the first group."""
    languages: dict[tuple[Pattern, ...], list[str]] = {}
    for language in INDEXED_LANGUAGES:
        patterns = tuple([_pattern(leaf, language) for leaf in leaves])
        languages.setdefault(patterns, []).append(language)
    return languages


def _pattern(leaf: Words | Near, language: str) -> Pattern:
    if isinstance(leaf, Words):
        return Pattern(phrases(leaf, language), leaf.title_only)
    sides = product(phrases(leaf.left, language), phrases(leaf.right, language))
    return Pattern(tuple(Pair(*pair, leaf.distance) for pair in sides), leaf.title_only)


@lru_cache(maxsize=4096)
def phrases(words: Words, language: str) -> tuple[Phrase, ...]:
    *opening, last = words.words
    head = tuple(stem(word, language) for word in opening)
    if len(last) == 1 and is_unspaced(last):  # such scripts are indexed in pairs
        return (Phrase((*head, last), prefix=True),)
    if not words.prefix:
        return (Phrase((*head, stem(last, language))),)
    shorter = (Phrase((*head, term)) for term in _stems_cut_from(last, language))
    return (Phrase((*head, last), prefix=True), *shorter)


def _stems_cut_from(prefix: str, language: str) -> list[str]:
    """The stems of words that begin with the prefix, as far as they do not begin with it."""
    completions = {prefix} | {
        prefix + ending[typed:]
        for ending in _ENDINGS[language].split()
        for typed in range(1, len(ending))
        if prefix.endswith(ending[:typed])
    }
    stems = {stem(word, language) for word in completions}
    return sorted(term for term in stems if not term.startswith(prefix))


def every_phrase(words: Sequence[Words]) -> list[Phrase]:
    """Each way in which a story of any language may have one of these."""
    return [p for each in words for language in INDEXED_LANGUAGES for p in phrases(each, language)]
