import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tidings.text.sentences import LONGEST_SENTENCE, sentence_spans


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Mr. Voss met Gen. A. B. Ortega on Jan. 5.", "They talked."],
        ["The U.S. Senate voted.", "It passed in the U.S.", "The bill now goes on."],
        ["Acme Inc. Chairman Lee resigned from Acme Inc.", "He gave no reason."],
        ['"Why now?" Voss asked.', '"We had no choice."', "Prices rose 3.5 per cent."],
        ["Die Wahl ist am 3. Oktober.", "Alle warten."],
        ["« Nous partons. »", "Il est sorti."],
    ],
)
def test_splitting(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_line_end_in_wrapped_wire_text_ends_nothing():
    text = "The harbour board said it\nwould close Pier\nNine for repairs\n    Work starts soon."
    assert sentences(text) == [text[: text.index("\n    ")], "Work starts soon."]


def test_a_line_end_in_other_text_ends_a_heading():
    assert sentences("Harbour closed\nWork starts soon.") == ["Harbour closed", "Work starts soon."]


def test_full_stops_of_a_script_without_spaces():
    assert sentences("地震があった。電車が止まった。") == ["地震があった。", "電車が止まった。"]


def test_text_without_stops_is_cut_between_words():
    pieces = sentences("word " * 1000)
    assert max(map(len, pieces)) <= LONGEST_SENTENCE
    assert " ".join(pieces).split() == ["word"] * 1000


@settings(derandomize=True, deadline=None)
@given(st.text(alphabet='Aa .?"\n1»'))
def test_nothing_but_white_space_is_lost(text):
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
