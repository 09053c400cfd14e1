"""IPTC NewsML 1."""

from collections.abc import Iterator

from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.markup import (
    all_texts,
    find_all,
    first_text,
    parse_xml,
    root_name,
    unwrapped,
)


def _read(document: Document) -> Iterator[Draft]:
    for number, item in enumerate(find_all(parse_xml(document.read_bytes()), "NewsItem"), 1):
        # Headlines, captions and contact details are components too; the story is the longest.
        parts = all_texts(item, "body.content") or all_texts(item, "DataContent")
        text = max(parts, key=len, default="")
        yield Draft(
            place=f"item {number}",
            title=first_text(item, "HeadLine", "hl1"),
            text=unwrapped(text),
            date=first_text(item, "FirstCreated", "ThisRevisionCreated", "DateId"),
            source=first_text(item, "Provider/Party/@FormalName", "ProviderId"),
            # Unlike the public identifier, these stay the same when the item is revised.
            external_id=":".join(all_texts(item, "DateId") + all_texts(item, "NewsItemId")),
            author=first_text(item, "ByLine"),
            tags=tuple(all_texts(item, "KeywordLine")),
        )


FORMAT = Format("NewsML 1", _read, lambda document: root_name(document.head) == "newsml")
