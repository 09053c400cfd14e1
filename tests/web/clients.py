"""Ways to call the application as someone."""

from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from threading import Thread

from fastapi import FastAPI
from fastapi.testclient import TestClient

from tidings.store.accounts import add_account, find_account
from tidings.store.credentials import issue, new_secret
from tidings.store.passwords import hash_password
from tidings.web.guards import CSRF_HEADER, csrf_token
from tidings.web.server import listen, make_server

PASSWORD = "correct horse battery"


@cache
def password_hash():
    return hash_password(PASSWORD)


def credential_for(app, role, name=None, kind="sign_in"):
    """An account, named after its role unless told otherwise, and a secret of it."""
    name = name or role
    with app.state.database.write() as c:
        account = find_account(c, name) or add_account(c, name, role, password_hash())
        return account, issue(c, account.id, kind)


def client_for(app, role=None, name=None):
    """A client that is signed in, sends the CSRF token, and has `.account`."""
    account, secret = credential_for(app, role, name) if role else (None, new_secret())
    client = TestClient(app, "http://localhost", headers={CSRF_HEADER: csrf_token(secret)})
    client.cookies.set("tidings_secret", secret, domain="localhost.local")
    client.account = account
    return client


def token_client_for(app, role, name=None):
    _, token = credential_for(app, role, name, "token")
    return TestClient(app, "http://localhost", headers={"Authorization": f"Bearer {token}"})


@dataclass
class LiveServer:
    app: FastAPI
    port: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def sign_in(self, page, role, name=None):
        account, secret = credential_for(self.app, role, name)
        cookie = {"name": f"tidings_secret{self.port}", "value": secret, "url": self.url}
        page.context.add_cookies([cookie])
        return account


@contextmanager
def running(app):
    with listen("127.0.0.1", 0) as listener:
        server = make_server(app)
        port = listener.getsockname()[1]
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield LiveServer(app, port)
        finally:
            server.should_exit = True
            thread.join()
