import pytest

from tests import news
from tests.support import disclose, rebuild, seat_of, work
from tests.web.reading.support import STORYLINE, dossier_of, link, listed, merge, read, texts
from tidings.store.input_details import set_tags
from tidings.store.notes import dossiers_with_notes
from tidings.store.tables.corrections import storyline_pins
from tidings.store.withdrawal import withdraw


def test_a_desk_is_the_home_page_and_scopes_the_others(news_db, reader):
    cup, ferry = dossier_of(news_db, "cup-1", "ferry-1")
    reader.post("/desks", data={"name": "Mine", "q": "Ghana OR Bergen", "home": "overview"})
    page = read(reader, "/")
    assert set(listed(page)) == {cup, ferry}
    for path in ("/bursts", "/topics", "/triage"):
        assert f"{path}?q=Ghana+OR+Bergen" in page.xpath("//nav[@aria-label='Main']/a/@href")

    [search] = page.xpath("//form[@class='site-search']/@action")
    found = read(reader, f"{search}?q=penalties OR Canada")
    assert listed(found) == [cup]
    assert texts(found, "//summary[contains(@class, 'at-desk')]") == ["Mine"]

    compared = read(reader, "/search?q=Ghana OR Bergen&compare=Canada")
    assert texts(compared, "//*[@aria-label='Compared with']/li") == ["Canada: 0 stories"]

    [everything] = page.xpath("//a[@title='Remove the filter']/@href")
    assert len(listed(read(reader, everything))) > 2


def test_one_desk_at_a_time_is_home(news_db, reader):
    for name, home in (("Ghana", "overview"), ("Bergen", "triage")):
        reader.post("/desks", data={"name": name, "q": name, "home": home})
    assert reader.get("/", follow_redirects=False).headers["location"] == "/triage?q=Bergen"
    assert [desk["home"] for desk in reader.get("/api/desks").json()] == ["triage", None]


def test_a_tag_becomes_a_desk_at_which_a_source_is_muted(news_db, reader):
    with news_db.write() as connection:
        set_tags(connection, 1, ["world"])
    [offer] = read(reader, "/desks").xpath("//*[contains(@class, 'tag-offers')]/form")
    reader.post("/desks", data=dict(offer.fields))
    [desk] = reader.get("/api/desks").json()

    def stories():
        [query] = [each["query"] for each in reader.get("/api/desks").json()]
        return reader.get("/api/search", params={"q": query}).json()["total"]

    everything, mute = stories(), {"kind": "source", "value": "De Ochtend"}
    assert "Unmute De Ochtend" in reader.post(f"/desks/{desk['id']}/mutes", data=mute).text
    assert stories() == everything - 1
    reader.post(f"/desks/{desk['id']}/mutes", data=mute | {"muted": "false"})
    assert reader.get("/api/desks").json() == [desk]


@pytest.mark.parametrize(
    ("name", "query", "reason"),
    [("taken", "rain", "already have"), ("New", " ", "needs a filter"), ("New", "after:x", "date")],
)
def test_a_refused_desk_keeps_what_was_typed(reader, name, query, reason):
    reader.post("/desks", data={"name": "Taken", "q": "snow", "home": ""})
    response = reader.post("/desks", data={"name": name, "q": query})
    assert response.status_code == 400
    assert reason in response.text.partition('role="alert"')[2][:300]
    assert f'value="{name}"' in response.text


def write(client, subject, text, kind="dossier"):
    return client.post("/api/notes", json={"kind": kind, "subject": subject, "text": text})


def test_analysts_write_notes_for_the_team_only(news_db, public, visitor, reader, analyst, admin):
    cup = dossier_of(news_db, "cup-1")
    text = "<b>Call</b> the referee"
    note = write(analyst, cup, text).json()["id"]
    assert texts(read(reader, f"/dossiers/{cup}"), "//*[@class='note-text']") == [text]
    for path in (f"/dossiers/{cup}", f"/api/dossiers/{cup}", "/notes", "/api/notes"):
        assert "Call" not in visitor.get(path).text

    assert write(reader, cup, "Mine").status_code == 403
    assert write(analyst, cup, " ").status_code == 400
    assert admin.put(f"/api/notes/{note}", json={"text": "No"}).status_code == 403
    analyst.post(f"/notes/{note}", data={"text": "Zoë called"})
    assert reader.get("/api/notes?words=ZOË").json()["total"] == 1
    admin.post(f"/notes/{note}/delete")
    assert reader.get("/api/notes").json()["total"] == 0


def test_a_note_is_never_lost(news_db, analyst):
    cup, dike = dossier_of(news_db, "cup-1", "dijk-1")
    write(analyst, dike, "Kept")
    rebuild(news_db)
    merge(news_db, dike, cup)
    assert texts(read(analyst, f"/dossiers/{cup}"), "//*[@class='note-text']") == ["Kept"]
    with news_db.read() as connection:
        assert dossiers_with_notes(connection) == {cup}

    ids = [seat_of(news_db, k).story_id for k in ("cup-1", "cup-2", "cup-3", "dijk-1", "dijk-2")]
    with news_db.write() as connection:
        withdraw(connection, ids)
    page = read(analyst, "/notes")
    assert texts(page, "//*[@class='note-text']") == ["Kept"]
    assert "Zutphen" in texts(page, "//main//h2")[0]
    assert "this dossier is gone" in page.text_content()


def test_the_note_of_a_storyline_that_ends_goes_to_its_last_dossier(news_db, analyst):
    cup, dike = dossier_of(news_db, "cup-1", "dijk-1")
    link(news_db, [cup, dike])
    write(analyst, STORYLINE, "On the saga", "storyline")
    with news_db.write() as connection:
        connection.execute(storyline_pins.delete())  # as if the worker had linked them
    analyst.post(f"/dossiers/{dike}/correct", data={"action": "merge", "other": cup})
    work(news_db)
    assert texts(read(analyst, f"/storylines/{STORYLINE}"), "//*[@class='note-text']") == [
        "On the saga"
    ]
    assert analyst.get("/api/notes").json()["items"][0]["subject"] == cup


def test_desks_mutes_and_notes_work_on_both_databases(each_db, analyst):
    disclose(each_db, news.CUP)
    cup = dossier_of(each_db, "cup-1")
    analyst.post("/desks", data={"name": "Football", "q": "Ghana", "home": "triage"})
    analyst.post("/mutes", data={"kind": "source", "value": "Daily Ledger"})
    write(analyst, cup, "A replay?")
    assert "2 new stories in 1 dossier" in analyst.get("/").text
    assert "Daily Ledger" in analyst.get("/desks").text
    assert texts(read(analyst, f"/dossiers/{cup}"), "//*[@class='note-text']") == ["A replay?"]
