"""What happens around every request: host check, sub-path, size limit, headers, access log."""

import logging
import re
import time
from functools import lru_cache
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException, Request
from fastapi.responses import PlainTextResponse
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tidings.settings import Settings
from tidings.web.addresses import root_path
from tidings.web.errors import crash_response

BODY_BYTES = 32_000_000  # a form, or some thousand stories posted to the API
UPLOAD_BYTES = 4_000_000_000  # an admin's upload: hours of television
UPLOAD_FILES = 1_000  # each stays open until all have arrived; more fit in a zip

_HOSTS_REMEMBERED = 16
_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+))(?::(?P<port>[0-9]{1,5}))?")
_HEADERS = {
    # Styles may be inline, because plotly and the timelines position things with them.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # outlets need not learn what analysts search for
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_UNKNOWN_HOST = PlainTextResponse(
    "Tidings does not answer to this host name. Add it to TIDINGS_ALLOWED_HOSTS, "
    "or set TIDINGS_BASE_URL.\n",
    status_code=400,
)

log = logging.getLogger("tidings.web")


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app = app
        self.root = root_path(settings)
        named = [settings.base_url or "", *(f"//{host}" for host in settings.allowed_hosts)]
        self.hosts = {"localhost", *(urlsplit(address).hostname for address in named)}
        self._accepts = lru_cache(_HOSTS_REMEMBERED)(self._is_own_host)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if not self._accepts(Headers(scope=scope).get("host", "")):
            return await _UNKNOWN_HOST(scope, receive, send)
        self._mount(scope)
        request = Request(scope)
        request.state.body_limit = BODY_BYTES
        began = time.perf_counter()
        status = None

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            await self.app(scope, _limited(request, receive), send_with_headers)
        except Exception:
            if status is not None or not request.app.state.shows_crashes:
                raise
            log.exception("request failed")
            response = await run_in_threadpool(crash_response, request)
            await response(scope, receive, send_with_headers)
        finally:
            _log_access(request, status, time.perf_counter() - began)
        return None

    def _is_own_host(self, header: str) -> bool:
        """Another site can point its own name at this machine, but not an IP address."""
        host = _HOST.fullmatch(header.lower())
        if host is None or int(host["port"] or 0) > 65535:
            return False
        try:
            return bool(ip_address(host["v6"] or host["name"]))
        except ValueError:
            return host["name"] is not None and (host["name"] in self.hosts or "*" in self.hosts)

    def _mount(self, scope: Scope) -> None:
        """The proxy may pass the sub-path on or strip it. A final slash makes no difference."""
        below = scope["path"]
        if f"{below}/".startswith(f"{self.root}/"):
            below = below.removeprefix(self.root)
        scope["root_path"] = self.root
        scope["path"] = self.root + (below.rstrip("/") or "/")


def _limited(request: Request, receive: Receive) -> Receive:
    announced = int(request.headers.get("content-length", 0))
    received = 0

    def check() -> None:
        if max(announced, received) > (limit := request.state.body_limit):
            raise HTTPException(413, f"This is more than the limit of {limit // 10**6:,} MB.")

    async def receive_within_limit() -> Message:
        nonlocal received
        check()
        message = await receive()
        received += len(message.get("body", b""))
        check()
        return message

    return receive_within_limit


def _log_access(request: Request, status: int | None, seconds: float) -> None:
    """Names the route and not the address, which can hold a secret or a query."""
    level = logging.DEBUG if (status or 0) < 400 else logging.INFO
    if not log.isEnabledFor(level):
        return
    route = getattr(request.scope.get("route"), "path", "(no route)")
    fields = {"method": request.method, "route": route, "status": status}
    fields["ms"] = round(seconds * 1000)
    log.log(level, "request", extra=fields)
