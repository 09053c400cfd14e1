import pytest
from hypothesis import given
from hypothesis import strategies as st

from tidings.query.parser import parse
from tidings.query.snippets import snippet, sought_words

FILLER = "Nothing of note happened in the village that week. " * 12


def quote(text, query, language="en"):
    return snippet(text, sought_words(parse(query)), language)


def marked(passage):
    return [text for text, is_marked in passage.runs() if is_marked]


@pytest.mark.parametrize(
    ("sentence", "query", "language", "expected"),
    [
        ("The Elections are near.", "election", "en", ["Elections"]),
        ("Bees were dying fast.", "die", "en", ["dying"]),
        ("Zij hebben gewerkt aan het werk.", "werk", "nl", ["gewerkt", "werk"]),
        ("Un\xa0bel\xa0Été à Paris.", "ete", "fr", ["Été"]),
        ("Le CAFÉ est fermé.", "cafe", "fr", ["CAFÉ"]),
        ("Un café. Il pleut. La cafetière.", "cafe", "fr", ["café"]),
        ("A ban on travel, or a travel ban.", '"travel ban"', "en", ["travel ban"]),
        ("Negotiations began in the U.S. today.", "negotiat* us", "en", ["Negotiations", "U.S"]),
        ("Mrs O’Grady's bees.", "O'Grady -bees", "en", ["O’Grady"]),
        ("Later Visser spoke.", 'person:"Anneke Visser"', "en", ["Visser"]),
        ("東京都で地震があった。", "東京都 震", "ja", ["東京都", "震"]),
    ],
)
def test_the_matching_words_are_found_and_marked(sentence, query, language, expected):
    passage = quote(f"{FILLER}{sentence} {FILLER}", query, language)
    assert marked(passage) == expected
    assert passage.text.startswith(sentence)
    assert not passage.cut_before


def test_the_passage_with_most_of_the_query_wins():
    text = f"A ferry sailed. {FILLER}The ferry met a storm. {FILLER}"
    assert marked(quote(text, "ferry storm")) == ["ferry", "storm"]


def test_without_a_match_the_story_opens():
    passage = quote(FILLER, "source:post")
    assert (passage.start, passage.marks, passage.cut_after) == (0, [], True)


def test_a_match_deep_in_a_sentence_has_words_before_it():
    passage = quote("and so " * 54 + "a ferry " + "and so " * 60, "ferry")
    assert passage.cut_before and passage.cut_after
    assert passage.marks[0][0] - passage.start > 50


@given(st.text(" .\nAbé中'", max_size=700), st.text(" .\nAbé中'", max_size=300))
def test_a_passage_is_a_span_of_the_story(before, after):
    text = f"{before} ferry {after}"
    passage = quote(text, "ferry")
    assert passage.text == text[passage.start : passage.end]
    assert "".join(piece for piece, _ in passage.runs()) == passage.text
    assert marked(passage) == ["ferry"]
