"""One GET, through redirects and within limits. No error's message holds a path or query."""

import io
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import BinaryIO

import httpx2

from tidings.inputs.limits import MB, PAGE_BYTES
from tidings.inputs.live.addresses import web_address, without_credentials
from tidings.inputs.live.client import guarded_client
from tidings.inputs.live.guard import Guard
from tidings.model.errors import InputError

REDIRECTS = 10  # a podcast's audio passes up to six counting services


@dataclass(frozen=True)
class Limit:
    size: int  # bytes, both as sent and unpacked
    seconds: float


ROBOTS = Limit(2 * MB, 20)  # RFC 9309 asks for 500 KB
PAGE = Limit(PAGE_BYTES, 30)
FEED = Limit(30 * MB, 60)  # the longest podcast feeds are 20 MB
FILE = Limit(4_000 * MB, 3_600)  # an hour of television is 1,500 MB


class ServerError(InputError):
    """No answer, or one that gives nothing."""

    def __init__(self, message: str, status: int = 0, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after

    @property
    def may_pass(self) -> bool:
        return self.status in (0, 408, 429) or self.status >= 500


@dataclass(frozen=True)
class Answer:
    url: str  # where the content came from, without credentials
    moved_to: str | None  # where permanent redirects led
    unchanged: bool
    headers: Mapping[str, str]
    content: bytes  # empty if it was written to a file


def fetch(
    guard: Guard,
    url: str,
    limit: Limit,
    *,
    headers: Mapping[bytes, bytes] | None = None,
    into: BinaryIO | None = None,
    permit: Callable[[str], None] | None = None,
) -> Answer:
    """Raises InputError. `permit` sees each address before it is asked for, and may raise too."""
    buffer = io.BytesIO()
    try:
        with guarded_client(guard, limit.seconds) as client:
            request = client.build_request("GET", web_address(url), headers=headers)
            response, moved_to = _follow(client, request, permit)
            with closing(response):
                unchanged = response.status_code == 304 and bool(headers)
                if not unchanged:
                    _check_status(response)
                    _copy(response, into or buffer, limit.size)
    except httpx2.TimeoutException:
        raise ServerError("the server took too long to answer") from None
    except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, UnicodeError):
        raise InputError("it is not a web address, or redirects to what is none") from None
    except httpx2.ConnectError as error:
        raise ServerError(f"no connection could be made: {error}") from None
    except httpx2.HTTPError:
        raise ServerError("the server's answer was damaged or broke off") from None
    final = without_credentials(str(response.url))
    return Answer(final, moved_to, unchanged, response.headers, buffer.getvalue())


def _follow(
    client: httpx2.Client, request: httpx2.Request, permit: Callable[[str], None] | None
) -> tuple[httpx2.Response, str | None]:
    """httpx2 would read each redirect's body, however long."""
    moved_to, is_permanent = None, True
    for _ in range(REDIRECTS + 1):
        url = web_address(str(request.url))
        if permit:
            permit(url)
        response = client.send(request, stream=True)
        if response.next_request is None:
            return response, moved_to
        response.close()
        request = response.next_request
        is_permanent &= response.status_code in (301, 308)
        if is_permanent:
            moved_to = web_address(str(request.url))
    raise InputError(f"it redirects more than {REDIRECTS} times")


def _check_status(response: httpx2.Response) -> None:
    if not response.is_success:
        status = response.status_code
        message = f"the server answered {status} {httpx2.codes.get_reason_phrase(status)}"
        wait = _seconds(response.headers.get("retry-after", ""))
        raise ServerError(message.strip(), status, wait)


def _seconds(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    with suppress(ValueError, TypeError, OverflowError):
        return max(0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    return 0


def _copy(response: httpx2.Response, target: BinaryIO, most: int) -> None:
    refusal = InputError(f"it is larger than the limit of {most // MB:,} MB")
    announced = response.headers.get("content-length", "")
    if announced.isdecimal() and int(announced) > most:
        raise refusal
    size = 0
    for chunk in response.iter_bytes():  # unpacked a piece at a time
        size += len(chunk)
        if max(size, response.num_bytes_downloaded) > most:
            raise refusal
        target.write(chunk)
