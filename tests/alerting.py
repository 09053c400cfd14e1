"""Today's news, alerts on it, and servers on loopback that take deliveries."""

import json
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace

from aiosmtpd.controller import Controller
from msgspec.structs import replace

from tests.news import story
from tests.support import context_of, disclose, free_port
from tests.worker.test_bursts import prose, routine
from tidings.model.alerts import Rule
from tidings.model.channels import read_destination
from tidings.store.accounts import add_account, find_account
from tidings.store.alerts.channels import add_channel
from tidings.store.alerts.notices import page_of_notices
from tidings.store.alerts.rules import add_alert
from tidings.worker.alerts.noticing import give_notices

SITE = "https://news.example/tidings"


def now(**later):
    return datetime.now(UTC) + timedelta(**later)


def fresh(stories):
    """As if published in the last hours, in the same order."""
    return [replace(s, published=now(hours=-3, minutes=n)) for n, s in enumerate(stories)]


def account(db, name="Ada", role="analyst"):
    with db.write() as c:
        return (find_account(c, name) or add_account(c, name, role, "hash")).id


def save(db, query, name="Ada", **rule):
    owner = account(db, name)
    with db.write() as c:
        return add_alert(c, owner, Rule(query, **rule))


def channel(db, address, name="Ada", **options):
    owner = account(db, name)
    with db.write() as c:
        return add_channel(c, owner, read_destination(address), SITE, **options)


def told(db, name="Ada", at=None):
    """Let the worker catch up, and list the account's notices, oldest first."""
    owner = account(db, name)
    while give_notices(context_of(db), at or now()):
        pass
    with db.read() as c:
        return page_of_notices(c, owner, 1, 1000).items[::-1]


def kinds(db, **options):
    return [notice.kind for notice in told(db, **options)]


def disclose_burst(db, name="Ada"):
    """Quiet weeks, an alert for bursts on Kobe, and an earthquake. Returns one more report."""
    shift = now(minutes=-5) - routine([20])[0].published
    trades = "baker diver nurse tailor plumber dentist florist welder pilot jeweller"
    told_by = "{} An earthquake hit Kobe, a {} of {} said amid the rubble."
    quake = [
        story(trade, 19 + n % 2, "Daily Ledger", "", told_by.format(prose(trade), trade, 30 + n))
        for n, trade in enumerate(trades.split())
    ]
    quiet, quake = (
        [replace(each, published=each.published + shift) for each in stories]
        for stories in (routine(range(1, 21)), quake)
    )
    disclose(db, quiet)
    save(db, "Kobe", name, on_match=False)
    disclose(db, quake[1:])
    return quake[0]


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.posts.append((self.path, json.loads(body)))
        self.send_response(self.server.status)
        if self.server.location:
            self.send_header("Location", self.server.location)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def webhook(host="127.0.0.1"):
    with HTTPServer((host, 0), _Hook) as server:
        server.posts, server.status, server.location = [], 200, None
        server.url = f"http://{host}:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def mail_server():
    mails = []

    async def keep(_server, _session, envelope):
        mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    handler = SimpleNamespace(handle_DATA=keep)  # it knows no password
    server = Controller(handler, "127.0.0.1", free_port(), auth_require_tls=False)
    server.start()
    try:
        address = f"mailto://127.0.0.1:{server.port}?from=tidings@news.example&to=ada@news.example"
        yield SimpleNamespace(address=address, mails=mails)
    finally:
        server.stop()
