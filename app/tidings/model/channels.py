"""Where notices are sent besides Tidings itself, and the messages that go there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote, urlsplit

from tidings.model.alerts import News
from tidings.model.errors import InputError

LONGEST_ADDRESS = 2_000
LISTED = 50  # notices in one message; the rest are behind its last link

# Apprise can also run programs and write to the desktop or the system's log, and every release
# adds services. So only these are allowed, which do nothing but talk to a server.
_SCHEMES = {
    "Mail": "mailto mailtos mailgun sendgrid ses",
    "Webhook": "http https json jsons form forms xml xmls",
    "Apprise": "apprise apprises",
    "Discord": "discord",
    "Google Chat": "gchat",
    "Gotify": "gotify gotifys",
    "Matrix": "matrix matrixs",
    "Mattermost": "mmost mmosts",
    "ntfy": "ntfy ntfys",
    "Pushover": "pover",
    "Rocket.Chat": "rocket rockets",
    "Signal": "signal signals",
    "Slack": "slack",
    "Teams": "workflow workflows",
    "Telegram": "tgram",
    "Zulip": "zulip",
}
SERVICES = {scheme: name for name, schemes in _SCHEMES.items() for scheme in schemes.split()}
_FILE_OPTION = re.compile(r"[?&;]\s*(template|pgp\w*|wkd)\s*=", re.IGNORECASE)
_MAIL_HINT = "mailtos://user:password@mail.example.org?to=you@example.org"


@dataclass(frozen=True)
class Channel:
    """`label` stands for the address, which holds secrets and is never shown again."""

    id: int
    label: str
    for_trouble: bool  # an admin's: also when the worker or an input has stopped
    last_sent: datetime | None
    error: str  # of the latest attempt
    waiting: int
    testing: bool


@dataclass(frozen=True)
class Destination:
    address: str
    label: str
    server: str | None  # of a plain webhook; other services have a token or a topic in its place


@dataclass(frozen=True)
class Message:
    title: str
    body: str


def read_destination(typed: str) -> Destination:
    """Raises InputError, whose message never repeats the address."""
    address = typed.strip().strip("<>\"'")
    scheme, separator, rest = address.partition("://")
    if len(address) > LONGEST_ADDRESS:
        raise InputError(f"An address has at most {LONGEST_ADDRESS:,} characters.")
    if not separator and "@" in address:
        raise InputError(f"Mail needs a server to send it. Write {_MAIL_HINT}")
    if not (service := SERVICES.get(scheme.lower())) or not rest or not address.isprintable():
        raise InputError(
            "The address must start with https://, mailtos:// or another listed scheme."
        )
    if option := _FILE_OPTION.search(unquote(address)):
        raise InputError(f"The option “{option[1]}” is not allowed: it reads files on the server.")
    address = f"{scheme.lower()}://{rest}"
    if service != "Webhook":
        return Destination(address, f"{service} ({scheme.lower()}://•••)", None)
    try:
        server = urlsplit(address).netloc.rpartition("@")[2].lower()
    except ValueError:
        raise InputError("This is not a web address.") from None
    # Some services put the secret in the first part of the host's name.
    shown = re.sub(r"^[^.]{12,}(?=\..+\.)", "•••", server)
    return Destination(address, f"Webhook ({shown}/•••)", server)


def compose(news: Sequence[News], site: str, *, is_digest: bool) -> Message:
    """Plain text. `site` is the installation's address, without a final slash."""
    first, more = news[0], len(news) - 1
    title = f"{first.headline} (and {more:,} more)" if more else first.headline
    parts = [
        f"{each.headline}\n{each.reason}: {each.detail}\n{site}{each.path}"
        for each in news[:LISTED]
    ]
    if len(news) > LISTED:
        parts.append(f"And {len(news) - LISTED:,} more: {site}/notices")
    return Message(f"Tidings{' digest' if is_digest else ''}: {title}", "\n\n".join(parts))


def one_line(text: str) -> str:
    """Without the line breaks and control characters that a mail header or XML cannot hold."""
    return " ".join(re.sub("[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", text).split())
