import json
from contextlib import suppress
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sqlalchemy import select

from tests import news
from tests.support import disclose, seat_of
from tidings.model.story import Story
from tidings.query.parser import parse
from tidings.query.writing import narrowed
from tidings.store.browsing.ranking import Ranking
from tidings.store.export_paging import export_rows
from tidings.store.input_details import set_tags
from tidings.store.search import mirror, postings, ranking
from tidings.store.search.completion import complete
from tidings.store.search.conditions import matching
from tidings.store.search.facets import count_facets
from tidings.store.search.hits import find
from tidings.store.search.ranking import best_first
from tidings.store.search.results import Search
from tidings.store.search.timeline import Line, main_period
from tidings.store.tables.derived import COMMON_NAME, names, placements
from tidings.store.tables.received import sources, stories

FERRY = "ferry-1 ferry-2 ferry-3 ferry-4 ferry-5"
UNDATED = Story(external_id="undated", source="Old Files", title="A comet of long ago")
SECRET = news.story(
    "secret", 4, "Leaked Mail", "Ferry runs aground off Bergen after storm warning",
    "Inspector Zelda Quist said that the ferry Nordlys ran aground off Bergen in a storm. "
    "Zelda Quist told the Norwegian Coast Guard that Captain Ingrid Halvorsen was warned.",
)  # fmt: skip
EXPECTED = {
    "ferries": FERRY,
    "ferry -helicopter -title:owner": "ferry-1 ferry-2 ferry-4",
    "opera OR (comet NOT telescope)": "opera undated",
    'source:"Evening Post" ferry': "ferry-3 ferry-5",
    "source:ochtend OR source:avond*": "dijk-1 dijk-2",
    "kind:AGENCY": "cup-3 ferry-1 rates-1",
    "author:okafor": "ferry-3",
    "section:SPORT": "cup-1 cup-2",
    "tag:Weather": "ferry-3",
    "tag:europe lang:NL": "dijk-1 dijk-2",
    "person:halvorsen": FERRY,
    'name:"INGRID HALVORSEN"': FERRY,
    'org:"Ingrid Halvorsen"': "",
    "place:accra": "cup-1 cup-3",
    "topic:sport": "cup-1 cup-2 cup-3",
    "medium:video": "",
    "after:2024-03-08": "bees cup-3",
    "comet before:2024-03-05": "comet",
    "comet -after:2000": "undated",
    "https://eveningpost.example/opera?utm_medium=mail": "opera",
    "url:%": "",
    "cafe O'Grady": "bees",
    "???": "",
}


def keys(connection, query, audience="members"):
    """Also checks that the quick way and the SQL condition agree."""
    ids = sorted(find(connection, parse(query), audience).ids.tolist())
    slow = select(placements.c.story_id).where(matching(connection, parse(query), audience))
    assert ids == sorted(connection.scalars(slow)), query
    named = select(stories.c.external_id).where(stories.c.id.in_(ids))
    return " ".join(sorted(connection.scalars(named)))


def facets_of(connection, query, audience="members"):
    return count_facets(connection, find(connection, parse(query), audience), audience)


def test_every_field_on_both_databases(each_db):
    disclose(each_db, [*news.STORIES, UNDATED])
    disclose(each_db, [SECRET], private=True)
    dossier = seat_of(each_db, "ferry-1").dossier_id
    with each_db.write() as connection:
        set_tags(connection, 1, ["Europe"])
        connection.execute(
            sources.update().where(sources.c.name == "Harbour Wire").values(kind="agency")
        )
    with each_db.read() as connection:
        assert {query: keys(connection, query, "visitors") for query in EXPECTED} == EXPECTED
        assert keys(connection, f"dossier:{dossier}") == f"{FERRY} secret"
        best = Search(connection, parse("ferry"), "visitors").dossiers("relevance", 0, 1)[0]
        keyword = best.dossier.keywords[0].upper()
        assert keys(connection, f'keyword:"{keyword}"', "visitors") == FERRY
        assert [each.value for each in complete(connection, "halv", None, "members")] == [
            "Ingrid Halvorsen"
        ]

        for query in ("", "ferry OR ghana"):
            for values in facets_of(connection, query).values():
                for each in values[:3]:
                    assert len(keys(connection, narrowed(query, each.filter)).split()) == each.count

        nested = "".join(f"(w{n} OR ferry " for n in range(14)) + "-(opera)" + ")" * 14
        assert keys(connection, nested) == f"{FERRY} secret"
        assert keys(connection, " OR ".join(["opera", *(f"w{n}" for n in range(199))])) == "opera"
        assert keys(connection, " ".join(f"w{n}s" for n in range(200))) == ""


@pytest.mark.parametrize("common", [3, 20])
def test_completions_are_the_commonest_names_that_the_audience_sees(each_db, common):
    """More stories mention each name than the one before, and the last is hardly in public."""
    counts = [COMMON_NAME + common - 20 + n for n in range(20)]
    rows = [
        {"id": n, "key": f"van zyl {n}", "text": str(n), "stories": count, "public_stories": count}
        for n, count in enumerate(counts)
    ]
    rows[-1]["public_stories"] = 1
    with each_db.write() as connection:
        connection.execute(names.insert().values(type="person"), rows)
        for audience, first in (("members", 19), ("visitors", 18)):
            found = [int(each.value) for each in complete(connection, "zy", "person", audience)]
            assert found == list(range(first, first - 8, -1))
        assert not complete(connection, "yl", "person", "members")


def test_visitors_learn_nothing_of_private_stories(news_db):
    disclose(news_db, [SECRET], private=True)
    with news_db.read() as connection:
        for query in ("zelda", "person:quist", "source:leaked", "url:secret"):
            assert (keys(connection, query), keys(connection, query, "visitors")) == ("secret", "")
        for typed in ("zel", "leak"):
            assert complete(connection, typed, None, "members")
            assert not complete(connection, typed, None, "visitors")
        assert "Leaked" in repr(facets_of(connection, "ferry"))
        seen = repr(facets_of(connection, "ferry", "visitors"))
        seen += repr(Search(connection, parse("ferry"), "visitors").dossiers("relevance", 0, 9))
        assert "Leaked" not in seen and "Zelda" not in seen
    exported = b"".join(export_rows(news_db, "stories", None, "visitors", "jsonl")).splitlines()
    assert [json.loads(line)["origin"] for line in exported] == [None] * len(news.STORIES)


def test_order_paging_and_copies(news_db):
    disclose(news_db, [UNDATED])
    with news_db.read() as connection:

        def listed(query, sort, offset=0, limit=50):
            found = Search(connection, parse(query), "members").stories(sort, offset, limit)
            return [story.external_id for story in found]

        assert listed("mensah", "relevance")[0] == "cup-2"
        assert listed("ghana OR comet", "newest") == ["cup-3", "cup-2", "cup-1", "comet", "undated"]
        assert listed("ghana OR comet", "oldest") == ["comet", "cup-1", "cup-2", "cup-3", "undated"]
        pages = [key for at in range(0, 20, 3) for key in listed("the", "relevance", at, 3)]
        assert pages == listed("the", "relevance")

        count, reports = Search(connection, parse("ferry"), "members").reports("oldest", 0, 9)
        assert (count, reports[0].copies) == (4, [seat_of(news_db, "ferry-2").story_id])
        only_the_copy = Search(connection, parse("ferry source:ledger"), "members")
        assert only_the_copy.reports("oldest", 0, 9)[0] == 1


def test_the_columns_in_memory_follow_every_change(news_db, monkeypatch):
    monkeypatch.setattr(postings, "_WORTH_KEEPING", 1)
    monkeypatch.setattr(postings, "_LARGE", 1)

    def everything(connection):
        queries = "", "the", "benedetti OR ghana", "author:okafor", "topic:sport", "person:quist"
        ranked = Ranking.of(connection, "visitors", parse("the"), "storylines")
        return (
            [keys(connection, each, who) for each in queries for who in ("members", "visitors")],
            facets_of(connection, "the"),
            ranked.listing("size", "several", 1, 20),
        )

    def check(connection):
        from_memory = everything(connection)
        with monkeypatch.context() as cold:
            cold.setattr(mirror.Mirror, "is_loaded", lambda *_: False)
            assert from_memory == everything(connection)

    mirror.load_mirrors(news_db)
    edited = replace(news.LONE[1], text=news.LONE[1].text + " Carla Benedetti will conduct it.")
    with news_db.read() as first:
        at_first = everything(first)
        monkeypatch.setattr(mirror.Mirror, "_read", None)  # from here on, only changes are read
        for batch, private in (([edited, UNDATED], None), ([SECRET], True), (news.CUP, True)):
            with news_db.read() as before:
                check(before)
                disclose(news_db, batch, private)
                with news_db.read() as after:
                    check(after)
                check(before)
        assert everything(first) == at_first


def test_a_word_that_most_stories_have_is_not_weighed_in_the_text(news_db, monkeypatch):
    def scores(text):
        with news_db.read() as connection:
            hits = find(connection, parse("ferry"), "members")
            return ranking.story_scores(connection, parse(text), hits, "relevance").tolist()

    assert scores("ferry OR the") != scores("ferry OR zeppelin")
    monkeypatch.setattr(ranking, "_SAYS_NOTHING", len(FERRY.split()))
    monkeypatch.setattr(ranking, "_TITLE_WEIGHT", 0)
    assert scores("ferry OR the") == scores("ferry OR zeppelin") == scores("ferry")


def test_a_change_that_is_rolled_back_leaves_no_trace_in_memory(news_db):
    mirror.load_mirrors(news_db)
    dossier = seat_of(news_db, "ferry-1").dossier_id
    with suppress(InterruptedError), news_db.write() as connection:
        connection.execute(placements.delete().where(placements.c.dossier_id == dossier))
        mirror.take_revision(connection, [dossier])
        assert keys(connection, "ferry") == ""
        raise InterruptedError
    with news_db.write() as connection:
        mirror.take_revision(connection, ())
    with news_db.read() as connection:
        assert keys(connection, "ferry") == FERRY


@given(
    st.lists(st.tuples(st.sampled_from([-np.inf, 0, 1, 2]), st.integers(0, 3))), st.integers(0, 9)
)
def test_the_best_few_are_the_start_of_the_whole_order(rows, count):
    scores, moments = np.array([r[0] for r in rows], float), np.array([r[1] for r in rows], int)
    ids = np.arange(len(rows))
    whole = sorted(ids, key=lambda at: (*rows[at], at), reverse=True)
    assert best_first(scores, moments, ids, count).tolist() == whole[:count]


@pytest.mark.parametrize(("stray", "first"), [(date(1990, 1, 1), 10), (date(2024, 3, 1), 1)])
def test_a_far_stray_does_not_stretch_the_chart(stray, first):
    days = {stray: 1, date(2024, 3, 10): 60, date(2024, 3, 20): 60}
    period = main_period([Line("", 121, days)])
    assert (period.first, period.last) == (date(2024, 3, first), date(2024, 3, 20))
