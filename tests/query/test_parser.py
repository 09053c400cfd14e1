from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tidings.query.errors import QueryError
from tidings.query.parser import parse
from tidings.query.tree import NOTHING, And, Days, Filter, Near, Not, Or, Within, Words, conjuncts
from tidings.query.writing import filter_text, narrowed


def words(text, **options):
    return Words(tuple(text.split()), **options)


A, B, C = words("aa"), words("bb"), words("cc")
PIECES = (
    *("aa", "bb*", "OR", "AND", "NOT", "NEAR", "NEAR/3", "-", "(", ")", '"', "“", "”", "~2", "*"),
    *("title:", "source:", "after:", "dossier:", "2017", "\\", "é", "中", "\0", " ", " ", " "),
)
queries = st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text()


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("  ", None),
        ("AA bb", And((A, B))),
        ("aa AND bb OR cc", Or((And((A, B)), C))),
        ("aa (bb OR cc)", And((A, Or((B, C))))),
        ("aa -bb NOT(cc)", And((A, Not(B), Not(C)))),
        ('"aa bb"', words("aa bb")),
        ("“aa bb”", words("aa bb")),
        ("„aa bb“", words("aa bb")),
        ("aa*", words("aa", prefix=True)),
        ("aa NEAR bb", Near(A, B, 10)),
        ('"aa bb cc"~2', And((Near(A, B, 2), Near(B, C, 2)))),
        ("(aa OR bb) NEAR/0 cc", Or((Near(A, C, 0), Near(B, C, 0)))),
        ("Title:(aa -bb)", And((words("aa", title_only=True), Not(words("bb", title_only=True))))),
        ("place:OR", Filter("place", "OR")),
        ("source:reut*", Filter("source", "reut", prefix=True)),
        ('-org:"AT&T"', Not(Filter("org", "AT&T", whole=True))),
        ("after:2017/3", Days(first=date(2017, 3, 1))),
        ("before:2017", Days(last=date(2016, 12, 31))),
        ("dossier:7", Within("dossier", 7)),
    ],
)
def test_syntax(text, meant):
    assert parse(text) == meant


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("O'Grady", words("o grady")),
        ("F-16", words("f 16")),
        ("AT&T", words("at t")),
        ("U.S.", words("us")),
        ("covid-19", words("covid 19")),
        ("401(k)", words("401 k")),
        ('Trump: "wiretap', And((words("trump"), words("wiretap")))),
        ("Source: aa", And((words("source"), A))),
        ("aa - bb &", And((A, B))),
        ("aa or bb", And((A, words("or"), B))),
        ("ORDER", words("order")),
        ("?!", NOTHING),
    ],
)
def test_ordinary_text_just_searches(text, meant):
    assert parse(text) == meant


def test_a_pasted_link_finds_its_story_or_a_mention():
    link, mention = parse("https://www.news.example/a_(b)/?utm_source=mail#top").parts
    assert link == Filter("url", "news.example/a_(b)")
    assert mention.words[:4] == ("https", "www", "news", "example")


@pytest.mark.parametrize(
    ("text", "place", "problem"),
    [
        ("aa AND", "AND", "needs something after"),
        ("OR aa", "OR", "needs something before"),
        ("aa (bb (cc)", "(", "never closed"),
        ("aa) bb", ")", "never opened"),
        ("aa ()", ")", "empty"),
        ("aa after:yesterday", "yesterday", "Write a date"),
        ("before:2017-02-30", "2017-02-30", "no such date"),
        ("medium:tv", "tv", "text, audio or video"),
        ("dossier:99999999999", "99999999999", "number"),
        ("aa b*", "b*", "at least 2"),
        ("aa NEAR/51 bb", "NEAR/51", "at most 50"),
        ("aa NEAR source:bb", "NEAR", "joins words"),
    ],
)
def test_an_error_points_at_its_place(text, place, problem):
    with pytest.raises(QueryError, match=problem) as raised:
        parse(text)
    assert (raised.value.start, raised.value.end) == (
        text.index(place),
        text.index(place) + len(place),
    )


@pytest.mark.parametrize(
    "text", ["a" * 4001, "aa " * 201, "(" * 1500 + "aa" + ")" * 1500, "NOT " * 900 + "a"]
)
def test_limits(text):
    with pytest.raises(QueryError, match="at most"):
        parse(text)


@given(queries)
def test_any_text_parses_or_is_pointed_at(text):
    try:
        assert (parse(text) is None) == (text.replace("\0", " ").strip() in ("", "*"))
    except QueryError as error:
        assert 0 <= error.start < error.end <= len(text)


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0")))
def test_a_written_filter_means_its_value(value):
    assert parse(filter_text("person", value)) == Filter("person", value.strip(), whole=True)


@given(queries)
def test_narrowing_keeps_the_query_and_adds_the_filter(text):
    try:
        before = set(conjuncts(parse(text)))
    except QueryError:
        return
    after = set(conjuncts(parse(narrowed(text, 'source:"The Post"'))))
    assert after - {NOTHING} == before - {NOTHING} | {Filter("source", "The Post", whole=True)}
