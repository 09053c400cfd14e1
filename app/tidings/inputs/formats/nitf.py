"""IPTC NITF."""

from collections.abc import Iterator

from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.markup import all_texts, first_text, parse_xml, root_name


def _read(document: Document) -> Iterator[Draft]:
    item = parse_xml(document.read_bytes())
    yield Draft(
        title=first_text(item, "hedline/hl1", "head/title"),
        text="\n\n".join(all_texts(item, "body.content")) or first_text(item, "abstract"),
        date=first_text(
            item,
            "pubdata/@date.publication",
            "date.issue/@norm",
            "date.release/@norm",
            "story.date/@norm",
        ),
        source=first_text(
            item, "pubdata/@name", "distributor", "doc.copyright/@holder", "from-src/@src-name"
        ),
        external_id=first_text(item, "doc-id/@id-string"),
        url=first_text(item, "pubdata/@ex-ref"),
        author=first_text(item, "byline/person", "byline"),
        section=first_text(item, "pubdata/@position.section"),
        tags=tuple(all_texts(item, "keyword/@key")),
    )


FORMAT = Format("NITF", _read, lambda document: root_name(document.head) == "nitf", (".nitf",))
