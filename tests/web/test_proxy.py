"""Behind a real reverse proxy on loopback, which ends TLS and serves Tidings under /news."""

import re
import ssl
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import httpx2
import pytest
import trustme
from fastapi.testclient import TestClient

from tests.web.clients import PASSWORD, client_for, credential_for, running
from tidings.store.sign_in import TRIES
from tidings.web.app import create_app


class Forwarder(BaseHTTPRequestHandler):
    def forward(self):
        if not self.path.startswith("/news/"):
            return self.send_error(404, "Outside the sub-path")
        headers = {name: value for name, value in self.headers.items() if name.lower() != "host"}
        headers |= {"X-Forwarded-Proto": "https", "X-Forwarded-For": self.client_address[0]}
        path = self.path
        if self.server.is_transparent:
            headers["Host"] = self.headers["Host"]
        else:
            path = path.removeprefix("/news")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with closing(HTTPConnection("127.0.0.1", self.server.upstream)) as upstream:
            upstream.request(self.command, path, body, headers)
            response = upstream.getresponse()
            self.send_response_only(response.status)
            for name, value in response.getheaders():
                if name.lower() != "transfer-encoding":
                    self.send_header(name, value)
            self.end_headers()
            return self.wfile.write(response.read())

    do_GET = do_POST = forward


@contextmanager
def tls_proxy(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost").configure_cert(context)
    with ThreadingHTTPServer(("127.0.0.1", 0), Forwarder) as proxy:
        proxy.socket = context.wrap_socket(proxy.socket, server_side=True)
        Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


@pytest.mark.parametrize("is_transparent", [True, False], ids=["passing on", "rewriting"])
def test_everything_stays_under_the_sub_path(settings, is_transparent):
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    with tls_proxy(authority) as proxy:
        origin = f"https://localhost:{proxy.server_port}"
        app = create_app(settings.model_copy(update={"base_url": f"{origin}/news/"}))
        credential_for(app, "admin")
        browser = httpx2.Client(verify=trust, follow_redirects=True, trust_env=False, timeout=60)
        with running(app) as server, browser:
            proxy.upstream, proxy.is_transparent = server.port, is_transparent

            def submit(page, path, **fields):
                fields["csrf_token"] = re.search(r'"csrf_token" value="(\w+)"', page.text)[1]
                return browser.post(origin + path, data=fields, headers={"Origin": origin})

            form = browser.get(f"{origin}/news/admin")
            assert form.url == f"{origin}/news/sign-in?next=%2Fadmin"
            page = submit(form, "/news/sign-in", name="admin", password=PASSWORD, next="/admin")
            assert page.url == f"{origin}/news/admin"
            assert re.search("Path=/news;.*Secure", page.history[0].headers["set-cookie"])

            addresses = set(re.findall(r'(?:href|src|action|hx-get)="([^"#]+)', page.text))
            assert all(address.startswith("/news/") for address in addresses)
            for address in addresses:
                if "/static/" in address:
                    assert browser.get(origin + address).status_code == 200
            assert browser.get(f"{origin}/news/admin/log/").status_code == 200
            invited = submit(page, "/news/admin/accounts", name="Noor", role="reader")
            assert f"{origin}/news/password?token=" in invited.text


@pytest.mark.parametrize(("peer", "status"), [("127.0.0.1", 303), ("203.0.113.9", 429)])
def test_only_a_trusted_proxy_may_say_who_the_client_is(app, reader, peer, status):
    model = client_for(app)
    client = TestClient(app, "http://localhost", client=(peer, 1), follow_redirects=False)
    client.headers, client.cookies = model.headers, model.cookies

    def sign_in(password, address):
        fields = {"name": "reader", "password": password}
        return client.post("/sign-in", data=fields, headers={"X-Forwarded-For": address})

    for _ in range(TRIES):
        sign_in("guess", "198.51.100.1")
    assert sign_in(PASSWORD, "198.51.100.2").status_code == status


def test_named_hosts_are_allowed(settings):
    named = {"base_url": "https://news.example", "allowed_hosts": ["Desk.Local:8000"]}
    with client_for(create_app(settings.model_copy(update=named))) as client:
        for host, status in (("news.example", 200), ("desk.local", 200), ("other.example", 400)):
            assert client.get("/healthz", headers={"Host": host}).status_code == status
