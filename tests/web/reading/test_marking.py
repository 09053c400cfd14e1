from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from tidings.store.browsing.story import StoryName
from tidings.web.changes import changes
from tidings.web.marking import Marker

NAMES = [
    StoryName(1, "Ann Berg", "person", ("Berg",)),
    StoryName(2, "AT&T", "org", ()),
    StoryName(3, "東京", "place", ()),
]


def marked(text, at=None):
    marker = Marker(NAMES, lambda name_id: f"/names/{name_id}")
    return html.fragment_fromstring(marker.paragraphs(text, at), create_parent="div")


def links(text):
    return [(link.text, link.get("href")) for link in marked(text).iter("a")]


def test_names_are_linked_in_each_spelling_but_not_inside_other_words():
    assert links("Ann Berg left AT&T for Bergen. Berg is back.") == [
        ("Ann Berg", "/names/1"),
        ("AT&T", "/names/2"),
        ("Berg", "/names/1"),
    ]


def test_a_name_is_found_in_a_script_without_spaces():
    assert links("昨日東京で雨") == [("東京", "/names/3")]


def test_a_place_across_paragraphs_is_marked_in_each_and_has_one_anchor():
    page = marked("One two.\n\nThree four.", at=(4, 15))
    assert [(mark.text, mark.get("id")) for mark in page.iter("mark")] == [
        ("two.", "at"),
        ("Three", None),
    ]


def test_wrapped_lines_are_not_paragraphs():
    assert len(marked("A line that\nwas wrapped.\n\nAnother.")) == 2
    assert len(marked("A paragraph.\nAnother.")) == 2


def test_a_wall_of_text_is_broken_between_sentences():
    paragraphs = [each.text for each in marked("We asked Prof. Jones about the matter. " * 60)]
    assert len(paragraphs) > 3
    assert all(each.startswith("We asked") for each in paragraphs)


PIECES = st.sampled_from(["Berg", "AT&T", "<b>", "&amp;", " ", "\n", ". ", "x", '"'])
TEXTS = st.lists(PIECES, max_size=20).map("".join)


@given(TEXTS, st.integers(0, 40), st.integers(1, 40))
def test_text_stays_text_wherever_the_mark_falls(text, start, length):
    page = marked(text, (start, start + length))
    assert "".join(page.text_content().split()) == "".join(text.split())
    assert {each.tag for each in page.iter()} <= {"div", "p", "a", "mark"}


@given(TEXTS, TEXTS)
def test_changes_spell_out_both_versions(old, new):
    pieces = changes(old, new)
    assert "".join(piece.text for piece in pieces if piece.kind != "added") == old
    assert "".join(piece.text for piece in pieces if piece.kind != "removed") == new


def test_a_change_is_shown_word_by_word_between_abridged_context():
    around = "Nothing changes here. " * 4000
    pieces = changes(f"{around}Nine were hurt. {around}", f"{around}Ten were hurt. {around}")
    assert [(p.kind, p.text) for p in pieces if p.kind != "kept"] == [
        ("removed", "Nine "),
        ("added", "Ten "),
    ]
    assert sum(len(piece.text) for piece in pieces) < 400
