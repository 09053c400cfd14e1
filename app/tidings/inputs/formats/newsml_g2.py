"""IPTC NewsML-G2: a news item, or a message that holds several."""

from collections.abc import Iterator

from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.markup import Element, all_texts, first_text, parse_xml, plain_text, root_name
from tidings.model.errors import InputError

_ROOTS = ("newsitem", "newsmessage", "packageitem", "conceptitem", "planningitem", "knowledgeitem")


def _read(document: Document) -> Iterator[Draft]:
    items = list(parse_xml(document.read_bytes()).iter("{*}newsItem"))
    if not items:
        raise InputError("it is a NewsML-G2 package or listing that holds no news item itself")
    # Pictures sent along with a text illustrate it, and are no stories of their own.
    texts = [item for item in items if first_text(item, "itemClass/@qcode").endswith("text")]
    for number, item in enumerate(items, 1):
        if item in texts or not texts:
            yield _draft(item, f"item {number}")


def _draft(item: Element, place: str) -> Draft:
    text = first_text(item, "inlineXML/nitf/body/body.content", "inlineXML", "inlineData")
    provider = first_text(item, "provider/name", "provider/@literal", "copyrightHolder/name")
    return Draft(
        place=place,
        title=first_text(item, "contentMeta/headline", "hl1", "itemMeta/title", "slugline"),
        text=(plain_text(text) if "</p>" in text else text) or first_text(item, "description"),
        date=first_text(item, "firstCreated", "contentCreated", "versionCreated"),
        source=provider or first_text(item, "provider/@qcode").rpartition(":")[2],
        external_id=item.get("guid"),
        author=first_text(item, "contentMeta/by", "creator/name"),
        tags=tuple(all_texts(item, "subject/name") + all_texts(item, "keyword")),
    )


FORMAT = Format("NewsML-G2", _read, lambda document: root_name(document.head) in _ROOTS)
