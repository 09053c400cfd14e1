"""IPTC NewsML-G2: a news item, or a message that holds several."""

from collections.abc import Iterator

from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.markup import (
    Element,
    all_texts,
    find_all,
    first_text,
    parse_xml,
    root_name,
    unwrapped,
)
from tidings.model.errors import InputError

_ROOTS = ("newsitem", "newsmessage", "packageitem", "conceptitem", "planningitem", "knowledgeitem")


def _read(document: Document) -> Iterator[Draft]:
    items = list(parse_xml(document.read_bytes()).iter("{*}newsItem"))
    if not items:
        raise InputError("it is a NewsML-G2 package or listing that holds no news item itself")
    # Pictures sent along with a text illustrate it, and are no stories of their own.
    is_text = [first_text(item, "itemClass/@qcode").endswith("text") for item in items]
    has_text = any(is_text)
    for at, item in enumerate(items):
        if is_text[at] or not has_text:
            yield _draft(item, f"item {at + 1}")


def _draft(item: Element, place: str) -> Draft:
    for header in find_all(item, "body/header"):  # repeats the headline and subjects
        header.clear()
    text = first_text(item, "inlineXML/nitf/body/body.content", "inlineXML", "inlineData")
    provider = first_text(item, "provider/name", "provider/@literal", "copyrightHolder/name")
    return Draft(
        place=place,
        title=first_text(
            item, "contentMeta/headline", "hl1", "head/title", "itemMeta/title", "slugline"
        ),
        text=unwrapped(text) or first_text(item, "description"),
        date=first_text(item, "firstCreated", "contentCreated", "versionCreated"),
        source=provider or first_text(item, "provider/@qcode").rpartition(":")[2],
        external_id=item.get("guid"),
        author=first_text(item, "contentMeta/by", "creator/name"),
        tags=tuple(all_texts(item, "subject/name") + all_texts(item, "keyword")),
    )


FORMAT = Format("NewsML-G2", _read, lambda document: root_name(document.head) in _ROOTS)
