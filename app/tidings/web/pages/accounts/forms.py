"""What the forms that take a password share."""

import re
from ipaddress import ip_network
from typing import Annotated

from fastapi import Form, Request, Response

from tidings.model.accounts import Account
from tidings.model.errors import InputError
from tidings.store.credentials import issue
from tidings.store.database import Database
from tidings.store.passwords import hash_password
from tidings.web.cookies import write_cookie
from tidings.web.rendering import redirect

Field = Annotated[str, Form(max_length=10_000)]  # each field's own limit has a better message

_COOKIE_SECONDS = 400 * 86_400  # the most that browsers allow; the server ends a sign-in sooner
# Each browser also claims to be those after it.
_BROWSERS = {"Edg/": "Edge", "Firefox/": "Firefox", "Chrome/": "Chrome", "Safari/": "Safari"}
_SYSTEM = re.compile("Android|iPhone|iPad|Windows|Macintosh|Linux(?!; Android)")


def new_password_hash(password: str, again: str) -> str:
    if password != again:
        raise InputError("The two passwords differ.")
    return hash_password(password)


def signed_in(
    request: Request, db: Database, account: Account, path: str, notice: str = ""
) -> Response:
    """Go to `path` with a new secret: one that was planted before signing in is worthless."""
    with db.write() as connection:
        secret = issue(connection, account.id, "sign_in", _describe_browser(request))
    response = redirect(request, path, notice=notice)
    write_cookie(request, response, "secret", secret, _COOKIE_SECONDS)
    return response


def client_network(request: Request) -> str:
    """The address that attempts are counted for. With IPv6 each connection has a whole /64."""
    host = request.client.host if request.client else ""
    try:
        is_v6 = ":" in host and "." not in host
        return str(ip_network((host, 64), strict=False)) if is_v6 else host
    except ValueError:
        return host


def _describe_browser(request: Request) -> str:
    agent = request.headers.get("user-agent", "")
    browser = next((name for mark, name in _BROWSERS.items() if mark in agent), "A browser")
    system = _SYSTEM.search(agent)
    return f"{browser} on {system[0]}" if system else browser
