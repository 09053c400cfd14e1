"""Which reader a file gets: by its content, and failing that by its suffix."""

from tidings.inputs.broadcasts import formats as broadcasts
from tidings.inputs.document import Document, Format
from tidings.inputs.formats import (
    delimited,
    factiva,
    feed,
    json_records,
    mail,
    newsml1,
    newsml_g2,
    nitf,
    opml,
    page,
    prose,
    spreadsheet,
    warc,
)
from tidings.inputs.markup import root_name
from tidings.model.errors import InputError

# The more particular come first: a JSON Feed is also JSON, and a Factiva export a web page.
WRITTEN_FORMATS: tuple[Format, ...] = (
    *(prose.PDF, prose.WORD, prose.RTF, spreadsheet.FORMAT, warc.FORMAT),
    *(feed.FORMAT, opml.FORMAT, nitf.FORMAT, newsml1.FORMAT, newsml_g2.FORMAT),
    *(factiva.XML, factiva.HTML, page.FORMAT, json_records.FORMAT),
    *(mail.MAILBOX, mail.MESSAGE, prose.NEXIS_TEXT, delimited.FORMAT, prose.TEXT),
)
FORMATS = (*broadcasts.FORMATS, *WRITTEN_FORMATS)
_SAVE_AS = {".doc": "DOCX", ".odt": "DOCX", ".pages": "DOCX", ".msg": "EML", ".numbers": "CSV"}
_SAVE_AS |= {".parquet": "CSV", ".pst": "mbox", ".7z": "zip", ".rar": "zip"}


def format_of(document: Document) -> Format:
    if not document.head and document.size <= len(document.magic):
        raise InputError("the file is empty")
    for known in FORMATS:
        if known.recognises(document):
            return known
    for known in FORMATS:
        if document.suffix in known.suffixes:
            return known
    if root := root_name(document.head):
        raise InputError(f"it is XML that starts with <{root}>, which is no news format known here")
    if document.suffix in _SAVE_AS:
        raise InputError(f"{document.suffix} is not read; save it as {_SAVE_AS[document.suffix]}")
    raise InputError(f"its format ({document.suffix}) is not one that Tidings reads")
