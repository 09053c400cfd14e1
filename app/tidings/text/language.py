"""Which language a story is in.

Most English text gives itself away by its stop words, at a tenth of the cost of py3langid. That
model is asked about the rest, with a prior, since a few words alone can look like anything.
"""

import re
from functools import cache
from typing import Any

from tidings.query.words import STEMMED_LANGUAGES
from tidings.text.wordlists import lexicon, stop_words

DEFAULT = "en"
OPENING = 300  # characters; more hardly ever changes the answer
# In the model's log probabilities, of which a telling word is worth 5 to 10.
PRIORS = {"en": 14.0, "nl": 8.0, "de": 8.0, "fr": 8.0, "es": 8.0}
STOP_WORD_EVIDENCE = 3.0
ENGLISH_WORD_EVIDENCE = 4.0

# English stop words that are frequent in some other language too.
_SHARED = "a am an are as at be by come do done for had have he her i if in is just me most my no"
_SHARED += " of on once or over per so to us was we will also via"
_WORD = re.compile(r"[^\W\d_]+")


def detect_language(title: str, text: str) -> str:
    """An ISO 639 code. Text without any words counts as English."""
    opening = (text[:OPENING] if len(text) >= OPENING else f"{title[:OPENING]} {text}").lower()
    if _is_plainly_english(set(opening.split())):
        return DEFAULT
    words = _WORD.findall(opening)
    if not words or (opening.isascii() and _are_mostly_english(words)):
        return DEFAULT
    return _ask_model(opening, words)


def load_language_model() -> None:
    _model()


def _is_plainly_english(words: set[str]) -> bool:
    english = len(words & _english_stop_words())
    return english >= max(2, len(words) / 12, 2 * len(words & _foreign_stop_words()))


def _are_mostly_english(words: list[str]) -> bool:
    usual, foreign = lexicon(DEFAULT).usual, _foreign_stop_words()
    return 4 * len([word for word in words if word not in usual or word in foreign]) <= len(words)


def _ask_model(opening: str, words: list[str]) -> str:
    scores: dict[str, float] = dict(_model().rank(opening))
    del scores["zxx"]  # "no linguistic content"
    distinct = set(words)
    for language, prior in PRIORS.items():
        scores[language] += prior + STOP_WORD_EVIDENCE * len(stop_words(language) & distinct)
    usual = lexicon(DEFAULT).usual
    english = {word for word in words if len(word) > 3 and usual.get(word) == word}
    scores[DEFAULT] += ENGLISH_WORD_EVIDENCE * len(english - _foreign_stop_words())
    return max(scores, key=scores.__getitem__)


@cache
def _english_stop_words() -> frozenset[str]:
    return stop_words(DEFAULT) - set(_SHARED.split())


@cache
def _foreign_stop_words() -> frozenset[str]:
    foreign = frozenset().union(*map(stop_words, STEMMED_LANGUAGES)) - stop_words(DEFAULT)
    return frozenset(word for word in foreign if len(word) > 1)


@cache
def _model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
