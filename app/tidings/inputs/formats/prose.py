"""Plain text, Word, RTF and PDF: one story, unless the text is a LexisNexis export."""

import re
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing

from tidings.inputs import archives, limits
from tidings.inputs.datelines import date_in, date_in_name
from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.formats import nexis
from tidings.inputs.markup import parse_xml
from tidings.model.errors import InputError

_TITLE_CHARACTERS = 200  # a longer first line is a paragraph
_HEADING_LINES = 6
_WORDS_BESIDE_DATE = 7  # "By Ann Vos | Published Friday ..."; with more, it is a sentence
_WORD_TEXT = "word/document.xml"


def _drafts(document: Document, text: str) -> Iterator[Draft]:
    if nexis.is_export(text):
        yield from nexis.drafts(text)
        return
    lines = text.strip().split("\n")
    heading = [line.strip() for line in lines[: 3 * _HEADING_LINES] if line.strip()]
    date = next(filter(None, map(_dateline, heading[:_HEADING_LINES])), None)
    if len(lines) > 1 and date and len(heading[0]) < len(date) + len("Wednesday, "):
        lines = "\n".join(lines[1:]).strip().split("\n") if _dateline(heading[0]) else lines
    has_title = len(lines) > 1 and len(lines[0]) <= _TITLE_CHARACTERS
    yield Draft(
        title=re.sub(r"^(#+|Title:) ", "", lines[0]) if has_title else "",
        text="\n".join(lines[has_title:]),
        date=date or (None if document.options.date else date_in_name(document.name)),
    )


def _dateline(line: str) -> str | None:
    """The date on a line that is there to give it, unlike "Talks moved to 3 May 2024"."""
    date = date_in(line) if len(line) < 100 else None
    if not date:
        return None
    before = line.partition(date.split()[0])[0].strip()
    introduced = re.search(r"(^\w*|[,:|·–—-]|published( on)?|\w+day)$", before, re.IGNORECASE)
    is_short = len(line.split()) - len(date.split()) <= _WORDS_BESIDE_DATE
    return date if introduced and is_short and not line.endswith(".") else None


def _read_text(document: Document) -> Iterator[Draft]:
    if document.head.count("\0") + document.head.count("\ufffd") > len(document.head) / 50:
        raise InputError("it is not text, nor any other format that Tidings reads")
    return _drafts(document, document.read_text())


def _read_word(document: Document) -> Iterator[Draft]:
    archives.check_office_size(document)
    with zipfile.ZipFile(document.path) as archive:
        limits.check_size(archive.getinfo(_WORD_TEXT).file_size, limits.DOCUMENT_BYTES, "its text")
        body = parse_xml(archive.read(_WORD_TEXT))
    marks = {"p": "\n\n", "br": "\n", "tab": " ", "noBreakHyphen": "-"}
    nodes = body.iter("{*}t", *(f"{{*}}{name}" for name in marks))
    parts = (marks.get(node.tag.rpartition("}")[2]) or node.text or "" for node in nodes)
    return _drafts(document, "".join(parts))


def _read_rtf(document: Document) -> Iterator[Draft]:
    from striprtf.striprtf import rtf_to_text

    text = rtf_to_text(document.read_text(), errors="replace")  # type: ignore[no-untyped-call]
    return _drafts(document, text.replace("\n", "\n\n"))


def _read_pdf(document: Document) -> Iterator[Draft]:
    import pypdfium2

    deadline = time.monotonic() + limits.PDF_SECONDS
    pages = []
    try:
        with closing(pypdfium2.PdfDocument(document.read_bytes())) as pdf:
            if len(pdf) > limits.PDF_PAGES:
                raise InputError(f"it has {len(pdf):,} pages; the limit is {limits.PDF_PAGES:,}")
            for page in pdf:
                if time.monotonic() > deadline:
                    raise InputError(f"reading took over the limit of {limits.PDF_SECONDS} seconds")
                with closing(page):
                    pages.append(page.get_textpage().get_text_range())
    except pypdfium2.PdfiumError as error:
        raise InputError(f"the PDF is damaged or has a password: {error}") from None
    # PDFium marks a hyphen at the end of a line with U+FFFE.
    text = "\n".join(pages).replace("\r\n", "\n").replace("\ufffe", "")
    if not text.strip():
        raise InputError("the PDF holds no text; a scan has to go through OCR first")
    return _drafts(document, text)


NEXIS_TEXT = Format(
    "LexisNexis text",
    _read_text,
    lambda d: (
        d.suffix != ".csv" and not d.head.startswith(("<", "{", "[")) and nexis.is_export(d.head)
    ),
)
TEXT = Format("plain text", _read_text, lambda _: False, (".txt", ".text", ".md", ""))
WORD = Format("Word", _read_word, lambda document: _WORD_TEXT in archives.zip_names(document))
RTF = Format("RTF", _read_rtf, lambda document: document.magic.startswith(b"{\\rtf"))
PDF = Format(
    "PDF", _read_pdf, lambda document: document.magic.lstrip().startswith(b"%PDF-"), (".pdf",)
)
