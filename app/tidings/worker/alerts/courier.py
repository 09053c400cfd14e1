"""A process that sends one message through Apprise, and ends.

Apprise opens its own sockets. An audit hook shows each of them to the address guard as it connects,
which is after any redirect or second look-up. Such a hook cannot be removed: hence the process.
"""

import logging
import re
import socket
import sys
from collections.abc import Callable
from ipaddress import ip_address
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from msgspec import Struct, json

from tidings.inputs.live.guard import Guard
from tidings.model.channels import SERVICES, Message
from tidings.model.errors import InputError

_OUTGOING = ("socket.connect", "socket.sendto", "socket.sendmsg")
_UNREADABLE = "Apprise cannot read this address. Compare it with the examples for its service."
# Apprise's own words may quote the address, so only the kind of failure is taken from them.
_CAUSES = {
    r"error=([1-5]\d\d)\b": "The server answered with status {}.",
    r"Socket Exception: \(53[045]\b": "The mail server did not accept the user name or password.",
    r"Socket Exception: (?:\{.*)?\(([45]\d\d)\b": "The mail server answered with code {}.",
    r"CERTIFICATE_VERIFY_FAILED": "The server's certificate is not trusted.",
    r"STARTTLS|SSL": "No encrypted connection could be made.",
    r"resolve|not known|name resolution": "The server's name could not be looked up.",
    r"timed out": "The server did not answer in time.",
    r"Connection error": "No connection could be made.",
}


class Errand(Struct):
    address: str
    message: Message
    allowed_networks: list[str]


class _Lookout(logging.Handler):
    """Checks connections, and keeps what Apprise says of them out of the log."""

    def __init__(self, guard: Guard) -> None:
        super().__init__()
        self._guard = guard
        self._refusal = ""
        self._said: list[str] = []

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _OUTGOING:
            return
        connecting, target = arguments
        if connecting.family not in (socket.AF_INET, socket.AF_INET6):
            raise PermissionError
        try:
            # A name would be looked up once more after this, perhaps with another answer.
            self._guard.addresses(str(ip_address(target[0])), target[1])
        except ValueError:
            raise PermissionError from None
        except InputError as error:
            self._refusal = f"Refused: {error}."
            raise PermissionError from None  # an OSError, so that the host's next address is tried

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING or record.getMessage().startswith("Socket Exception"):
            self._said.append(record.getMessage())

    def cause(self) -> str:
        said = "\n".join(self._said)
        found = ((re.search(sign, said), cause) for sign, cause in _CAUSES.items())
        known = (cause.format(*match.groups()) for match, cause in found if match)
        return self._refusal or next(known, "The service did not accept the message.")


def deliver(errand: Errand) -> str:
    lookout = _Lookout(Guard(errand.allowed_networks))
    sys.addaudithook(lookout.audit)
    logging.basicConfig(level=logging.DEBUG, handlers=[lookout])

    from apprise import Apprise, AppriseAsset
    from apprise.plugins import url_to_dict

    parse: Callable[[str], dict[str, Any] | None] = url_to_dict
    # Apprise knows the https addresses of Slack, Discord and others. The rest get plain JSON.
    parsed = parse(errand.address) or parse(_as_json_webhook(errand.address))
    if not parsed or parsed["schema"] not in SERVICES:
        return _UNREADABLE
    service = SERVICES[parsed["schema"]]
    asset = AppriseAsset(
        app_id="Tidings",
        app_desc="Tidings",
        image_url_mask="",
        image_url_logo="",
        allow_path="",
        allow_templates=False,
        pgp_autogen=False,
        async_mode=False,
    )
    sender = Apprise(asset=asset)
    if not sender.add(parsed):
        return _UNREADABLE
    title, body = errand.message.title, errand.message.body
    if service not in ("Mail", "Webhook"):
        title, body = _without_mentions(title), _without_mentions(body)
    return "" if sender.notify(body, title, body_format="text") else lookout.cause()


def _as_json_webhook(address: str) -> str:
    if not address.startswith("http"):
        return address
    parts = urlsplit(address)
    # Apprise passes on the parameters whose names start with a dash.
    passed = [(f"-{name}", value) for name, value in parse_qsl(parts.query, True)]
    scheme = parts.scheme.replace("http", "json")
    return f"{scheme}://{parts.netloc}{parts.path}?{urlencode(passed, quote_via=quote)}"


def _without_mentions(text: str) -> str:
    """In a chat, a headline with @everyone or <!channel> in it would call everyone."""
    return text.replace("@", "@\N{ZERO WIDTH SPACE}").replace("<", "‹").replace(">", "›")


def main() -> None:
    sys.stdout.buffer.write(deliver(json.decode(sys.stdin.buffer.read(), type=Errand)).encode())


if __name__ == "__main__":
    main()
