"""Mail: one message (eml) or a mailbox (mbox). Browsers save pages in the same form (MHTML)."""

import re
from collections.abc import Iterator
from contextlib import closing
from email import message_from_bytes, policy
from email.headerregistry import HeaderRegistry
from email.message import EmailMessage
from email.utils import parseaddr
from functools import lru_cache

from tidings.inputs import limits
from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.encoding import decode
from tidings.inputs.formats.page import article_draft
from tidings.inputs.markup import plain_text
from tidings.model.story import Reject

_HEADERS = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")
_STUB_CHARACTERS = 200  # a shorter plain part only says "view this in a browser"
_LINK = re.compile(r" ?[\[<(] ?https?://[^\s\[<(]+ ?[\]>)]")
# The email package parses a header anew each time it looks at it: Content-Type ten times a mail.
_POLICY = policy.default.clone(header_factory=lru_cache(64)(HeaderRegistry()))


def _read_message(document: Document) -> Iterator[Draft]:
    yield _draft(document.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip(), "")


def _read_mailbox(document: Document) -> Iterator[Draft | Reject]:
    import mailbox

    with closing(mailbox.mbox(document.path, create=False)) as box:
        for number, key in enumerate(box.iterkeys(), 1):
            place = f"message {number}"
            content = box.get_file(key).read(limits.DOCUMENT_BYTES + 1)
            try:
                limits.check_size(len(content), limits.DOCUMENT_BYTES, "the message")
                yield _draft(re.sub(rb"(?m)^>(>*From )", rb"\1", content), place)
            except Exception as error:  # the email package fails in many ways on odd headers
                yield document.reject(f"the message cannot be read: {error}", place)


def _draft(content: bytes, place: str) -> Draft:
    message = message_from_bytes(content, policy=_POLICY)
    if address := message["Snapshot-Content-Location"]:
        return article_draft(_part(message, "html"), str(address))
    text = _LINK.sub("", _part(message, "plain"))
    if len(text) < _STUB_CHARACTERS:
        text = max(text.strip(), plain_text(_part(message, "html")), key=len)
    name, address = parseaddr(str(message["From"] or ""))
    files = [part.get_filename() for part in message.iter_attachments() if part.get_filename()]
    return Draft(
        place=place,
        title=str(message["Subject"] or ""),
        text=text,
        date=str(message["Date"] or ""),
        date_is_optional=True,
        source=name or address,
        external_id=str(message["Message-ID"] or "").strip("<> "),
        author=name,
        metadata={"attachments, not read": files} if files else {},
        private=True,
    )


def _part(message: EmailMessage, subtype: str) -> str:
    part = message.get_body((subtype,))
    if part is None:
        return ""
    if part.get_content_charset():
        return str(part.get_content())
    payload = part.get_payload(decode=True)
    return decode(payload) if isinstance(payload, bytes) else ""


def _starts_with_headers(text: str) -> bool:
    headers = _HEADERS.match(text)
    names = set(re.findall(r"(?m)^([\w-]+):", headers[0].lower())) if headers else set()
    return "from" in names and not names.isdisjoint(("subject", "message-id", "date"))


def _is_mailbox(document: Document) -> bool:
    first, _, rest = document.head.partition("\n")
    return first.startswith("From ") and bool(_HEADERS.match(rest))


MESSAGE = Format("mail", _read_message, lambda d: _starts_with_headers(d.head), (".eml",))
MAILBOX = Format("mailbox", _read_mailbox, _is_mailbox, (".mbox",))
