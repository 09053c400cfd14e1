import logging
import re
import socket
import subprocess
import sys

import httpx2
import pytest

from tests.web.clients import client_for
from tidings.model.errors import InputError, StoreError
from tidings.store.health import beat
from tidings.web import gate, guards
from tidings.web.app import begin_app
from tidings.web.guards import CSRF_HEADER
from tidings.web.server import serve

HTMX = {"HX-Request": "true"}


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("192.168.1.4", 200),
        ("[::1]:80", 200),
        ("rebound.example", 400),
        ("localhost.rebound.example", 400),
        ("localhost:99999", 400),
        ("localhost/x", 400),
        ("[::::]", 400),
    ],
)
def test_the_host_is_checked(visitor, host, status):
    assert visitor.get("/sign-in", headers={"Host": host}).status_code == status


@pytest.mark.parametrize("path", ["/sign-in", "/no-such-page"])
def test_pages_allow_only_our_own_scripts(visitor, path):
    response = visitor.get(path)
    policy = response.headers["content-security-policy"]
    assert policy.startswith("default-src 'self';") and "script-src" not in policy
    assert "frame-ancestors 'none'" in policy
    assert not re.search(r"<script(?![^>]*\bsrc=)", response.text)


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {CSRF_HEADER: "guessed"},
    ],
)
def test_forged_requests_change_nothing(admin, headers):
    assert admin.post("/admin/rebuild", headers=headers).status_code == 403
    assert "No jobs here" in admin.get("/admin/jobs").text


def test_a_form_carries_its_own_token(admin):
    del admin.headers[CSRF_HEADER]
    token = re.search(r'name="csrf_token" value="(\w+)"', admin.get("/admin").text)[1]
    own = {"Origin": "http://localhost"}
    response = admin.post("/admin/rebuild", data={"csrf_token": token}, headers=own)
    assert [each.status_code for each in (*response.history, response)] == [303, 200]


def test_errors_are_pages_except_under_api(reader):
    page, api = reader.get("/no-such-page"), reader.get("/api/no-such-thing")
    assert (page.status_code, api.status_code) == (404, 404)
    assert "<h1>Not found</h1>" in page.text and 'class="toast"' not in page.text
    assert api.json() == {"detail": "There is nothing at this address."}
    assert "text/html" in reader.get("/sign-out").headers["content-type"]


def test_an_unusable_store_is_a_503_that_tells_visitors_nothing(app, visitor, monkeypatch):
    def fail():
        raise StoreError("no route to db.internal")

    monkeypatch.setattr(app.state.database, "read", fail)
    for path in ("/sign-in", "/healthz"):
        response = visitor.get(path)
        assert response.status_code == 503
        assert "database cannot be used" in response.text and "db.internal" not in response.text


def test_a_crash_is_a_page_and_a_log_line(app, caplog):
    app.state.shows_crashes = True
    app.get("/crash")(lambda: 1 / 0)
    response = client_for(app).get("/crash")
    assert response.status_code == 500 and "Something went wrong" in response.text
    assert "ZeroDivisionError" in caplog.text and "ZeroDivisionError" not in response.text


def test_htmx_gets_a_block_a_redirect_header_or_a_toast(admin, visitor):
    assert admin.get("/admin", headers=HTMX).text.strip().startswith('<div id="live"')
    assert "<html" in admin.get("/admin", headers=HTMX | {"HX-Boosted": "true"}).text
    assert visitor.get("/admin", headers=HTMX).headers["hx-redirect"] == "/sign-in"
    assert admin.get("/admin/jobs/7", headers=HTMX).text.startswith('<p class="toast"')


def test_a_notice_is_shown_once(admin):
    assert "queued for reading" in admin.post("/admin/inputs/read").text
    assert "queued for reading" not in admin.get("/admin").text


def test_static_files_are_compressed_and_cached(visitor):
    sheet = re.search(r'href="(/static/[^"]+theme.css)"', visitor.get("/sign-in").text)[1]
    response = visitor.get(sheet)
    assert response.headers["content-encoding"] == "gzip" and ":root" in response.text
    assert "immutable" in response.headers["cache-control"]
    assert visitor.get("/static/vold/css/theme.css").headers["cache-control"] == "no-cache"
    assert visitor.get("/static/v/..%2Fpyproject.toml").status_code == 404
    assert "plotly.js" in visitor.get("/static/v/vendor/plotly.min.js").text[:100]


def test_only_admins_may_send_large_bodies(admin, analyst, monkeypatch):
    monkeypatch.setattr(gate, "BODY_BYTES", 1_000_000)
    monkeypatch.setattr(guards, "UPLOAD_BYTES", 2_000_000)

    def send(client, size):
        files = {"files": ("big.txt", b"x" * size)}
        return client.post("/admin/uploads", files=files, follow_redirects=False)

    assert send(admin, 1_500_000).status_code == 303
    assert "limit of 2 MB" in send(admin, 2_500_000).text
    assert send(analyst, 1_500_000).status_code == 413
    unannounced = (b"name=" + b"x" * 400_000 + b"&" for _ in range(3))
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert analyst.post("/account/tokens", content=unannounced, headers=form).status_code == 413


def test_the_access_log_names_routes_and_not_addresses(visitor, caplog):
    with caplog.at_level(logging.DEBUG, "tidings.web"):
        for path in ("/setup?token=hush", "/admin/uploads/hush", "/hush"):
            visitor.get(path, follow_redirects=False)
    records = [record for record in caplog.records if record.name == "tidings.web"]
    assert [r.route for r in records] == ["/setup", "/admin/uploads/{key}", "(no route)"]
    assert "hush" not in str([vars(record) for record in records])


def test_a_stopped_worker_shows_in_health_and_to_admins(app, visitor, analyst, admin):
    app.state.started -= 60
    health = visitor.get("/healthz").json()
    assert (health["status"], health["lag_seconds"], health["pending"]) == ("degraded", 0, None)
    assert "worker has stopped" in admin.get("/account").text
    assert "worker has stopped" not in analyst.get("/account").text
    with app.state.database.write() as c:
        beat(c)
    assert analyst.get("/healthz").json().items() >= {"status": "ok", "pending": 0}.items()
    assert "worker has stopped" not in admin.get("/account").text


def test_an_application_that_is_still_starting_answers_at_every_address(settings):
    app = begin_app(settings)
    with client_for(app, "admin") as admin:
        assert admin.get("/").status_code == 200
        assert app.openapi()["paths"] == {}
        assert admin.post("/api/desks", json={"name": "Oil", "query": "oil"}).status_code == 201
        assert admin.get("/nowhere").status_code == 404
        assert "/api/search" in admin.get("/api/openapi.json").json()["paths"]


def test_a_port_in_use_is_a_clear_error(settings):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="in use"):
        serve(settings, "127.0.0.1", taken.getsockname()[1])


def test_the_server_prints_a_setup_link_and_needs_nothing_heavy(settings):
    script = f"""
import sys
sys.modules.update(dict.fromkeys(["spacy", "scipy", "plotly", "trafilatura"]))  # importing fails
from tidings.settings import Settings
from tidings.web.server import serve
serve(Settings(home={str(settings.home)!r}), "127.0.0.1", 0)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=-1, text=True) as server:
        try:
            address, link = (server.stdout.readline().split()[-1] for _ in range(2))
            assert link.startswith(f"{address}setup?token=")
            assert "Make the account" in httpx2.get(link, trust_env=False, timeout=60).text
        finally:
            server.terminate()
