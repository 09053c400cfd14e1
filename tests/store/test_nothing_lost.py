"""Sequences of events in which data was easy to lose or to leak."""

from datetime import date

import pytest
from msgspec.structs import replace
from sqlalchemy import select

from tests import news
from tests.inputs.broadcasts import shows
from tests.support import disclose, dossiers, rebuild, seat_of, work
from tidings.inputs.broadcasts.stories import stories_of
from tidings.model.story import Story
from tidings.store import rebuilding
from tidings.store.browsing.dossier import find_card
from tidings.store.correcting.actions import Corrector
from tidings.store.correcting.history import undo
from tidings.store.generation import NEXT
from tidings.store.housekeeping.stories import delete_input, delete_stories
from tidings.store.inputs import add_input
from tidings.store.jobs import queue_job
from tidings.store.pending import count_pending
from tidings.store.privacy import set_input_privacy, set_privacy
from tidings.store.receiving import receive
from tidings.store.tables.bursts import burst_stories, bursts
from tidings.store.tables.corrections import story_pins
from tidings.store.tables.derived import pending
from tidings.store.tables.received import stories
from tidings.store.withdrawal import exclude, set_aside
from tidings.worker import housekeeping, reading

FERRY = news.FERRY[2]


def store(connection, *batch, name="test", **options):
    return receive(connection, add_input(connection, "api", name, name), batch, **options)


def segments(lines):
    return stories_of(Story(external_id="news-2024-03-04", source="Radio"), shows.cues(lines))


def included(connection):
    query = select(stories.c["id", "start"]).where(stories.c.excluded.is_(None))
    return dict(connection.execute(query).all())


def test_a_mail_stays_private_when_another_input_that_brought_it_is_made_public(each_db):
    with each_db.write() as c:
        store(c, replace(FERRY, private=True), name="mail")
        store(c, FERRY, news.RATES[0], name="wire")
        for private in (True, False):
            set_input_privacy(c, add_input(c, "api", "wire", "wire"), private)
        assert dict(c.execute(select(stories.c["id", "private"])).all()) == {1: True, 2: False}


def test_a_story_made_private_is_not_quoted_by_the_dossier_that_it_just_left(news_db):
    cup, opera = (seat_of(news_db, key).dossier_id for key in ("cup-1", "opera"))
    with news_db.write() as c:
        quoted = find_card(c, "visitors", "dossier", cup).headline_source
        Corrector(c, None, cup).move([quoted.story], opera)
        set_privacy(c, stories.c.id == quoted.story, True)
        assert quoted.text not in repr(find_card(c, "visitors", "dossier", cup))


def test_visitors_lose_a_burst_as_soon_as_one_of_its_stories_is_private(news_db):
    story_id = seat_of(news_db, "ferry-3").story_id
    with news_db.write() as c:
        for audience in ((True, False), (False, True)):
            c.execute(bursts.insert().values((7, *audience, 1, 1, 9.0, 5, ["Nordlys"], b"")))
            c.execute(burst_stories.insert().values((7, *audience, story_id, 1)))
        set_privacy(c, stories.c.id == story_id, True)
        assert c.scalars(select(bursts.c.for_visitors).where(bursts.c.id == 7)).all() == [False]


def test_a_dossier_with_an_excluded_story_can_be_corrected_again(news_db):
    seat = seat_of(news_db, "cup-1")
    with news_db.write() as c:
        Corrector(c, None, seat.dossier_id).rename("First")
        exclude(c, {seat.story_id: "advert"})
        Corrector(c, None, seat.dossier_id).rename("Second")
        assert find_card(c, "members", "dossier", seat.dossier_id).headline == "Second"


def test_a_correction_outlives_the_stories_that_it_was_made_on(db):
    disclose(db, news.FERRY[:2])
    first = seat_of(db, "ferry-1")
    with db.write() as c:
        split_off = Corrector(c, None, first.dossier_id).split([seat_of(db, "ferry-2").story_id])
    disclose(db, news.FERRY[2:])
    expected = {dossier: keys - {"ferry-1", "ferry-2"} for dossier, keys in dossiers(db).items()}
    with db.write() as c:
        delete_stories(c, [1, 2], for_good=True)
        assert included(c).keys() == set(c.scalars(select(story_pins.c.story_id)))
    rebuild(db)
    assert dossiers(db) == {d: expected[d] for d in (first.dossier_id, split_off) if expected[d]}


def test_the_link_to_a_storyline_outlives_its_undoing(news_db):
    comet, opera = (seat_of(news_db, key).dossier_id for key in ("comet", "opera"))
    with news_db.write() as c:
        Corrector(c, None, comet).join_storyline_of(opera)
        line = find_card(c, "members", "dossier", comet).storyline
        undo(c, None, 1)
        assert find_card(c, "members", "storyline", line).id in (comet, opera)


def test_an_edit_brings_a_missing_date_and_ends_an_exclusion(each_db):
    with each_db.write() as c:
        store(c, replace(FERRY, published=None, excluded="advert"))
        assert store(c, replace(FERRY, title="212 saved")).updated == 1
        stored = c.execute(select(stories.c["day", "excluded"])).all()
    assert stored == [(date(2024, 3, 4).toordinal(), None)]


def test_a_deleted_story_stays_away_when_its_input_is_read_with_another_source(db):
    with db.write() as c:
        delete_stories(c, store(c, FERRY).story_ids, for_good=True)
        renamed = replace(FERRY, source="The Post")
        assert store(c, renamed, corrected=set()).added == store(c, renamed).added == 0


def test_a_deleted_segment_keeps_out_no_other_that_opens_alike(db):
    first, second = (
        replace(FERRY, external_id=f"show#t={start}", start=start, title="Welcome back", text=text)
        for start, text in ((0.0, FERRY.text), (600.0, news.RATES[0].text))
    )
    with db.write() as c:
        delete_stories(c, store(c, first).story_ids, for_good=True)
        assert store(c, replace(first, start=2.0), second).story_ids == [0, 2]


def test_an_input_takes_along_the_stories_that_another_gave_up_meanwhile(db, monkeypatch):
    with db.write() as c:
        store(c, FERRY, name="other")
        store(c, FERRY, news.RATES[0])
        other, removed = (add_input(c, "api", name, name) for name in ("other", "test"))
        queue_job(c, "remove", "Remove", removed)

    def as_another_worker_removes_the_other(c, story_ids, for_good):
        delete_input(c, other)
        return delete_stories(c, story_ids, for_good=for_good)

    monkeypatch.setattr(housekeeping, "delete_stories", as_another_worker_removes_the_other)
    work(db)
    with db.read() as c:
        assert included(c) == {}


def test_a_rebuild_gives_a_story_that_was_set_aside_another_try(db):
    with db.write() as c:
        set_aside(c, {store(c, FERRY).story_ids[0]: "its analysis failed (out of memory)"})
    work(db)
    assert dossiers(db) == {}
    rebuild(db)
    assert list(dossiers(db).values()) == [{"ferry-3"}]


def test_a_rebuild_takes_each_latecomer_once(db):
    with db.write() as c:
        rebuilding.begin_generation(c)
        store(c, *news.FERRY)
        passed_on = rebuilding.queue_latecomers(c, set())
        c.execute(NEXT[pending].delete())
        store(c, replace(FERRY, title="212 saved"), news.RATES[0])
        rebuilding.queue_latecomers(c, passed_on)
        assert count_pending(c, NEXT) == 2


@pytest.mark.parametrize("pause", [2, 90])
def test_captions_that_start_later_edit_their_stories(each_db, pause):
    first, later = segments(shows.MARKED), segments([pause, *shows.MARKED])
    with each_db.write() as c:
        ids = store(c, *first).story_ids
        assert store(c, *later).updated == store(c, *first).known == 3
        assert included(c) == dict(zip(ids, (story.start for story in later), strict=True))


def test_a_segment_that_captions_join_to_another_is_excluded(db):
    ferry, rates, cup = segments(shows.MARKED)
    with db.write() as c:
        store(c, ferry, rates, cup)
        store(c, replace(ferry, text=f"{ferry.text} {rates.text}"), cup)
        assert sorted(included(c).values()) == [ferry.start, cup.start]


def test_another_show_under_the_same_name_replaces_nothing(db):
    with db.write() as c:
        store(c, *segments(shows.FERRY))
        store(c, *segments(shows.CUP))
        assert len(included(c)) == 2


def test_a_show_is_stored_in_one_slice(monkeypatch):
    monkeypatch.setattr(reading, "_SLICE_ITEMS", 2)
    show = segments(shows.MARKED)
    assert list(reading._slices([*show, *show, FERRY])) == [show, show, [FERRY]]
