"""WARC web archives: the article on each page that was fetched successfully."""

from collections.abc import Iterator
from typing import Any

from tidings.inputs import limits
from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.encoding import decode
from tidings.inputs.formats.page import article_draft
from tidings.model.errors import InputError
from tidings.model.story import Reject


def _read(document: Document) -> Iterator[Draft | Reject]:
    from warcio.archiveiterator import ArchiveIterator

    with document.path.open("rb") as file:
        for record in filter(_is_page, ArchiveIterator(file)):
            url = (record.rec_headers.get_header("WARC-Target-URI") or "").strip("<>")
            try:
                status = record.http_headers.get_statuscode() if record.http_headers else "200"
                if status.startswith(("4", "5")):
                    raise InputError(f"the server answered with error {status}")
                if status.startswith("2"):
                    content = record.content_stream().read(limits.PAGE_BYTES + 1)
                    limits.check_size(len(content), limits.PAGE_BYTES, "the page")
                    draft = article_draft(decode(content), url)
                    draft.place = url
                    # The day of the crawl may be years after the day of publication.
                    draft.metadata["archived"] = record.rec_headers.get_header("WARC-Date")
                    yield draft
            except InputError as error:
                yield document.reject(str(error), url)


def _is_page(record: Any) -> bool:
    headers = record.http_headers or record.rec_headers
    is_html = "html" in (headers.get_header("Content-Type") or "").lower()
    return is_html and record.rec_type in ("response", "resource")


FORMAT = Format("WARC", _read, lambda document: document.magic.startswith(b"WARC/"), (".warc",))
