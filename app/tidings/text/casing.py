"""Ordinary case for text in capitals or Title Case, where a capital says nothing about names."""

import re
from itertools import pairwise

from tidings.text.wordlists import lexicon, stop_words

CONTEXT = 3000  # characters of the story in which a title's words are looked up
LONGEST_ACRONYM = 4  # an unknown word this short stays in capitals

_WORDS = re.compile(r"([^\W\d_]+(?:['’](?![sS]\b)[^\W\d_]+)*|['’][sS]\b)")
_ALL_BUT_SMALL_LETTERS = bytes(byte for byte in range(128) if not chr(byte).islower())
_NUMBER_ENDINGS = ("s", "st", "nd", "rd", "th")
_LOOKS_COMMON = re.compile(r".{3,}(?:ed|ing|ly|ness|iest|tions?|ments?|ous|ful|less|able|ity|ize)")
_ENDING = re.compile(r"(?:est|s)$")
# After these, US is the pronoun.
_TAKE_AN_OBJECT = (
    "about among for gave give gives help join joining joins let of show shows tell tells told with"
)
_BEFORE_PRONOUN = frozenset(_TAKE_AN_OBJECT.split())


def is_title_case(title: str) -> bool:
    """Styles differ on the short words, so only the longer ones count."""
    words = [word for word in title.split() if len(word) > 3 and word[0].isalpha()]
    return len(words) > 1 and sum(map(str.islower, words)) < 0.15 * len(words)


def is_shouted(text: str) -> bool:
    """Captions are in capitals but for the odd `McCAIN` or garbled letter."""
    sample = text[:400]
    plain_small = len(sample.encode("ascii", "ignore").translate(None, _ALL_BUT_SMALL_LETTERS))
    if sample[1:20].islower() or 5 * plain_small >= len(sample):
        return False  # the rest cannot outweigh them
    return sum(map(str.isupper, sample)) > 4 * sum(map(str.islower, sample))


def restore_case(text: str, language: str, context: str = "") -> str:
    """Write each word as `context` does, or else as the language usually does."""
    parts = _WORDS.split(text)
    shouted = is_shouted(text)
    context = context[:CONTEXT].replace("\n", " ")
    lower = [word.lower() for word in parts[1::2]]
    words = [_usual_case(word, language, context, shouted) for word in parts[1::2]]
    for place, word in enumerate(lower):
        before, after = parts[2 * place], parts[2 * place + 2]
        is_article = word == "a" and after.isspace() and not before.endswith((".", "-", "/"))
        is_pronoun = shouted and word == "us" and lower[place - 1] in _BEFORE_PRONOUN
        if is_article or is_pronoun or (before[-1:].isdigit() and word in _NUMBER_ENDINGS):
            words[place] = word
    names = lexicon(language).usual
    for place, pair in enumerate(map(" ".join, pairwise(lower))):
        if name := names.get(pair):
            words[place : place + 2] = name.split()
    parts[1::2] = words
    return "".join(parts)


def _usual_case(word: str, language: str, context: str, shouted: bool) -> str:
    lower = word.lower()
    if lower[0] in "'’":
        return lower
    if lower[:2] in ("i'", "i’"):
        return word.capitalize()
    if len(word) == 1 or word == "US" or not (shouted or word.istitle()):
        return word
    if lower.replace("’", "'") in stop_words(language):
        return lower
    capitalised = word.title() if word[1] in "'’" else word.capitalize()
    if context:
        if f" {lower} " in context:
            return lower
        if f" {capitalised}" in context:
            return capitalised
    own = lexicon(language).usual
    if usual := own.get(lower):
        return usual
    if (usual := lexicon("en").usual.get(lower)) and usual != lower:
        return usual  # names are much the same in every language
    if language != "en":
        return lower if shouted else word
    root = _ENDING.sub("", lower)
    if _LOOKS_COMMON.fullmatch(lower) or (len(root) > 3 and own.get(root) == root):
        return lower
    return word if len(word) <= LONGEST_ACRONYM else capitalised
