"""OPML: a list of feeds. Many are not well-formed, so it is read tag by tag."""

import html
import re
from dataclasses import dataclass

from tidings.inputs.cleaning import storable
from tidings.inputs.document import Document, Format
from tidings.inputs.encoding import decode
from tidings.inputs.markup import root_name
from tidings.model.errors import InputError
from tidings.model.story import Reject

_DEPTH = 10  # folders within folders; readers allow one or two
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_OUTLINE = re.compile(r"<(/?)outline\b", re.IGNORECASE)
# A value ends at the quote before the next attribute or the tag's end: others may be unescaped.
_ATTRIBUTE = re.compile(
    r"""\s(xmlUrl|htmlUrl|title|text)\s*=\s*(["'])(.{0,4000}?)\2(?=\s+[\w:]+\s*=|\s*/?>)""",
    re.IGNORECASE | re.DOTALL,
)
_REFERENCE = re.compile(r"&#?\w+;")  # only with the semicolon: "?a=1&section=2" is an address


@dataclass(frozen=True)
class Subscription:
    url: str
    title: str
    site: str | None
    folders: tuple[str, ...]


def parse_opml(content: bytes) -> list[Subscription]:
    """Each feed once, with all the folders that list it. Raises InputError if it is no OPML."""
    text = storable(decode(content))
    if not re.search(r"<opml\b", text, re.IGNORECASE):
        raise InputError("it is not an OPML list of feeds")
    found: dict[str, Subscription] = {}
    open_outlines: list[str] = []
    pieces = _OUTLINE.split(_COMMENT.sub("", text))
    for closes, tag in zip(pieces[1::2], pieces[2::2], strict=True):
        if closes:
            del open_outlines[-1:]
            continue
        values = {name.lower(): _unescape(value) for name, _, value in _ATTRIBUTE.findall(tag)}
        title = values.get("title") or values.get("text", "")
        if address := values.get("xmlurl"):
            earlier = found[address].folders if address in found else ()
            folders = tuple(dict.fromkeys(filter(None, (*earlier, *open_outlines[:_DEPTH]))))
            found[address] = Subscription(address, title, values.get("htmlurl") or None, folders)
        if not re.search(r"/>\s*(</(?:body|opml)>\s*)*$", tag, re.IGNORECASE):
            open_outlines.append("" if address else title)
    return list(found.values())


def _unescape(value: str) -> str:
    return _REFERENCE.sub(lambda reference: html.unescape(reference[0]), value).strip()


def _read(document: Document) -> list[Reject]:
    count = len(parse_opml(document.read_bytes()))
    reason = (
        f"it is an OPML list of {count} feeds and holds no stories itself; to subscribe to them, "
        "import it under Feeds on the admin page, or with `tidings feeds import`"
    )
    return [document.reject(reason)]


FORMAT = Format("OPML", _read, lambda document: root_name(document.head) == "opml", (".opml",))
