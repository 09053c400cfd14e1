import pytest

from tests.support import disclose, work
from tests.web.clients import token_client_for
from tidings.model.story import Story

ROW = {"id": 1, "title": "Glacier retreats", "source": "Alpine Post", "published": "2024-03-04"}


@pytest.mark.parametrize("query", ["q=the", "q=ferry OR ghana&from=2024-03-05&to=2024-03-07", ""])
def test_counts_lists_charts_and_exports_agree(news_db, reader, query):
    def get(path):
        return reader.get(f"/api/{path}?{query}&size=200")

    stories, dossiers = get("search").json(), get("search/dossiers").json()
    total = stories["total"]
    assert 0 < total == len(stories["items"]) == len(get("export/stories").text.splitlines())
    assert total == sum(each["matches"] for each in dossiers["items"])
    assert total == sum(each["count"] for each in stories["facets"]["source"])
    assert total == sum(get("search/timeline").json()["lines"][0]["days"].values())
    assert stories["dossiers"] == dossiers["total"] == len(get("export/dossiers").text.splitlines())
    assert f"<h1>{total} stories" in reader.get(f"/search?{query}").text


def test_a_syntax_error_is_a_400_with_its_place(reader):
    for path in ("search", "export/stories", "search/timeline"):
        response = reader.get(f"/api/{path}", params={"q": "a (b"})
        assert response.status_code == 400
        assert "character 3" in response.json()["detail"]


def test_a_broadcast_hit_has_its_second(db, reader):
    text = "Good evening. A glacier has broken."
    cues = ((0, 60.0), (14, 75.5))
    disclose(db, [Story(text=text, source="TV", medium="video", start=60.0, end=90.0, cues=cues)])
    assert reader.get("/api/search?q=glacier").json()["items"][0]["at"] == 75.5
    assert 'at=16-23#at">at 1:15' in reader.get("/search?q=glacier").text


def test_posted_stories_are_stored_once_and_bad_rows_listed(app, db):
    client = token_client_for(app, "analyst")
    rows = [ROW, {"source": "Nothing"}, {"title": "Odd", "published": "the day after"}, 7]
    posted = client.post("/api/stories", json=rows).json()
    assert (posted["added"], posted["ids"]) == (1, [1])
    assert sorted(row["place"] for row in posted["rejected"]) == ["item 2", "item 3", "item 4"]
    assert client.post("/api/stories", json=ROW).json()["known"] == 1
    work(db)
    assert client.get("/api/search?q=glaciers").json()["items"][0]["external_id"] == "1"


def test_private_json_lines_stay_from_visitors(app, db, public, visitor):
    client = token_client_for(app, "analyst")
    lines = '{"title": "Glacier one"}\n{"title": broken}\n{"title": "Glacier two"}\n'
    posted = client.post("/api/stories?private=true&source=Desk", content=lines).json()
    assert (posted["added"], posted["rejected"][0]["place"]) == (2, "line 2")
    work(db)
    totals = [each.get("/api/search?q=source:desk").json()["total"] for each in (client, visitor)]
    assert totals == [2, 0]


@pytest.mark.parametrize(
    "body", [b"", b"{", b"[" * 100_000, b"\xff\xfe\x00", b'{"a": 1}', b"9" * 5000]
)
def test_an_unusable_body_is_refused(app, body):
    response = token_client_for(app, "analyst").post("/api/stories", content=body)
    assert response.status_code == 400


def test_the_description_has_every_route_and_the_docs_show_them(reader):
    description = reader.get("/api/openapi.json").json()
    page = reader.get("/api/docs").text
    assert {"/api/search", "/api/stories", "/api/export/{rows}"} <= description["paths"].keys()
    assert all(f"<code>{path}</code>" in page for path in description["paths"])
    assert "400" in description["paths"]["/api/search"]["get"]["responses"]
    assert "https://" not in page
