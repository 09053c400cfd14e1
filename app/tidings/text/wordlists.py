"""The lists of words that ship with the package."""

import gzip
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tidings.query.words import STEMMED_LANGUAGES, fold

DATA = Path(__file__).with_name("data")

NOUN, ADJECTIVE, OTHER_CLASS = "n", "a", "o"


class Lexicon(NamedTuple):
    """How a language's common words are written in running text; see training/fit_lexicon.py."""

    usual: dict[str, str]  # lower case -> usual case, for words and for pairs such as "white house"
    classes: dict[str, str]  # lower case -> word class, for words that are not usually nouns


@cache
def stop_words(language: str) -> frozenset[str]:
    """In lower case, with accents; none for a language that is not stemmed."""
    if language not in STEMMED_LANGUAGES:
        return frozenset()
    return frozenset((DATA / f"stop-{language}.txt").read_text("utf-8").split())


@cache
def calendar_words() -> frozenset[str]:
    """Folded weekdays, months and words such as `yesterday`, in the stemmed languages."""
    return frozenset(fold((DATA / "calendar.txt").read_text("utf-8")).split())


@cache
def credit_cues() -> frozenset[str]:
    """Tokens of which a byline or credit has at least one: as listed, or in capitals."""
    cues = (DATA / "credit-cues.txt").read_text("utf-8")
    return frozenset(f"{cues} {cues.upper()}".split())


@cache
def known_names() -> dict[str, tuple[str, str]]:
    """A type, or "none", and a full name, for a few spellings that are frequent in any news.

    They are those that spaCy gets wrong, and surnames that by themselves mean one person.
    """
    rows = (line.split("\t") for line in (DATA / "known-names.tsv").read_text("utf-8").splitlines())
    return {spelling: (kind, full[0] if full else spelling) for spelling, kind, *full in rows}


@cache
def lexicon(language: str) -> Lexicon:
    """Empty for a language that has none."""
    path = DATA / f"lexicon-{language}.tsv.gz"
    lines = gzip.decompress(path.read_bytes()).decode().splitlines() if path.exists() else []
    entries = [(line[:-2], line[-1]) for line in lines]
    return Lexicon(
        usual={written.lower(): written for written, _ in entries},
        classes={written: kind for written, kind in entries if kind != NOUN},
    )
