import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tidings.query.words import (
    LONGEST_TERM,
    find_words,
    fold,
    index_terms,
    name_key,
    split_words,
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("O'Grady's F-16", ["o", "grady", "f", "16"]),
        ("AT&T", ["at", "t"]),
        ("the U.S.'s U.S.-led raid", ["the", "us", "us", "led", "raid"]),
        ("COVID-19", ["covid", "19"]),
        ("l’Élysée", ["l", "elysee"]),
        ("Straße in Łódź", ["strasse", "in", "lodz"]),
        ("ver\u00adkiezing", ["verkiezing"]),
        ("東京都 2024年", ["東京", "京都", "2024", "年"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
    ],
)
def test_splitting(text, words):
    assert split_words(text) == words


def test_composed_and_decomposed_accents_fold_alike():
    assert fold("Müller") == fold("Mu\u0308ller") == "muller"


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("en", "elections", "Election"),
        ("nl", "verkiezingen", "verkiezing"),
        ("de", "Wahlen", "Wahl"),
        ("fr", "élections", "election"),
        ("es", "elecciones", "elección"),
    ],
)
def test_a_query_meets_the_index_in_each_language(language, one, other):
    assert index_terms(one, language) == index_terms(other, language)


def test_other_languages_are_not_stemmed():
    assert index_terms("Elections", "it") == ["elections"]


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_terms_hold_nothing_that_a_query_language_could_read(text):
    for word in find_words(text):
        assert 0 < len(word.folded) <= LONGEST_TERM
        assert not any(c.isascii() and not c.isalnum() for c in word.folded)
        assert 0 <= word.start < word.end <= len(text)


def test_name_keys():
    assert name_key("U.S.") == name_key("US") == name_key("United States")
    assert name_key("Texaco Inc.") == name_key("TEXACO")
    assert name_key("Erdoğan’s") == name_key("Erdogan")
    assert name_key("Bill Clinton") != name_key("Hillary Clinton")
