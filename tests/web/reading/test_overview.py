from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from tests import news
from tests.support import disclose
from tests.web.reading.support import STORYLINE, dossier_of, link, listed, read, texts
from tidings.model.story import Story


def test_an_empty_installation_says_how_to_add_news(reader):
    page = read(reader, "/")
    assert page.xpath("//main//a[@href='/admin/welcome/news']")
    assert "tidings ingest" in page.text_content()
    assert "No bursts" in read(reader, "/bursts").text_content()
    assert reader.get("/api/topics").json() == {"period": None, "items": []}


def test_opens_on_the_news_with_lanes_and_list_drawn_by_the_server(news_db, reader):
    stray = replace(news.LONE[0], external_id="stray", published=datetime(2099, 1, 1, tzinfo=UTC))
    disclose(news_db, [replace(stray, text="A note from the future.", url=None)])
    page = read(reader, "/")
    assert texts(page, "//h1") == ["2–8 Mar 2024"]
    assert listed(page)[0] == dossier_of(news_db, "ferry-1")
    lanes = page.xpath("//a[@class='lane']")
    assert [lane.get("href") for lane in lanes] == [f"/dossiers/{each}" for each in listed(page)]
    assert texts(lanes[0], ".//rect") == ["4 Mar 2024: 4", "5 Mar 2024: 1"]
    assert "from=2099-01-01" in page.xpath("//a[contains(., 'dated later')]/@href")[0]


def test_dossiers_of_one_story_are_one_click_away(news_db, reader):
    page, comet = read(reader, "/"), dossier_of(news_db, "comet")
    assert comet not in listed(page)
    assert comet in listed(read(reader, page.xpath("//a[contains(., 'One story')]/@href")[0]))


def test_a_big_dossier_with_one_story_in_the_period_is_not_taken_for_a_single(news_db, reader):
    page = read(reader, "/?from=2024-03-05&to=2024-03-05")
    assert listed(page) == dossier_of(news_db, "rates-1", "ferry-1")


def test_copies_count_once_in_the_ranking(news_db, reader):
    original = news.DIKE[0]
    copies = [replace(original, source=f"Krant {n}", url=None) for n in range(6)]
    disclose(news_db, copies)
    ranked = reader.get("/api/overview").json()["ranked"]["items"]
    assert ranked[0]["card"]["id"] == dossier_of(news_db, "ferry-1")
    assert (ranked[-1]["stories"], ranked[-1]["reports"]) == (8, 2)


@pytest.mark.parametrize("order", ["growth", "recency"])
def test_the_latest_event_leads_by_growth_and_by_recency(news_db, reader, order):
    assert listed(read(reader, f"/?sort={order}"))[0] == dossier_of(news_db, "cup-1")


def test_a_name_filters_and_keeps_the_period(news_db, reader):
    page = read(reader, "/?from=2024-03-01&to=2024-03-31")
    page = read(reader, page.xpath("//a[@class='chip'][.='Ghana']/@href")[0])
    assert listed(page) == [dossier_of(news_db, "cup-1")]
    assert texts(page, "//h1") == ["1–31 Mar 2024"]
    assert texts(read(reader, page.xpath("//a[.='All about Ghana']/@href")[0]), "//h1") == ["Ghana"]


def test_storylines_take_the_place_of_their_dossiers(news_db, reader):
    ferry, dike, cup = dossier_of(news_db, "ferry-1", "dijk-1", "cup-1")
    link(news_db, [ferry, dike])
    shown = listed(read(reader, "/?by=storylines"))
    assert shown[0] == STORYLINE
    assert cup in shown and not {ferry, dike} & set(shown)


def test_undated_stories_stay_off_the_timeline_but_can_be_reached(news_db, reader):
    disclose(news_db, [Story(title="Minutes of the choir", text="It met.", external_id="u")])
    undated = dossier_of(news_db, "u")
    page = read(reader, "/?sizes=all")
    assert undated not in listed(page)
    page = read(reader, page.xpath("//a[.='1 undated']/@href")[0])
    assert listed(page) == [undated]
    assert not page.xpath("//figure")
    assert "undated" in texts(read(reader, f"/dossiers/{undated}"), "//li[@class='story']")[0]


@pytest.mark.parametrize("path", ["/", "/bursts", "/topics", "/api/overview"])
@pytest.mark.parametrize(
    "query",
    [
        "from=0001-01-01&to=9999-12-31",
        "from=9999-12-31",
        "to=0001-01-01",
        "from=2024-03-08&to=2024-03-01",
        "from=&to=&q=",
        "q=nosuchword",
        "page=999&by=storylines&sort=growth",
    ],
)
def test_any_period_or_page_can_be_asked_for(news_db, reader, path, query):
    assert reader.get(f"{path}?{query}").status_code == 200


def test_topic_counts_agree_with_their_filter(news_db, reader):
    topics = reader.get("/api/topics").json()["items"]
    assert topics
    for topic in [*topics, *(child for each in topics for child in each["children"])]:
        found = reader.get(
            "/api/overview", params={"q": f'topic:"{topic["path"]}"', "sizes": "all"}
        )
        assert found.json()["stories"] == topic["stories"]
        assert found.json()["ranked"]["total"] == topic["dossiers"]
    first = read(reader, "/topics").xpath("//main//h2/a/@href")[0]
    assert topics[0]["biggest"]["id"] in listed(read(reader, first))


def test_pages_and_their_twins_agree_on_either_database(each_db, reader):
    disclose(each_db, news.STORIES)
    ferry, dike = dossier_of(each_db, "ferry-1", "dijk-1")
    link(each_db, [ferry, dike])
    ranked = reader.get("/api/overview?by=storylines").json()["ranked"]["items"]
    assert listed(read(reader, "/?by=storylines")) == [each["card"]["id"] for each in ranked]
    story = reader.get(f"/api/dossiers/{ferry}/stories").json()["items"][0]["id"]
    name = ranked[0]["card"]["names"][0]["id"]
    paths = f"/dossiers/{ferry}", f"/storylines/{STORYLINE}", f"/stories/{story}", f"/names/{name}"
    for path in (*paths, f"/stories/{story}/why", "/topics", "/bursts?q=ferry"):
        assert reader.get(path).status_code == reader.get(f"/api{path}").status_code == 200
