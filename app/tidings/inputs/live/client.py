"""An HTTP client whose every connection passes the guard, and ends by a deadline."""

import ssl
import time
from collections.abc import Iterable
from functools import cache
from typing import Any

import certifi
import httpcore2
import httpx2

from tidings.inputs.live.guard import Guard

AGENT = "Tidings"  # the name that robots.txt knows us by
_HEADERS = {
    "User-Agent": f"{AGENT} (self-hosted news reader)",
    "Accept-Encoding": "gzip, deflate",
}
_CONNECT_SECONDS = 10  # for each of a host's addresses
_SILENCE_SECONDS = 30


def guarded_client(guard: Guard, seconds: float) -> httpx2.Client:
    """For one exchange, which has `seconds` in all. It follows no redirect by itself.

    Proxies in the environment are not used, since the guard cannot see where they connect.
    """
    return httpx2.Client(
        transport=_Transport(_Backend(guard, time.monotonic() + seconds)),
        headers=_HEADERS,
        timeout=httpx2.Timeout(_SILENCE_SECONDS, connect=_CONNECT_SECONDS),
        trust_env=False,
    )


@cache
def _tls() -> ssl.SSLContext:
    """The system's authorities, or SSL_CERT_FILE, and certifi's for a Python that sees none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


class _Transport(httpx2.HTTPTransport):
    def __init__(self, backend: httpcore2.NetworkBackend) -> None:
        # The base class takes no backend. Its own pool is never made, so there is no way around.
        self._pool = httpcore2.ConnectionPool(ssl_context=_tls(), network_backend=backend)


class _Backend(httpcore2.SyncBackend):
    def __init__(self, guard: Guard, deadline: float) -> None:
        self._guard, self._deadline = guard, deadline

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore2.NetworkStream:
        *others, last = self._guard.addresses(host, port)
        for address in others:
            try:
                return self._connect(address, port, timeout)
            except (httpcore2.ConnectError, httpcore2.ConnectTimeout):
                continue
        return self._connect(last, port, timeout)

    def _connect(self, address: str, port: int, timeout: float | None) -> httpcore2.NetworkStream:
        stream = super().connect_tcp(address, port, _within(self._deadline, timeout))
        return _Stream(stream, self._deadline)


class _Stream(httpcore2.NetworkStream):
    """A timeout alone counts from the last byte, so a server that trickles would never meet it."""

    def __init__(self, stream: httpcore2.NetworkStream, deadline: float) -> None:
        self._stream, self._deadline = stream, deadline

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, _within(self._deadline, timeout))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, _within(self._deadline, timeout))

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore2.NetworkStream:
        timeout = _within(self._deadline, timeout)
        self._stream = self._stream.start_tls(ssl_context, server_hostname, timeout)
        return self

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


def _within(deadline: float, timeout: float | None) -> float:
    left = deadline - time.monotonic()
    if left <= 0:
        raise httpcore2.TimeoutException
    return min(left, timeout or left)
