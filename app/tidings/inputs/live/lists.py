"""Feeds to add, one at a time or from OPML, and the list of them as OPML."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from tidings.inputs.formats.opml import parse_opml
from tidings.inputs.limits import MB
from tidings.inputs.live.addresses import server_of, web_address, without_credentials
from tidings.model.errors import InputError
from tidings.model.live import LiveInput, NewFeed
from tidings.model.story import Reject

OPML_BYTES = 10 * MB
MOST_FEEDS = 10_000  # in one list; the longest that people keep have 2,000
_NAME_CHARACTERS = 300
_TAG_CHARACTERS, _MOST_TAGS = 80, 20  # within what the store takes, also after case-folding
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def new_feed(
    address: str, name: str = "", tags: Iterable[str] = (), source: str | None = None
) -> NewFeed:
    url = web_address(address)
    name = " ".join(name.split())[:_NAME_CHARACTERS] or server_of(url)
    # The form that edits tags separates them by commas.
    words = (tag.replace(",", " ").strip()[:_TAG_CHARACTERS] for tag in tags)
    kept = tuple(filter(None, words))[:_MOST_TAGS]
    return NewFeed(url, server_of(url), name, kept, source, without_credentials(url) != url)


def feeds_in_opml(content: bytes, origin: str) -> tuple[list[NewFeed], list[Reject]]:
    """Folders become tags. Raises InputError if the file lists no feeds at all."""
    try:
        if len(content) > OPML_BYTES:
            raise InputError(f"it is larger than the limit of {OPML_BYTES // MB} MB")
        listed = parse_opml(content)
        if not 0 < len(listed) <= MOST_FEEDS:
            raise InputError(f"it lists {len(listed):,} feeds, where 1 to {MOST_FEEDS:,} are read")
    except InputError as error:
        raise InputError(f"{origin} cannot be imported: {error}.") from None
    feeds, rejects = [], []
    for each in listed:
        try:
            feeds.append(new_feed(each.url, each.title, each.folders))
        except InputError as error:
            rejects.append(Reject(origin, each.title or each.url, str(error)))
    return feeds, rejects


def write_opml(tagged: Iterable[tuple[LiveInput, Sequence[str]]]) -> bytes:
    """A feed is listed in a folder for each of its tags."""
    folders = defaultdict(list)
    for live, tags in tagged:
        if live.input.kind == "feed":
            for folder in tags or ("",):
                folders[folder].append(live)
    root = Element("opml", version="2.0")
    SubElement(SubElement(root, "head"), "title").text = "Tidings feeds"
    body = SubElement(root, "body")
    for folder, feeds in sorted(folders.items()):
        parent = SubElement(body, "outline", text=folder, title=folder) if folder else body
        for feed in feeds:
            name, url = feed.input.name, feed.input.location
            outline = SubElement(parent, "outline", type="rss", text=name, title=name, xmlUrl=url)
            if feed.site:
                outline.set("htmlUrl", feed.site)
    indent(root)
    text = _NOT_IN_XML.sub("", tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()
