from datetime import UTC, datetime

from msgspec.structs import replace

from tests import news
from tests.support import disclose, seat_of, work
from tests.web.reading.support import STORYLINE, dossier_of, link, listed, merge, read, texts
from tidings.store.redirects import add_redirects
from tidings.store.rezone import set_time_zone


def stories_on(page):
    return [int(each.removeprefix("story-")) for each in page.xpath("//li[@class='story']/@id")]


def story_ids(db, *keys):
    return [seat_of(db, key).story_id for key in keys]


def test_a_copy_is_folded_under_the_earliest_and_counted_once(news_db, reader):
    page = read(reader, f"/dossiers/{dossier_of(news_db, 'ferry-1')}")
    assert stories_on(page) == story_ids(news_db, "ferry-1", "ferry-3", "ferry-4", "ferry-5")
    assert "Daily Ledger" in texts(page, "//li[@class='story'][1]//details[summary='1 copy']")[0]
    facts = texts(page, "//main/header/p[@class='facts']")
    assert "5 stories 4 independent reports 4 sources" in facts[0]
    assert facts[1] == "First: Harbour Wire"


def test_a_story_with_only_a_day_ties_for_first_and_stays_on_its_day(news_db, reader):
    midnight = datetime(2024, 3, 4, tzinfo=UTC)
    weekly = replace(news.FERRY[3], source="Weekly", url=None, published=midnight, day_only=True)
    [story] = disclose(news_db, [weekly])
    with news_db.write() as connection:
        set_time_zone(connection, "America/New_York")
    work(news_db)
    page = read(reader, f"/dossiers/{dossier_of(news_db, 'ferry-1')}")
    assert "First (a tie): Harbour Wire, Weekly" in texts(page, "//p[@class='facts']")
    assert "4 Mar 2024, 02:00" in texts(page, "//time")
    assert texts(read(reader, f"/stories/{story}"), "//article//time") == ["4 Mar 2024"]


def test_the_headline_and_each_sentence_link_to_their_place(news_db, reader):
    page = read(reader, f"/dossiers/{dossier_of(news_db, 'ferry-1')}")
    links = page.xpath("//h1/a | //a[@class='quote']")
    assert len(links) > 3
    for quote in links:
        assert texts(read(reader, quote.get("href")), "//mark[@id='at']") == [quote.text.strip()]


def test_every_label_leads_to_a_list_that_has_the_dossier(news_db, reader):
    ferry = dossier_of(news_db, "ferry-1")
    labels = read(reader, f"/dossiers/{ferry}").xpath("//aside//a[starts-with(@href, '/?')]/@href")
    assert len(labels) > 5
    assert all(ferry in listed(read(reader, address)) for address in labels)


def test_stories_can_be_narrowed_ordered_and_paged(news_db, reader):
    path = f"/dossiers/{dossier_of(news_db, 'ferry-1')}"
    by_source = read(reader, path).xpath("//a[@class='lane'][contains(., 'Evening Post')]/@href")
    assert stories_on(read(reader, by_source[0])) == story_ids(news_db, "ferry-3", "ferry-5")
    assert stories_on(read(reader, f"{path}?from=2024-03-05")) == story_ids(news_db, "ferry-5")
    weakest = reader.get(f"/api{path}/stories?order=weakest").json()["items"]
    assert [each["confidence"] for each in weakest] == sorted(e["confidence"] for e in weakest)
    second = reader.get(f"/api{path}/stories?order=newest&size=3&page=2").json()
    assert second["total"] == 4
    assert [each["id"] for each in second["items"]] == story_ids(news_db, "ferry-1")


def test_a_story_says_why_it_is_in_its_dossier(news_db, reader):
    seat = seat_of(news_db, "ferry-4")
    reasons = reader.get(f"/api/stories/{seat.story_id}/why").json()
    assert {each["story"]["dossier"] for each in reasons["closest"]} == {seat.dossier_id}
    assert "Ingrid Halvorsen" in reasons["shared_names"]
    assert "ferry" in " ".join(reasons["shared_terms"]).lower()


def test_merged_dossiers_and_storylines_redirect(news_db, reader):
    ferry, comet, dike = dossier_of(news_db, "ferry-1", "comet", "dijk-1")
    merge(news_db, comet, ferry)
    link(news_db, [ferry, dike])
    with news_db.write() as connection:
        add_redirects(connection, "storyline", {901: STORYLINE})
        add_redirects(connection, "dissolved", {902: dike})
    for old, new in [
        (f"/dossiers/{comet}?order=newest", f"/dossiers/{ferry}?order=newest"),
        (f"/api/dossiers/{comet}", f"/api/dossiers/{ferry}"),
        ("/storylines/901", f"/storylines/{STORYLINE}"),
        ("/storylines/902", f"/dossiers/{dike}"),
    ]:
        assert reader.get(old).url == f"http://localhost{new}"
    assert reader.get("/storylines/903").status_code == 404


def test_a_storyline_shows_its_dossiers_in_order_of_time(news_db, reader):
    members = dossier_of(news_db, "ferry-1", "dijk-1", "cup-1")
    link(news_db, members)
    above = read(reader, f"/dossiers/{members[1]}").xpath("//p[@class='kicker']/a/@href")
    page = read(reader, above[0])
    assert listed(page) == members
    assert page.xpath("//a[@class='lane']/@href") == [f"/dossiers/{each}" for each in members]


def test_a_story_leads_to_its_names_which_lead_to_dossiers_and_other_names(news_db, reader):
    seat = seat_of(news_db, "ferry-3")
    story = read(reader, f"/stories/{seat.story_id}")
    assert {"Sam Okafor", "World", "shipping, weather"} <= set(texts(story, "//dd"))
    assert story.xpath("//a[@href='https://eveningpost.example/ferry-3']")
    name = read(reader, story.xpath("//article//a[.='Ingrid Halvorsen']/@href")[0])
    assert listed(name) == [seat.dossier_id]
    assert "Bergen 5" in texts(name, "//aside//li")
    assert "4 Mar 20244" in texts(name, "//tr")


def test_an_edited_story_shows_what_changed_and_old_links_show_the_old_text(news_db, reader):
    [story] = disclose(
        news_db, [replace(news.FERRY[0], text=news.FERRY[0].text.replace("Nine", "Twelve"))]
    )
    page = read(reader, f"/stories/{story}")
    assert (texts(page, "//del"), texts(page, "//ins")) == (["Nine"], ["Twelve"])
    old = read(reader, f"/stories/{story}?version=1").text_content()
    assert "Nine passengers" in old and "version 1 of 2" in old
    assert reader.get(f"/stories/{story}?version=3").status_code == 404


def test_a_story_is_only_ever_text(db, reader):
    markup = "Use <blink>x</blink> sparingly"
    odd = replace(news.LONE[0], title=markup, text=markup, source=markup, url="ftp://x.example/a")
    [story] = disclose(db, [replace(odd, metadata={markup: [markup]})])
    for path in ("/", f"/dossiers/{dossier_of(db, 'comet')}", f"/stories/{story}"):
        page = read(reader, path)
        assert markup in page.text_content()
        assert not page.xpath("//blink | //a[starts-with(@href, 'ftp')]")


def test_visitors_learn_nothing_of_private_stories(news_db, public, visitor, reader):
    ferry = news.FERRY[3]
    memo = replace(ferry, source="Secret Desk", url=None, text=f"{ferry.text} Zelda Quill knew.")
    alone = replace(memo, external_id="alone", title="Zelda Quill resigns", text="She has left.")
    hidden = disclose(news_db, [memo, alone], private=True)
    names = reader.get(f"/api/stories/{hidden[0]}").json()["names"]
    named = {name["text"]: f"/names/{name['id']}" for name in names}
    dossier, story = dossier_of(news_db, "ferry-1"), seat_of(news_db, "ferry-1").story_id
    assert "Secret Desk" in reader.get(f"/dossiers/{dossier}").text

    own = f"/dossiers/{dossier_of(news_db, 'alone')}"
    for path in (own, named["Zelda Quill"], f"/stories/{hidden[0]}", f"/stories/{hidden[0]}/why"):
        assert visitor.get(path).status_code == visitor.get(f"/api{path}").status_code == 404
    shared = f"/dossiers/{dossier}", f"/stories/{story}", f"/stories/{story}/why", named["Bergen"]
    for path in ("/?sizes=all", "/api/overview?sizes=all", *shared, *(f"/api{p}" for p in shared)):
        shown = visitor.get(path)
        assert shown.status_code == 200
        assert "Secret Desk" not in shown.text and "Quill" not in shown.text
    assert visitor.get("/api/overview").json()["stories"] == len(news.STORIES)
    assert visitor.get(f"/api/dossiers/{dossier}").json()["card"]["size"] == len(news.FERRY)
