from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sqlalchemy import func, select

from tests import news
from tidings.model.story import Story
from tidings.model.story_identity import content
from tidings.store.housekeeping.stories import delete_stories
from tidings.store.inputs import add_input
from tidings.store.matching import fingerprint
from tidings.store.receiving import receive
from tidings.store.rezone import set_time_zone
from tidings.store.tables.received import sources, stories, versions

FERRY, RATES = news.FERRY[2], news.RATES[0]


def store(db, *batch, **options):
    with db.write() as connection:
        return receive(connection, add_input(connection, "api", "test", "test"), batch, **options)


def rows(db, *columns):
    with db.read() as connection:
        return connection.execute(select(*columns).order_by(columns[0])).all()


def test_reading_again_adds_nothing(each_db):
    first, second = store(each_db, *news.STORIES), store(each_db, *news.STORIES)
    assert (first.added, second.added, second.known) == (len(news.STORIES), 0, len(news.STORIES))
    assert first.story_ids == second.story_ids


def test_an_edit_becomes_the_current_version_and_keeps_the_first_date(each_db):
    later = datetime(2024, 3, 9, tzinfo=UTC)
    edited = replace(FERRY, text=FERRY.text.replace("212", "214"), published=later)
    store(each_db, FERRY)
    assert store(each_db, edited).updated == 1
    assert store(each_db, FERRY).known == 1
    assert rows(each_db, stories.c.version, stories.c.published) == [(2, FERRY.published)]
    assert [text for _, text in rows(each_db, *versions.c["number", "text"])] == [
        FERRY.text,
        edited.text,
    ]


def test_unrelated_text_under_a_known_id_is_a_new_story(each_db):
    one, other = (replace(s, external_id="1", source="Desk", url=None) for s in (FERRY, RATES))
    assert store(each_db, one).added == store(each_db, other).added == 1
    assert store(each_db, one, other).known == 2


def test_tracking_parameters_do_not_make_a_new_story(db):
    plain = replace(FERRY, external_id=None, url="https://www.post.example/ferry/")
    tracked = replace(plain, url="http://post.example/ferry?utm_source=mail#top")
    receipt = store(db, plain, tracked)
    assert (receipt.added, receipt.known) == (1, 1)


def test_without_id_or_address_source_day_and_content_decide(db):
    bare = replace(FERRY, external_id=None, url=None)
    rewrapped = replace(bare, text=bare.text.replace(". ", ".\n"), source=bare.source.upper())
    receipt = store(db, bare, rewrapped, replace(bare, source="Another"))
    assert (receipt.added, receipt.known) == (2, 1)


def test_corrected_settings_change_stories_instead_of_adding_them(each_db):
    misread = Story(title=FERRY.title, published=datetime(2024, 4, 3, tzinfo=UTC), source="file")
    right = replace(misread, published=datetime(2024, 3, 4, tzinfo=UTC), source="Evening Post")
    [story_id] = store(each_db, misread).story_ids
    assert store(each_db, right, corrected=set()).story_ids == [story_id]
    with each_db.read() as connection:
        stored = connection.execute(select(stories.c.published, sources.c.name).join(sources)).all()
    assert stored == [(right.published, "Evening Post")]
    assert store(each_db, right).known == 1


def test_a_story_deleted_for_good_does_not_come_back(each_db):
    ids = store(each_db, FERRY).story_ids
    with each_db.write() as connection:
        delete_stories(connection, ids, for_good=True)
    store(each_db, FERRY)
    assert rows(each_db, func.count(stories.c.id)) == [(0,)]


def test_a_date_without_a_time_stays_on_its_day_in_every_zone(each_db):
    midnight = datetime(2024, 3, 4, tzinfo=UTC)
    timed, dated = replace(FERRY, published=midnight), replace(RATES, published=midnight)
    store(each_db, timed, replace(dated, day_only=True), Story(title="Undated"))
    with each_db.write() as connection:
        set_time_zone(connection, "America/Los_Angeles")
    days = [day for _, day in rows(each_db, stories.c.id, stories.c.day)]
    assert days == [midnight.toordinal() - 1, midnight.toordinal(), None]


@given(st.text(st.sampled_from("ab \n") | st.characters(categories=["Z", "Cc"])))
def test_content_is_blind_to_the_kind_and_amount_of_space(text):
    assert content(Story(text=text)) == "\n" + " ".join(text.split())


def test_keys_and_digests_are_those_of_stories_stored_earlier():
    told = Story(title=" Ferry  back", text="At\xa0last,\n\n  it sails. ", source="The  Post")
    readings = told, replace(told, external_id="7"), replace(told, url="https://post.example/a/")
    assert [(match.key, match.digest) for match in map(fingerprint, readings)] == [
        (4526270924146158497, 4188148924478938551),
        (5234706851843786991, 4188148924478938551),
        (3660624958815720851, 4188148924478938551),
    ]


@pytest.mark.parametrize(
    ("changes", "returns"),
    [
        ({"text": FERRY.text.replace("212", "214"), "title": "", "published": None}, False),
        ({"text": f"{FERRY.text} {RATES.text}", "title": "Latest", "published": None}, False),
        ({"text": "Withdrawn by the desk."}, False),
        ({"text": RATES.text, "title": RATES.title, "published": RATES.published}, True),
    ],
    ids=["corrected", "extended", "rewritten", "other news under its id"],
)
def test_nor_does_an_edit_of_a_story_deleted_for_good(each_db, changes, returns):
    story = replace(FERRY, external_id="1", url=None)
    ids = store(each_db, story).story_ids
    with each_db.write() as connection:
        delete_stories(connection, ids, for_good=True)
    assert store(each_db, replace(story, **changes)).added == returns
