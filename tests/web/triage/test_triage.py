from datetime import timedelta

from msgspec.structs import replace

from tests import news
from tests.support import disclose, rebuild, seat_of
from tests.web.clients import client_for
from tests.web.reading.support import STORYLINE, dossier_of, link, listed, merge, read, texts
from tests.web.triage.support import INQUIRY, VOLCANO, do, following, fresh, go_away
from tidings.store.recounting import recount
from tidings.store.tables.derived import placements


def test_a_first_visit_has_the_last_three_days(news_db, reader):
    cup, ferry = dossier_of(news_db, "cup-1", "ferry-1")
    page = read(reader, "/triage")
    assert texts(page, "//h1") == ["The latest news"]
    assert listed(page)[0] == cup
    assert ferry not in listed(page)


def test_the_next_visit_has_what_is_new_and_what_grew(each_db, reader):
    disclose(each_db, news.STORIES)
    before = listed(read(reader, "/triage"))
    go_away(each_db)
    disclose(each_db, [INQUIRY, VOLCANO])
    ferry, volcano = dossier_of(each_db, "ferry-1", "volcano")

    for _reload in range(2):
        page = read(reader, "/triage")
        badges = dict(
            zip(listed(page), texts(page, "//li//span[contains(@class, 'badge')]"), strict=True)
        )
        assert badges == {ferry: "Grown · 1 new story", volcano: "New · 1 story"}
    assert set(listed(read(reader, "/triage?since=0"))) == {*before, ferry, volcano}

    do(reader, "watch", ferry)
    do(reader, "mute", volcano)
    assert fresh(reader) == {ferry: 1}
    assert reader.get("/api/watches").json()["items"][0]["unread"] == 1
    do(reader, "read", ferry)
    assert fresh(reader) == {}


def test_imported_history_is_counted_and_not_listed(news_db, reader):
    read(reader, "/triage")
    go_away(news_db)
    old = replace(VOLCANO, published=VOLCANO.published - timedelta(400))
    disclose(news_db, [old, replace(INQUIRY, published=None)])
    page = read(reader, "/triage")
    assert listed(page) == [dossier_of(news_db, "ferry-6")]
    assert "Not listed: 1 imported story" in page.text_content()


def test_an_empty_installation_does_not_spend_the_first_visit(db, reader):
    assert "There is no news yet" in reader.get("/triage").text
    disclose(db, news.FERRY)
    assert list(fresh(reader).values()) == [len(news.FERRY)]


def test_marking_all_spares_what_came_later_and_can_be_undone(news_db, reader):
    form = read(reader, "/triage").xpath("//form[@action='/triage/read']")[0]
    before = fresh(reader)
    disclose(news_db, [VOLCANO])
    volcano = dossier_of(news_db, "volcano")
    assert "1 new story" in reader.get(f"/triage/arrived?through={form.fields['through']}").text

    marked = reader.post("/triage/read", data=dict(form.fields))
    assert fresh(reader) == {volcano: 1}
    reader.post("/triage/unread", data={"marking": marked.url.params["marked"]})
    assert fresh(reader) == before | {volcano: 1}


def test_marking_all_keeps_to_the_filter(news_db, reader):
    before, cup = fresh(reader), dossier_of(news_db, "cup-1")
    assert reader.post("/api/triage/read", json={"q": "Ghana"}).json() == {"stories": 3}
    assert fresh(reader).keys() == before.keys() - {cup}


def test_reading_a_page_makes_the_next_skip_nothing(news_db, reader):
    everything = list(fresh(reader))
    first = reader.get("/api/triage?size=2").json()["dossiers"]
    do(reader, "read", everything[0])
    assert list(fresh(reader, after=first["next"])) == everything[2:]


def test_read_marks_outlast_a_merge_a_split_and_a_rebuild(news_db, reader):
    cup, dike = dossier_of(news_db, "cup-1", "dijk-1")
    do(reader, "read", cup)
    before = fresh(reader)
    rebuild(news_db)
    assert fresh(reader) == before

    merge(news_db, dike, cup)
    assert fresh(reader)[cup] == len(news.DIKE)
    lone = dossier_of(news_db, news.LONE[0].external_id)
    with news_db.write() as connection:
        moved = placements.c.story_id == seat_of(news_db, "cup-2").story_id
        connection.execute(placements.update().where(moved).values(dossier_id=lone))
        recount(connection, [cup, lone])
    assert fresh(reader).get(lone) == before.get(lone)


def test_watches_and_mutes_follow_a_merge(news_db, reader, analyst):
    cup, dike = dossier_of(news_db, "cup-1", "dijk-1")
    do(reader, "watch", dike)
    do(reader, "watch", cup)
    do(analyst, "mute", dike)
    merge(news_db, dike, cup)

    assert [each["id"] for each in reader.get("/api/watches").json()["items"]] == [cup]
    do(reader, "unwatch", cup)
    assert reader.get("/api/watches").json()["total"] == 0
    assert cup not in fresh(analyst)
    do(analyst, "unmute", cup)
    assert cup in fresh(analyst)


def test_a_watched_storyline_comes_first_and_a_muted_one_not_at_all(news_db, reader):
    rates, dike = dossier_of(news_db, "rates-1", "dijk-1")
    link(news_db, [rates, dike])
    do(reader, "watch", STORYLINE, "storyline")
    assert set(list(fresh(reader))[:2]) == {rates, dike}
    page = read(reader, f"/storylines/{STORYLINE}")
    assert texts(page, "//*[@class='divider']/b") == ["3 unread"]
    do(reader, "mute", STORYLINE, "storyline")
    assert not {rates, dike} & fresh(reader).keys()


def test_a_muted_source_leaves_triage(news_db, reader):
    cup = dossier_of(news_db, "cup-1")
    mute = {"kind": "source", "value": "Daily Ledger"}
    assert "No story has the source" in reader.post("/mutes", data=mute | {"value": "Dayly"}).text
    reader.post("/mutes", data=mute)
    assert fresh(reader)[cup] == 2
    reader.post("/mutes/delete", data=mute)
    assert fresh(reader)[cup] == 3


def test_a_watched_dossier_says_what_is_new(news_db, reader):
    ferry = dossier_of(news_db, "ferry-1")
    do(reader, "watch", ferry)
    do(reader, "read", ferry)
    assert following(reader, ferry)["news"] is None
    [story] = disclose(news_db, [INQUIRY])

    [sentence, *_] = following(reader, ferry)["news"]["sentences"]
    assert "seized the logbook" in sentence["text"]
    assert (sentence["story"], sentence["text"]) == (story, INQUIRY.text[: sentence["end"]])
    page = read(reader, f"/dossiers/{ferry}")
    assert page.xpath("//li[@class='divider']/following-sibling::li/@id") == [f"story-{story}"]
    assert ferry in fresh(reader), "a GET marks nothing"

    do(reader, "opened", ferry)
    assert ferry not in fresh(reader)
    assert following(reader, ferry)["unread"] == [story], "the divider lingers"
    go_away(news_db)
    assert following(reader, ferry)["unread"] == []


def test_an_old_story_is_unread_in_a_watched_name(news_db, reader):
    name = reader.get(f"/api/dossiers/{dossier_of(news_db, 'ferry-1')}").json()["card"]["names"][0]
    do(reader, "watch", name["id"], "name")
    disclose(news_db, [replace(INQUIRY, published=INQUIRY.published - timedelta(400))])
    assert texts(read(reader, "/watches"), "//li//span[contains(@class, 'badge')]") == [
        "1 unread story"
    ]
    assert texts(read(reader, f"/names/{name['id']}"), "//*[@class='divider']/b") == ["1 unread"]


def test_the_list_of_watches_counts_as_each_of_their_pages_does(each_db, reader):
    disclose(each_db, news.STORIES)
    ferry, cup, rates, dike = dossier_of(each_db, "ferry-1", "cup-1", "rates-1", "dijk-1")
    link(each_db, [rates, dike])
    name = reader.get(f"/api/dossiers/{ferry}").json()["card"]["names"][0]["id"]
    for kind, subject in (("dossier", cup), ("storyline", STORYLINE), ("name", name)):
        do(reader, "watch", subject, kind)
    do(reader, "read", dike)
    merge(each_db, cup, ferry)
    old = replace(INQUIRY, published=INQUIRY.published - timedelta(400))
    disclose(each_db, [old, replace(INQUIRY, external_id="undated", url=None, published=None)])

    watched = reader.get("/api/watches").json()["items"]
    assert {(each["kind"], each["id"]) for each in watched} == {
        ("dossier", ferry),
        ("storyline", STORYLINE),
        ("name", name),
    }
    for each in watched:
        own = following(reader, each["id"], each["kind"])
        assert own["standing"]["watched"]
        assert 0 < each["unread"] == len(own["unread"]) == each["stories"] - own["earlier"]


def test_nothing_of_one_account_reaches_another_or_a_visitor(
    news_db, app, public, visitor, analyst
):
    other = client_for(app, "admin", "other")
    cup, dike, rates = dossier_of(news_db, "cup-1", "dijk-1", "rates-1")
    paths = ["/api/triage", "/api/watches", "/api/mutes", "/api/desks", "/watches", "/desks"]
    pages = ["/", "/search?q=Ghana", f"/dossiers/{cup}", f"/dossiers/{dike}", f"/dossiers/{rates}"]

    def seen():
        return [other.get(p).text for p in paths + pages] + [visitor.get(p).text for p in pages]

    before = seen()
    do(analyst, "watch", cup)
    do(analyst, "mute", dike)
    marking = do(analyst, "read", rates)["marking"]
    desk = {"name": "Secret", "query": "Ghana", "home": "overview"}
    desk_id = analyst.post("/api/desks", json=desk).json()["id"]
    assert seen() == before
    assert {visitor.get(path, follow_redirects=False).status_code for path in paths} <= {303, 401}

    assert other.put(f"/api/desks/{desk_id}", json=desk).status_code == 404
    assert other.delete(f"/api/desks/{desk_id}").status_code == 404
    assert other.get(f"/desks/{desk_id}/search").status_code == 404
    do(other, "unread", rates, marking=marking)
    assert rates not in fresh(analyst)
