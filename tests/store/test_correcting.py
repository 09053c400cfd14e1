import pytest
from msgspec.structs import replace
from sqlalchemy import select

from tests import news
from tests.support import disclose, dossiers, rebuild, seat_of, work
from tidings.model.errors import InputError
from tidings.store.browsing.dossier import find_card
from tidings.store.correcting.actions import Corrector
from tidings.store.correcting.history import history, undo
from tidings.store.invariants import broken_invariants
from tidings.store.tables.corrections import story_pins
from tidings.worker import disclosure


def dossier(db, key):
    return seat_of(db, key).dossier_id


def ids(db, *keys):
    return [seat_of(db, key).story_id for key in keys]


def card(db, dossier_id):
    with db.read() as connection:
        return find_card(connection, "members", "dossier", dossier_id)


def correct(db, key, action, *arguments):
    dossier_id = dossier(db, key)
    with db.write() as connection:
        result = getattr(Corrector(connection, None, dossier_id), action)(*arguments)
        assert broken_invariants(connection) == {}
        return result


CORRECTIONS = {
    "merge": lambda db: correct(db, "cup-1", "merge_into", dossier(db, "rates-1")),
    "split": lambda db: correct(db, "ferry-1", "split", ids(db, "ferry-1", "ferry-3")),
    "take out": lambda db: correct(db, "ferry-1", "take_out", ids(db, "ferry-3", "ferry-4")),
    "move": lambda db: correct(db, "cup-1", "move", ids(db, "cup-2"), dossier(db, "opera")),
    "move the last": lambda db: correct(db, "bees", "move", ids(db, "bees"), dossier(db, "opera")),
}


@pytest.mark.parametrize("name", CORRECTIONS)
def test_a_correction_shows_at_once_lasts_and_can_be_undone(each_db, name):
    disclose(each_db, news.STORIES)
    before = dossiers(each_db)
    CORRECTIONS[name](each_db)
    after = dossiers(each_db)
    assert after != before
    assert all(card(each_db, old).size for old in before)

    disclose(each_db, [replace(story, title=f"{story.title}!") for story in news.STORIES])
    assert dossiers(each_db) == after
    rebuild(each_db)
    assert dossiers(each_db) == after

    with each_db.write() as connection:
        undo(connection, None, 1)
        assert connection.execute(select(story_pins)).all() == []
    work(each_db)
    assert dossiers(each_db) == before
    assert all(card(each_db, old).size for old in after)


def test_copies_follow_their_original_and_later_stories_still_join(news_db):
    new = correct(news_db, "ferry-1", "split", ids(news_db, "ferry-1"))
    assert dossiers(news_db)[new] == {"ferry-1", "ferry-2"}
    disclose(news_db, [replace(news.FERRY[4], external_id="ferry-6", source="Late Post", url=None)])
    assert dossier(news_db, "ferry-6") == dossier(news_db, "ferry-5")


def test_a_name_and_a_storyline_last_through_a_rebuild(news_db):
    comet, opera = dossier(news_db, "comet"), dossier(news_db, "opera")
    correct(news_db, "comet", "rename", "  The  Tasmanian comet ")
    correct(news_db, "comet", "join_storyline_of", opera)
    line = card(news_db, comet).storyline
    rebuild(news_db)
    assert card(news_db, comet).headline == "The Tasmanian comet"
    assert line == card(news_db, comet).storyline == card(news_db, opera).storyline
    assert line is not None

    correct(news_db, "comet", "leave_storyline")
    rebuild(news_db)
    assert card(news_db, comet).storyline is None


def test_a_correction_made_during_a_rebuild_holds(news_db, monkeypatch):
    link = disclosure.link_dossiers

    def correct_once(*arguments):
        monkeypatch.setattr(disclosure, "link_dossiers", link)
        CORRECTIONS["split"](news_db)
        expected.update(dossiers(news_db))
        link(*arguments)

    expected = {}
    monkeypatch.setattr(disclosure, "link_dossiers", correct_once)
    rebuild(news_db)
    assert dossiers(news_db) == expected


def test_corrections_of_one_dossier_are_undone_in_reverse_order(news_db):
    correct(news_db, "cup-1", "rename", "First")
    correct(news_db, "cup-1", "rename", "Second")
    cup = dossier(news_db, "cup-1")
    with news_db.write() as connection:
        with pytest.raises(InputError, match="First undo: Renamed “First” to “Second”"):
            undo(connection, None, 1)
        undo(connection, None, 2)
        assert [each.undone for each in history(connection, cup)] == [True, False]
    assert card(news_db, cup).headline == "First"


def test_a_split_must_leave_something_behind(news_db):
    with pytest.raises(InputError, match="leave this dossier empty"):
        correct(news_db, "dijk-1", "split", ids(news_db, "dijk-1", "dijk-2"))
