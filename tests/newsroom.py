"""A news site on loopback."""

import threading
from collections import namedtuple
from contextlib import contextmanager, suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Request = namedtuple("Request", "path headers")

TEASER = "The harbour ferry ran aground in fog on Tuesday."
ARTICLE = (
    "The harbour ferry ran aground in fog on Tuesday, a few lengths from the northern pier.",
    "All forty passengers were taken ashore by the lifeboat crew, and nobody needed a doctor.",
    "Tugs will try to pull the vessel free at high water, the harbour master said in a statement.",
    "Until it has been inspected, a bus runs between the two terminals every half hour.",
)


def item(name, title="Ferry runs aground", text=TEASER, more="", day=5):
    date = f"<pubDate>{day} Mar 2024 09:00:00 GMT</pubDate>" if day else ""
    return (
        f'<item><guid isPermaLink="false">{name}</guid><link>/news/{name}</link>{date}'
        f"<title>{escape(title)}</title><description>{escape(text)}</description>{more}</item>"
    )


def full_item(name, title="Ferry runs aground", paragraphs=ARTICLE):
    return item(name, title, more=f"<content:encoded>{' '.join(paragraphs)}</content:encoded>")


def rss(*items, title="Harbour Post"):
    return (
        '<?xml version="1.0"?><rss version="2.0" '
        'xmlns:content="http://purl.org/rss/1.0/modules/content/" '
        'xmlns:podcast="https://podcastindex.org/namespace/1.0">'
        f"<channel><title>{escape(title)}</title>{''.join(items)}</channel></rss>"
    )


def html(paragraphs=ARTICLE, title="Ferry runs aground", head=""):
    body = "".join(f"<p>{each}</p>" for each in paragraphs)
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head>"
        f"<body><article><h1>{title}</h1>{body}</article></body></html>"
    )


class Site(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.requests = {}, []

    def put(self, path, body="", status=200, **headers):
        """Returns its address. `body` may be a function that answers by itself."""
        self.pages[path] = body, status, {k.replace("_", "-"): v for k, v in headers.items()}
        return self.url + path

    def asked(self, path):
        return [request for request in self.requests if request.path == path]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(Request(self.path, self.headers))
        body, status, headers = self.server.pages.get(self.path, ("", 404, {}))
        with suppress(ConnectionError):
            if callable(body) and (body := body(self)) is None:
                return
            if "etag" in headers and self.headers["if-none-match"] == headers["etag"]:
                body, status = "", 304
            content = body if isinstance(body, bytes) else body.encode()
            self.send_response(status)
            for name, value in ({"content-length": len(content)} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def serving(tls=None):
    with Site() as site:
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
