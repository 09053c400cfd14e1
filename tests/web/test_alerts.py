import re
from threading import Thread

import feedparser
import pytest
from axe_playwright_python.sync_playwright import Axe
from msgspec.structs import replace
from playwright.sync_api import expect

from tests import news
from tests.alerting import channel, disclose_burst, fresh, save, told, webhook
from tests.support import context_of, disclose, seat_of, wait_for
from tests.web.clients import client_for, token_client_for
from tidings.inputs.live import guard
from tidings.store.accounts import set_disabled
from tidings.store.health import beat
from tidings.store.subjects import Subject
from tidings.store.watches import add_watch, watches_of
from tidings.worker.alerts import lanes

MARKUP = '<img src=x onerror="alert(1)"> & ferry'


def feed_address(client):
    return re.search(r'value="(http[^"]+\.atom)"', client.post("/alerts/feed/renew").text)[1]


def test_nobody_else_sees_or_changes_what_is_one_s_own(db, app, public, analyst, admin, visitor):
    hook = channel(db, "https://hooks.example/a", "analyst")
    alert = save(db, "ferry OR quarrick", "analyst", channel_id=hook)
    disclose(db, fresh(news.FERRY))
    (notice,) = told(db, "analyst")
    for path in ("/alerts", "/notices", "/api/alerts", "/api/notices"):
        assert "quarrick" in analyst.get(path).text
        assert "quarrick" not in admin.get(path).text + visitor.get(path).text
    assert "quarrick" not in visitor.get(feed_address(admin)).text
    assert admin.get("/api/alerts/channels").json() == []
    attempts = [
        admin.get(f"/alerts/{alert.id}"),
        admin.get(f"/notices/{notice.id}"),
        admin.post(f"/alerts/{alert.id}", data={"query": "x", "on_match": "on"}),
        admin.post(f"/alerts/{alert.id}/remove"),
        admin.post(f"/alerts/channels/{hook}/test"),
        admin.post(f"/alerts/channels/{hook}/remove"),
        admin.put(f"/api/alerts/{alert.id}", json={"query": "x"}),
        admin.delete(f"/api/alerts/{alert.id}"),
        admin.post("/api/alerts", json={"query": "x", "channel_id": hook}),
    ]
    assert {response.status_code for response in attempts} == {404}
    admin.post("/notices/read", data={"through": notice.id})
    assert told(db, "analyst") == [notice]


def test_the_feed_keeps_text_as_text_until_it_is_revoked(db, analyst, visitor):
    analyst.post("/api/alerts", json={"query": "ferry", "name": f"{MARKUP}\x0b"})
    disclose(db, fresh([replace(news.FERRY[0], title=MARKUP)]))
    (notice,) = told(db, "analyst")
    old, address = feed_address(analyst), feed_address(analyst)
    feed = feedparser.parse(visitor.get(address).content)
    (entry,) = feed.entries
    assert (feed.bozo, feed.version, entry.title_detail.type) == (False, "atom10", "text/plain")
    assert (entry.title, entry.link) == (notice.headline, f"http://localhost{notice.path}")
    assert entry.summary == f"{MARKUP}: 1 new report"
    assert "<img" not in analyst.get("/notices").text + analyst.get("/alerts").text
    assert visitor.get(old).status_code == 404
    secret = address.split("/")[-2]
    assert visitor.get("/api/alerts", headers={"Authorization": f"Bearer {secret}"}).is_client_error
    analyst.post("/alerts/feed/revoke")
    assert visitor.get(address).status_code == 404

    address = feed_address(analyst)
    with db.write() as c:
        set_disabled(c, analyst.account.id, True)
    assert visitor.get(address).status_code == 404


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"query": "ferry AND OR (", "on_match": "on"}, "problem at character"),
        ({"query": "ferry"}, "Choose to be told"),
        ({"query": " ", "on_match": "on"}, "Every story would match"),
        ({"query": "ferry", "on_match": "on", "digest_hour": "24"}, "from 0 to 23"),
        ({"query": "ferry", "on_match": "on", "min_sources": "0"}, "from 1 to 100"),
    ],
)
def test_a_rule_that_cannot_work_says_why(analyst, form, cause):
    response = analyst.post("/alerts/new", data=form)
    assert (response.status_code, cause in response.text) == (400, True)
    assert analyst.get("/api/alerts").json()["total"] == 0


def test_a_webhook_obeys_the_guard_and_is_never_shown(analyst, monkeypatch):
    names = {"inside.example": ["10.0.0.7"], "hooks.example": ["93.184.216.34"]}
    monkeypatch.setattr(guard, "resolve", lambda host, _port: names[host])
    refused = analyst.post("/alerts/channels", data={"address": "https://inside.example/hush"})
    assert (refused.status_code, "is a private" in refused.text) == (400, True)
    added = analyst.post("/alerts/channels", data={"address": "https://hooks.example/hush"})
    assert "Webhook (hooks.example/•••)" in added.text
    assert "waiting for the worker" in added.text
    assert "hush" not in refused.text + added.text + analyst.get("/api/alerts/channels").text


def test_a_watch_is_an_alert_like_any_other(news_db, app):
    owner, client = client_for(app, "reader").account.id, token_client_for(app, "reader")
    ferry = Subject("dossier", seat_of(news_db, "ferry-1").dossier_id)
    with news_db.write() as c:
        add_watch(c, owner, ferry, "The ferry")
    (alert,) = client.get("/api/alerts").json()["items"]
    assert alert["watched"] == ferry.path
    changed = client.put(f"/api/alerts/{alert['id']}", json={"digest_hour": 7}).json()
    assert (changed["rule"]["name"], changed["next_digest"][11:16]) == ("The ferry", "07:00")
    assert "Stop watching" in client.get(f"/alerts/{alert['id']}").text
    assert client.delete(f"/api/alerts/{alert['id']}").status_code == 204
    with news_db.read() as c:
        assert watches_of(c, owner) == []


def test_being_told_in_the_browser(db, app, live, page, monkeypatch):
    def check_page():
        found = Axe().run(page, options={"resultTypes": ["violations"]})
        assert not found.violations_count, found.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    context = context_of(db)
    context.settings.allowed_networks = app.state.settings.allowed_networks = ["127.0.0.1"]
    monkeypatch.setattr(lanes, "_NOTICING_SECONDS", 0.2)
    threads = [Thread(target=lane, args=[context]) for lane in (lanes.notice, lanes.deliver)]
    disclose(db, news.RATES)
    live.sign_in(page, "analyst")
    page.set_viewport_size({"width": 380, "height": 800})
    with webhook() as hook:
        for thread in threads:
            thread.start()
        try:
            page.goto(f"{live.url}/alerts")
            page.get_by_label("Address").fill(f"{hook.url}/hush")
            with db.write() as c:
                beat(c)
            page.get_by_role("button", name="Add and test").click()
            expect(page.get_by_text("working")).to_be_visible(timeout=60_000)  # without a reload

            page.goto(f"{live.url}/search?q=ferry")
            page.get_by_role("link", name="Tell me").click()
            page.get_by_label("Where").select_option(index=1)
            check_page()
            page.get_by_role("button", name="Save").click()
            expect(page.get_by_role("link", name="ferry", exact=True)).to_be_visible()
            check_page()
            disclose(db, fresh(news.FERRY))
            wait_for(lambda: len(hook.posts) == 2)
        finally:
            context.stopping.set()
            for thread in threads:
                thread.join()
    dossier = f"{live.url}/dossiers/{seat_of(db, 'ferry-1').dossier_id}"
    assert hook.posts[1][1]["message"].endswith(dossier)

    page.reload()
    page.get_by_role("link", name="Notices 1 unread").click()
    page.wait_for_url("**/notices")
    check_page()
    page.get_by_role("link", name="Unread:").click()
    page.wait_for_url(dossier)
    expect(page.get_by_role("link", name="Notices", exact=True)).to_be_visible()


def test_a_notice_of_a_burst_leads_to_it(db, reader):
    disclose_burst(db, "reader")
    (notice,) = told(db, "reader")
    assert reader.get(f"/api{notice.path}").json()["total"] == 1
    assert "Kobe" in reader.get(f"/notices/{notice.id}").text
