"""No worker runs here, so nothing that is added is polled."""

from datetime import UTC, datetime

import pytest

from tests.newsroom import html, item, rss, serving
from tidings.inputs.formats.opml import parse_opml
from tidings.inputs.live.starter import STARTER_FEEDS
from tidings.store import feeds
from tidings.store.action_log import log_entries
from tidings.store.feeds_health import live_rows
from tidings.store.installation import time_zone

OPML = b"""<opml><body><outline text="Ports &amp; Ships"><outline text="North">
  <outline text="Post &lt;b>" xmlUrl="https://post.example/rss?a=1&b=2"/></outline></outline>
  <outline text="Wire" xmlUrl="feed://ann:hush@wire.example/atom"/>
  <outline text="Local" xmlUrl="file:///feed.xml"/></body></opml>"""


@pytest.fixture
def site(settings):
    settings.allowed_networks = ["127.0.0.1"]
    with serving() as site:
        yield site


def rows_of(app):
    with app.state.database.read() as connection:
        return live_rows(connection)


def test_a_site_s_address_adds_its_feed_once(app, admin, site):
    url = site.put("/rss", rss(item("a")))
    site.put("/", html(head='<link rel="alternate" type="application/rss+xml" href="rss">'))
    assert "Added Harbour Post" in admin.post("/admin/feeds", data={"address": site.url}).text
    again = admin.post("/admin/feeds", data={"address": url, "tags": "Ports, north"})
    assert "already been added" in again.text
    [row] = rows_of(app)
    assert (row.live.input.location, row.tags, row.health) == (url, ["north", "ports"], "new")


def test_several_feeds_are_offered_and_a_bad_address_is_explained(app, admin, site):
    site.put("/rss", rss(item("a")))
    site.put("/feed", rss(item("b", "Regatta postponed"), title="Sport"))
    offered = admin.post("/admin/feeds", data={"address": site.put("/", html())})
    assert "This site has 2 feeds" in offered.text
    refused = admin.post("/admin/feeds", data={"address": f"{site.url}/gone"})
    assert refused.status_code == 400
    assert "404 Not Found" in refused.text
    assert f'value="{site.url}/gone"' in refused.text
    assert not rows_of(app)


def test_opml_goes_in_and_comes_out(admin):
    page = admin.post("/admin/feeds/opml", files={"file": ("mine.opml", OPML)}).text
    assert "Added 2 feeds. Not added: 1." in page
    assert "only http and https" in page
    assert "Post &lt;b&gt;" in page
    assert "hush" not in page + admin.get("/admin/feeds/2").text
    exported = admin.get("/admin/feeds/opml").content
    assert {(each.title, each.url, each.folders) for each in parse_opml(exported)} == {
        ("Post <b>", "https://post.example/rss?a=1&b=2", ("north", "ports & ships")),
        ("Wire", "https://ann:hush@wire.example/atom", ()),
    }
    again = admin.post("/admin/feeds/opml", files={"file": ("out.opml", exported)})
    assert "Added 0 feeds; 2 already known." in again.text
    assert admin.post("/admin/feeds/opml", files={"file": ("a.csv", b"a,b")}).status_code == 400


def test_health_pausing_and_settings(app, admin):
    admin.post("/admin/feeds/opml", files={"file": ("mine.opml", OPML)})
    with app.state.database.write() as connection:
        later = datetime(2999, 1, 1, tzinfo=UTC)
        feeds.record_failure(
            connection, feeds.get_live_input(connection, 2), "it is on fire", later
        )
    failing = admin.get("/admin/feeds?health=failing").text
    assert "it is on fire" in failing
    assert "post.example" not in failing
    assert "wire.example" not in admin.get("/admin/feeds?find=NORTH").text

    admin.post("/admin/feeds/2/poll")
    admin.post("/admin/feeds/1/pause", data={"paused": True})
    admin.post(
        "/admin/feeds/2/settings", data={"address": "https://wire.example/atom", "minutes": 60}
    )
    post, wire = rows_of(app)
    assert (post.health, wire.live.minutes, wire.live.follows_links) == ("paused", 60, False)
    assert wire.live.next_poll < later
    assert "hush" in wire.live.input.location
    assert "/admin/jobs/" in str(admin.post("/admin/inputs/2/read").url)
    with app.state.database.read() as connection:
        assert {"Paused input", "Polled input"} < {e.action for e in log_entries(connection, 9)}


def test_only_the_operator_s_folders_can_be_watched(app, admin, settings, tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    assert admin.post("/admin/feeds/folders", data={"folder": str(inbox)}).status_code == 400
    settings.import_folders = [inbox]
    assert admin.post("/admin/feeds/folders", data={"folder": str(tmp_path)}).status_code == 400
    assert "Watching" in admin.post("/admin/feeds/folders", data={"folder": str(inbox)}).text
    assert [row.live.input.kind for row in rows_of(app)] == ["folder"]
    assert "Watched folder" in admin.get("/admin/feeds/1").text


def test_the_guided_path(app, live, browser):
    with browser.new_context(timezone_id="Europe/Amsterdam") as context:
        page = context.new_page()
        live.sign_in(page, "admin")
        page.goto(f"{live.url}/admin/welcome")
        page.get_by_role("button", name="Continue").click()
        page.get_by_label("NOS").check()
        page.get_by_role("button", name="Add these feeds").click()
        page.get_by_role("heading", name="Fetching the news").wait_for()
    with app.state.database.read() as connection:
        assert time_zone(connection).key == "Europe/Amsterdam"
    world = {source for group, source, _ in STARTER_FEEDS if group == "World"}
    assert {row.live.input.options.source for row in rows_of(app)} == {*world, "NOS"}
