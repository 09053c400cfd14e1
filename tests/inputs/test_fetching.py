import gzip
import ssl
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
import trustme

from tests.newsroom import html, item, rss, serving
from tidings.inputs.live import client, guard, schedule
from tidings.inputs.live.addresses import server_of, web_address
from tidings.inputs.live.discovery import find_feeds
from tidings.inputs.live.fetching import PAGE, Limit, ServerError, fetch
from tidings.inputs.live.guard import Guard, RefusedError
from tidings.model.errors import InputError

LOOPBACK = Guard(["127.0.0.1"])


@pytest.fixture
def site():
    with serving() as site:
        yield site


@pytest.fixture
def names(monkeypatch):
    """A resolver that knows only what a test tells it."""
    known = {"127.0.0.1": ["127.0.0.1"]}
    monkeypatch.setattr(guard, "resolve", lambda host, _port: known[host])
    return known


# The guard only judges these; nothing connects to them.
@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.9", "192.168.1.1", "169.254.7.7", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.1", "255.255.255.255", "192.0.0.100", "198.18.0.1"),
        *("::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "ff0e::1", "2001::1", "::7f00:1"),
        *("::ffff:10.0.0.1", "2002:a00:1::", "64:ff9b::a00:1", "64:ff9b:1::1"),
    ],
)
def test_addresses_that_are_not_public_are_refused(names, address):
    names["news.example"] = [address]
    with pytest.raises(RefusedError, match="TIDINGS_ALLOWED_NETWORKS"):
        Guard().addresses("news.example", 443)


@pytest.mark.parametrize("address", ["93.184.0.1", "2a00::1", "64:ff9b::5db8:1", "2002:5db8:1::"])
def test_public_addresses_pass(names, address):
    names["news.example"] = [address]
    assert Guard().addresses("news.example", 443) == [address]


def test_a_name_with_both_kinds_of_address_is_reached_only_by_the_public_one(names):
    names["news.example"] = ["10.0.0.1", "93.184.0.1"]
    assert Guard().addresses("news.example", 443) == ["93.184.0.1"]
    with pytest.raises(RefusedError):
        Guard().check("https://news.example/")
    Guard(["10.0.0.0/8"]).check("https://news.example/")


def test_a_misspelt_setting_is_named():
    with pytest.raises(InputError, match="TIDINGS_ALLOWED_NETWORKS"):
        Guard(["intranet"])


@pytest.mark.parametrize("host", ["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:7f00:1]"])
def test_no_spelling_of_loopback_is_connected_to(site, host):
    with pytest.raises(RefusedError):
        fetch(Guard(), f"http://{host}:{site.server_port}/", PAGE)
    assert not site.requests


def test_a_redirect_passes_the_guard_too(site, names):
    names["inside.example"] = ["::1"]
    url = site.put("/out", status=302, location=f"http://inside.example:{site.server_port}/")
    with pytest.raises(RefusedError, match=r"inside\.example"):
        fetch(LOOPBACK, url, PAGE)


def test_tls_checks_the_name_while_connecting_to_the_checked_address(names, monkeypatch):
    authority, server = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("news.example").configure_cert(server)
    trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authority.configure_trust(trusting)
    monkeypatch.setattr(client, "_tls", lambda: trusting)
    names["news.example"] = names["other.example"] = ["127.0.0.1"]
    with serving(server) as site:
        site.put("/", "news")
        assert fetch(LOOPBACK, f"https://news.example:{site.server_port}", PAGE).content == b"news"
        with pytest.raises(ServerError, match="certificate"):
            fetch(LOOPBACK, f"https://other.example:{site.server_port}", PAGE)


def test_only_http_is_followed(site, tmp_path):
    with pytest.raises(InputError, match="only http and https"):
        fetch(LOOPBACK, site.put("/", status=302, location=tmp_path.as_uri()), PAGE)


def test_endless_redirects_end(site):
    with pytest.raises(InputError, match="redirects more than 10"):
        fetch(LOOPBACK, site.put("/", status=302, location="/"), PAGE)


def test_a_password_goes_only_to_its_own_server(site):
    with serving() as other:
        site.put("/a", status=302, location="/b")
        site.put("/b", status=302, location=other.put("/c", "news"))
        answer = fetch(LOOPBACK, site.url.replace("//", "//ann:secret@") + "/a", PAGE)
    assert site.asked("/b")[0].headers["authorization"]
    assert "authorization" not in other.requests[0].headers
    assert answer.moved_to is None


def test_size_is_limited_as_sent_and_unpacked(site):
    plain = site.put("/plain", b" " * 2_000_000)
    packed = site.put("/packed", gzip.compress(b" " * 2_000_000), content_encoding="gzip")
    for url in (plain, packed):
        with pytest.raises(InputError, match="limit of 1 MB"):
            fetch(LOOPBACK, url, Limit(1_000_000, 30))
        assert len(fetch(LOOPBACK, url, PAGE).content) == 2_000_000


def test_a_server_that_trickles_meets_the_deadline(site):
    def trickle(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nslow: ")
        for _ in range(1_000):
            handler.wfile.write(b".")
            time.sleep(0.02)

    with pytest.raises(ServerError, match="too long"):
        fetch(LOOPBACK, site.put("/", trickle), Limit(1_000, 0.2))


def test_retry_after_may_be_a_date(site):
    later = format_datetime(datetime.now(UTC) + timedelta(hours=2), usegmt=True)
    with pytest.raises(ServerError, match="503 Service Unavailable") as caught:
        fetch(LOOPBACK, site.put("/", status=503, retry_after=later), PAGE)
    assert caught.value.retry_after == pytest.approx(7200, abs=300)


def test_back_off_grows_to_a_ceiling_and_obeys_the_server():
    now = datetime(2024, 3, 5, tzinfo=UTC)
    waits = [(schedule.after_failure(now, n) - now).seconds // 60 for n in (0, 1, 2, 9, 99_999)]
    assert waits == [2, 4, 8, 240, 240]
    assert schedule.after_failure(now, 3, 36_000) - now == timedelta(hours=10)
    assert schedule.after_failure(now, 0, float("inf")) - now == timedelta(days=1)


@pytest.mark.parametrize(
    "typed",
    [
        "news.example/rss",
        " HTTPS://News.Example/rss#top\n",
        "feed://news.example/rss",
        "feed:https://news.example/rss",
    ],
)
def test_addresses_as_people_paste_them(typed):
    assert web_address(typed) == "https://news.example/rss"


def test_logs_get_only_the_server():
    assert server_of("https://ann:p@ss@news.example:8443?token=1") == "news.example:8443"


def test_a_site_s_feeds_are_found_each_once(site):
    links = "".join(
        f'<link rel="alternate" type="application/rss+xml" href="{name}">'
        for name in ("all", "gone", "same", "sport")
    )
    site.put("/all", rss(item("a")))
    site.put("/same", rss(item("a")))
    site.put("/sport", rss(item("b", "Regatta postponed"), title="Sport"))
    found = find_feeds(LOOPBACK, site.put("/", html(head=links)))
    assert [each.url for each in found] == [f"{site.url}/all", f"{site.url}/sport"]


def test_a_feed_that_is_not_advertised_is_looked_for(site):
    home = site.put("/", html())
    with pytest.raises(InputError, match="No feed was found"):
        find_feeds(LOOPBACK, home)
    url = site.put("/index.xml", rss(item("a")))
    assert [each.url for each in find_feeds(LOOPBACK, home)] == [url]
