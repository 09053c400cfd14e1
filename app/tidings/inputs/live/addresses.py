"""Web addresses, as people type them and as they may be shown."""

import re
from urllib.parse import urlsplit, urlunsplit

from tidings.model.errors import InputError

LONGEST_ADDRESS = 4_000
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(/|$))", re.IGNORECASE)  # but not host:port
_SUBSCRIBE_SCHEME = re.compile(r"^(feed|itpc|pcast|podcast):(?://)?(https?://)?", re.IGNORECASE)


def web_address(typed: str) -> str:
    """With https:// if it names no scheme, and without a fragment. Raises InputError."""
    text = _SUBSCRIBE_SCHEME.sub(lambda found: found[2] or "https://", typed.strip().strip("<>\"'"))
    if len(text) > LONGEST_ADDRESS:
        raise InputError(f"an address has at most {LONGEST_ADDRESS:,} characters")
    try:
        parts = urlsplit(text if _SCHEME.match(text) else f"https://{text.lstrip('/')}")
        _ = parts.port
    except ValueError:
        raise InputError("it is not a web address") from None
    if parts.scheme not in ("http", "https"):
        raise InputError("only http and https addresses are fetched")
    if not parts.hostname or " " in parts.netloc or not text.isprintable():
        raise InputError("it is not a web address")
    user, at, host = parts.netloc.rpartition("@")
    return urlunsplit((parts.scheme, user + at + host.lower(), parts.path or "/", parts.query, ""))


def is_web_address(text: str | None) -> bool:
    return (text or "").lower().startswith(("http://", "https://"))


def server_of(url: str) -> str:
    """Host and port: the unit of politeness, and all that a log says of an address."""
    return re.split(r"[/?#]", without_credentials(url).partition("://")[2])[0].lower()


def without_credentials(url: str) -> str:
    return re.sub(r"^(\w+://)[^/?#]*@", r"\1", url)
