from datetime import date

import pytest
from msgspec.structs import replace
from sqlalchemy import select

from tests import news
from tests.support import disclose, dossiers, seat_of, work
from tests.web.clients import client_for
from tidings.store.inputs import find_input
from tidings.store.tables.received import sources
from tidings.web.app import create_app


@pytest.fixture
def db(each_db):
    disclose(each_db, news.STORIES)
    return each_db


@pytest.fixture
def admin(db, settings):
    app = create_app(settings)
    yield client_for(app, "admin")
    app.state.database.close()


def found(client, query):
    return client.get("/api/search", params={"q": query}).raise_for_status().json()["total"]


def test_sources_are_merged_renamed_and_given_a_kind(db, admin):
    with db.read() as connection:
        ids = dict(connection.execute(select(sources.c["name", "id"])).all())
    admin.post("/admin/sources/merge", data={"source": [ids["De Ochtend"], ids["Het Avondblad"]]})
    path = f"/admin/sources/{ids['De Ochtend']}"
    assert "Another source" in admin.post(path, data={"name": "daily ledger"}).text
    page = admin.post(path, data={"name": "De Krant", "kind": "newspaper", "country": "NL"})
    assert "Het Avondblad" not in page.text
    disclose(db, [replace(news.DIKE[1], external_id="dijk-3", url=None)])
    assert found(admin, 'source:"De Krant" kind:newspaper') == 3


def test_a_story_is_dated_anew_and_deleted(db, admin):
    path = f"/admin/stories/{seat_of(db, 'cup-3').story_id}"
    assert "2024-03-08" in admin.get(path).text
    admin.post(f"{path}/date", data={"day": "2023-01-05", "at": ""}).raise_for_status()
    work(db)
    assert seat_of(db, "cup-3").day == date(2023, 1, 5).toordinal()
    assert {"cup-3"} in dossiers(db).values()

    admin.post(f"{path}/delete")
    assert found(admin, "Ghana") == 2
    disclose(db, news.CUP)
    assert found(admin, "Ghana") == 2


def test_an_input_goes_with_the_stories_that_only_it_brought(db, admin):
    disclose(db, news.CUP, private=True)
    with db.read() as connection:
        path = f"/admin/inputs/{find_input(connection, 'api', 'stories')}"
    assert f"{len(news.STORIES) - 3} stories" in admin.get(f"{path}/remove").text
    admin.post(f"{path}/remove")
    work(db)
    assert list(dossiers(db).values()) == [{"cup-1", "cup-2", "cup-3"}]
    assert admin.get(path).status_code == 404


def test_aliases_and_blocks_change_known_stories_and_can_be_removed(db, admin):
    def rule(action, spelling, canonical=""):
        admin.post(
            "/admin/names", data={"action": action, "spelling": spelling, "canonical": canonical}
        )
        work(db)

    before = dossiers(db)
    rule("alias", "Accra", "Greater Accra")
    rule("block", "Nairobi")
    assert (found(admin, 'name:"Greater Accra"'), found(admin, "name:Nairobi")) == (2, 0)
    rule("remove", "Nairobi")
    assert found(admin, "name:Nairobi") == 3
    assert dossiers(db) == before


def test_a_thesaurus_is_loaded_trained_and_reset(db, admin):
    concepts = b"parent,label\n,Desk A\n,Desk B\n"
    admin.post("/admin/topics/load", files={"files": ("desks.csv", concepts)}).raise_for_status()
    work(db)
    filed = [(story, "Desk A") for story in news.CUP] + [(story, "Desk B") for story in news.RATES]
    disclose(db, [replace(s, text=f"{s.text} More.", section=desk) for s, desk in filed])
    admin.post("/admin/topics/train", data={"field": "section"}).raise_for_status()
    work(db)
    assert "6 stories" in admin.get("/admin/topics").text
    assert found(admin, 'Ghana topic:"Desk A"') == found(admin, 'Canada topic:"Desk B"') == 3

    admin.post("/admin/topics/reset")
    work(db)
    assert found(admin, "Ghana topic:sport") == 3
