import sys

import pytest

from tests.alerting import account, channel, mail_server, now, told, webhook
from tests.support import context_of
from tidings.model.alerts import News
from tidings.model.channels import Message, read_destination
from tidings.model.errors import InputError
from tidings.store.alerts.channels import RETRY_AFTER, channels_of
from tidings.store.alerts.notices import Addressed, tell
from tidings.worker.alerts import delivering
from tidings.worker.alerts.courier import Errand
from tidings.worker.alerts.delivering import deliver_next, send

LOOPBACK = ["127.0.0.1"]
HOSTILE = '<b>Ferry</b> "@everyone" é\r\nBcc: eve@news.example'
MESSAGE = Message("Title", "Body")


def queue(db, address):
    owner, channel_id = account(db), channel(db, address)
    news = News("match", HOSTILE, "1 new report", "/dossiers/7", "ferry")
    with db.write() as c:
        tell(c, [Addressed(news, owner, [channel_id])], now(), None)
    context = context_of(db)
    context.settings.allowed_networks = LOOPBACK
    return context


def state(db):
    owner = account(db)
    with db.read() as c:
        return channels_of(c, owner)[0]


def test_mail_is_plain_text_and_sent_once(db):
    with mail_server() as server:
        context = queue(db, server.address)
        assert deliver_next(context, now())
        assert not deliver_next(context, now(days=1))
    (mail,) = server.mails
    line = " ".join(HOSTILE.split())
    assert (mail["Subject"], mail["Bcc"]) == (f"Tidings: {line}", None)
    assert mail.get_content_type() == "text/plain"
    expected = [line, "ferry: 1 new report", "https://news.example/tidings/dossiers/7"]
    assert mail.get_content().splitlines() == expected


def test_a_failure_is_shown_and_tried_again_without_its_secret(db, caplog):
    with webhook() as hook:
        context, hook.status = queue(db, f"{hook.url}/hush?key=a%2Bb"), 503
        assert deliver_next(context, now())
        assert (state(db).error, state(db).waiting) == ("The server answered with status 503.", 1)
        assert not deliver_next(context, now())
        hook.status = 200
        assert deliver_next(context, now(minutes=2))
    path, body = hook.posts[-1]
    assert (path, body["title"]) == ("/hush?key=a%2Bb", f"Tidings: {' '.join(HOSTILE.split())}")
    assert (state(db).error, state(db).waiting) == ("", 0)
    assert "hush" not in repr(state(db)) + repr([vars(record) for record in caplog.records])


def test_the_owner_is_told_when_a_message_is_given_up(each_db, monkeypatch):
    monkeypatch.setattr(delivering, "send", lambda _: "No connection could be made.")
    context = queue(each_db, "https://hooks.example/hush")
    attempts = sum(deliver_next(context, now(days=2 * day)) for day in range(12))
    assert attempts == len(RETRY_AFTER) + 1
    assert told(each_db)[-1].headline == "A message to Webhook (hooks.example/•••) was given up"


def test_a_wrong_mail_password_is_named():
    with mail_server() as server:
        address = server.address.replace("//", "//ada:hush@")
        error = send(Errand(address, MESSAGE, LOOPBACK))
    assert error == "The mail server did not accept the user name or password."


def test_the_guard_sees_mail_servers():
    with mail_server() as server:
        assert "Refused: 127.0.0.1 is a private" in send(Errand(server.address, MESSAGE, []))
    assert server.mails == []


def test_the_guard_sees_where_a_name_leads_after_a_redirect(monkeypatch):
    with_fake_resolver = (
        "import socket; from tidings.worker.alerts.courier import main; real = socket.getaddrinfo;"
        "names = {'open.test': '127.0.0.1', 'closed.test': '127.0.0.2'};"
        "socket.getaddrinfo = lambda host, *a, **k: real(names.get(host, host), *a, **k); main()"
    )
    monkeypatch.setattr(delivering, "COURIER", [sys.executable, "-c", with_fake_resolver])
    with webhook() as first, webhook("127.0.0.2") as second, webhook() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        first.status, first.location = 307, f"http://closed.test:{second.server_port}/"
        error = send(Errand(f"http://open.test:{first.server_port}/", MESSAGE, LOOPBACK))
    assert "Refused: 127.0.0.2 is a private" in error
    assert (len(first.posts), second.posts, proxy.posts) == (1, [], [])


def test_a_headline_calls_nobody_in_a_chat():
    with webhook() as hook:
        address = f"mmost://127.0.0.1:{hook.server_port}/token"
        assert send(Errand(address, Message("Title", "@channel <!here>"), LOOPBACK)) == ""
    text = hook.posts[0][1]["text"]
    assert "channel" in text
    assert "@channel" not in text
    assert "<!" not in text


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("syslog://hush", "must start with"),
        ("dbus://hush", "must start with"),
        ("file:///hush", "must start with"),
        ("hush@news.example", "needs a server"),
        ("slack://hush/b/c?%74emplate=/hush", "reads files"),
        ("mailtos://a:hush@news.example?pgpprv=/hush", "reads files"),
        ("https://[hush", "not a web address"),
        ("https://a.example/hush\nb", "must start with"),
    ],
)
def test_addresses_that_are_refused(address, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read_destination(address)
    assert "hush" not in str(refusal.value)


@pytest.mark.parametrize(
    "address",
    ["https://u:hush@a.example/hush?hush", "https://hushhushhushhush.hooks.example", "ntfy://hush"],
)
def test_labels_hold_no_secret(address):
    assert "hush" not in read_destination(address).label
