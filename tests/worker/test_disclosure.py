from datetime import timedelta

import pytest
from msgspec.structs import replace
from sqlalchemy import select

from tests import news
from tests.support import disclose, dossiers, rebuild, seat_of, work
from tidings.model.errors import StoreError
from tidings.model.story import Story
from tidings.store import window
from tidings.store.audience import visible
from tidings.store.housekeeping.stories import delete_stories
from tidings.store.inputs import find_input
from tidings.store.jobs import cancel_job
from tidings.store.privacy import set_input_privacy
from tidings.store.recounting import recount
from tidings.store.tables.corrections import renames
from tidings.store.tables.derived import dossier_cards, names
from tidings.store.tables.received import stories
from tidings.worker import analysing, disclosure, lookahead


def card(db, key, audience="members"):
    own = dossier_cards.c.id == seat_of(db, key).dossier_id
    with db.read() as connection:
        return connection.execute(
            select(dossier_cards).where(own, visible(dossier_cards, audience))
        ).one_or_none()


def shifted(story, days):
    later = story.published + timedelta(days)
    return replace(story, external_id=f"{story.external_id}+{days}", published=later, url=None)


def test_each_event_becomes_a_labelled_dossier(each_db):
    disclose(each_db, news.STORIES)
    assert set(dossiers(each_db).values()) == news.DOSSIERS
    ferry = card(each_db, "ferry-1")
    assert (ferry.size, ferry.reports, ferry.sources) == (5, 4, 4)
    assert "ferry" in ferry.headline.lower()
    assert seat_of(each_db, "ferry-2").copy_of == seat_of(each_db, "ferry-1").story_id


@pytest.mark.parametrize("backwards", [False, True])
def test_stories_that_come_one_by_one_form_the_same_dossiers(db, backwards):
    for story in sorted(news.STORIES, key=lambda story: story.published, reverse=backwards):
        disclose(db, [story])
    assert set(dossiers(db).values()) == news.DOSSIERS


def test_a_quiet_dossier_freezes_but_still_takes_a_late_story(db):
    disclose(db, [*news.FERRY[:3], *news.LONE])
    ferry = seat_of(db, "ferry-1").dossier_id
    disclose(db, [shifted(news.FERRY[3], 40)])
    disclose(db, [news.FERRY[4]])
    assert seat_of(db, "ferry-4+40").dossier_id != ferry
    assert seat_of(db, "ferry-5").dossier_id == ferry


def test_a_later_run_reads_only_its_window(news_db, monkeypatch):
    loaded = []
    monkeypatch.setattr(window, "unpack_analysis", loaded.append)
    disclose(news_db, [shifted(story, 400) for story in news.CUP])
    assert loaded == []
    assert card(news_db, "cup-1+400").size == 3


def test_a_story_from_the_far_future_freezes_nothing(db):
    disclose(db, [*news.RATES[:2], shifted(news.LONE[0], 30_000)])
    disclose(db, news.RATES[2:])
    assert card(db, "rates-1").size == 3


def test_an_undated_story_is_placed_but_on_no_day(each_db):
    disclose(each_db, [replace(news.LONE[0], published=None)])
    assert seat_of(each_db, "comet").day is None
    assert card(each_db, "comet").first_day is None


def test_an_edited_story_keeps_its_dossier_and_gets_new_labels(news_db):
    before = seat_of(news_db, "comet").dossier_id
    disclose(news_db, [replace(news.LONE[0], title="Schoolgirl discovers two comets")])
    assert seat_of(news_db, "comet").dossier_id == before
    assert "two comets" in card(news_db, "comet").headline


def test_visitors_get_labels_and_counts_from_public_stories_only(each_db):
    secret = replace(news.FERRY[4], text=news.FERRY[4].text + " Inspector Zebulon Quist agreed.")
    disclose(each_db, news.FERRY[:4])
    disclose(each_db, [secret, news.LONE[0]], private=True)
    members, visitors = (card(each_db, "ferry-1", who) for who in ("members", "visitors"))
    assert (members.size, visitors.size) == (5, 4)
    assert b"engine failure" in members.labels
    assert b"engine failure" not in visitors.labels
    assert card(each_db, "comet", "visitors") is None


def test_marking_an_input_private_hides_it_before_the_worker_runs(news_db):
    with news_db.write() as connection:
        set_input_privacy(connection, find_input(connection, "api", "stories"), True)
        assert set(connection.scalars(select(names.c.public_stories))) == {0}
    assert card(news_db, "ferry-1", "visitors") is None
    assert card(news_db, "ferry-1").size == 5


def test_a_story_deleted_while_its_dossier_is_being_labelled_stays_out(db, monkeypatch):
    ids = disclose(db, news.FERRY[:4])
    link = disclosure.link_dossiers

    def delete_once(*arguments):
        monkeypatch.setattr(disclosure, "link_dossiers", link)
        with db.write() as connection:
            delete_stories(connection, ids[2:3], for_good=True)
        link(*arguments)

    monkeypatch.setattr(disclosure, "link_dossiers", delete_once)
    disclose(db, news.FERRY[4:])
    assert card(db, "ferry-5").size == 4
    assert b"Helicopters" not in card(db, "ferry-5").labels


def test_a_story_that_crashes_analysis_is_set_aside(db, monkeypatch):

    analyse = analysing.analyse

    def fussy(texts):
        if any(title == "Poison" for title, _ in texts):
            raise ValueError("cannot take it")
        return analyse(texts)

    monkeypatch.setattr(analysing, "analyse", fussy)
    disclose(db, [*news.STORIES, Story(title="Poison")])
    assert set(dossiers(db).values()) == news.DOSSIERS
    with db.read() as connection:
        [reason] = connection.scalars(select(stories.c.excluded).where(stories.c.excluded != ""))
    assert "cannot take it" in reason


def test_a_broken_installation_sets_no_story_aside(db, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("tidings.text.analysis.static_encoder", None)
        with pytest.raises(StoreError, match="check its installation"):
            disclose(db, news.STORIES)
    work(db)
    assert set(dossiers(db).values()) == news.DOSSIERS


def test_rebuilds_keep_ids_and_renames(each_db):
    disclose(each_db, news.STORIES)
    before, ferry = dossiers(each_db), seat_of(each_db, "ferry-1").dossier_id
    with each_db.write() as connection:
        connection.execute(renames.insert().values(dossier_id=ferry, headline="The Nordlys"))
        recount(connection, [ferry])
    for _ in range(2):
        assert rebuild(each_db).state == "done"
        assert dossiers(each_db) == before
        assert card(each_db, "ferry-1").headline == "The Nordlys"


def test_readers_see_the_old_state_during_a_rebuild_and_after_it_is_cancelled(news_db, monkeypatch):
    before, seen = dossiers(news_db), []
    commit = disclosure.commit_change

    def commit_and_cancel(connection, *arguments):
        cancel_job(connection, 1)
        seen.append(dossiers(news_db))
        return commit(connection, *arguments)

    monkeypatch.setattr(disclosure, "commit_change", commit_and_cancel)
    assert rebuild(news_db).state == "cancelled"
    assert seen == [before]
    assert dossiers(news_db) == before


def test_a_story_is_analysed_once_however_many_batches_there_are(db, monkeypatch):
    titles, analyse = [], analysing.analyse
    monkeypatch.setattr(lookahead, "BATCH_STORIES", 2)
    monkeypatch.setattr(lookahead, "_LOADED_AT_ONCE", 2)
    monkeypatch.setattr(analysing, "analyse", lambda texts: titles.extend(texts) or analyse(texts))
    disclose(db, news.STORIES)
    assert len(titles) == len(news.STORIES)


def test_a_batch_that_is_overtaken_is_followed_by_short_ones(db, monkeypatch):
    sizes, commit = [], disclosure.commit_change

    def overtaken_once(connection, generation, change):
        sizes.append(len(change.analysed))
        return len(sizes) > 1 and commit(connection, generation, change)

    monkeypatch.setattr(lookahead, "_FEWEST_STORIES", 2)
    monkeypatch.setattr(disclosure, "commit_change", overtaken_once)
    disclose(db, news.STORIES)
    assert sizes[:4] == [len(news.STORIES), 2, 2, 4]
    assert set(dossiers(db).values()) == news.DOSSIERS
