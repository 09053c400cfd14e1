"""What is known of each English word: how common it is in news, and how it is mostly used.

Looking a word up costs a hundredth of tagging it. `training/fit_usage.py` writes the table.
"""

import gzip
from functools import cache
from importlib.resources import files
from typing import NamedTuple

VERB = "V"
EITHER = "E"  # a verb or a noun: "claims", "attack"
GERUND = "G"
ADJECTIVE = "A"
ADVERB = "R"
FUNCTION_WORD = "F"
PROPER_NOUN = "P"
NOUN = "N"
NOMINAL = (NOUN, PROPER_NOUN, ADJECTIVE)  # what a noun phrase is made of


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


PREPOSITIONS = word_set(
    """in at on over for with from near by during against across into about under"""
)


class Usage(NamedTuple):
    shares: dict[str, float]  # of the stories that have the word
    classes: dict[str, str]
    bound: dict[str, str]  # the preposition that the word is incomplete without: "aim" -> "at"


def shipped_data(name: str) -> bytes:
    return (files("tidings.labels") / "data" / name).read_bytes()


@cache
def english_usage() -> Usage:
    table = gzip.decompress(shipped_data("usage.tsv.gz")).decode()
    rows = [line.split("\t") for line in table.splitlines()]
    return Usage(
        {word: int(per_million) / 1e6 for word, per_million, _, _ in rows},
        {word: word_class for word, _, word_class, _ in rows},
        {word: preposition for word, _, _, preposition in rows if preposition},
    )


@cache
def english_verbs() -> frozenset[str]:
    """Every word that can be a clause's verb."""
    classes = english_usage().classes
    return frozenset(word for word, kind in classes.items() if kind in (VERB, EITHER))
