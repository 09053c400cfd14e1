"""Which reader a file gets: by its content, and failing that by its suffix."""

from tidings.inputs.document import Document, Format
from tidings.inputs.formats import delimited, json_records
from tidings.model.errors import InputError

FORMATS: tuple[Format, ...] = (json_records.FORMAT, delimited.FORMAT)


def format_of(document: Document) -> Format:
    for known in FORMATS:
        if known.recognises(document):
            return known
    for known in FORMATS:
        if document.suffix in known.suffixes:
            return known
    raise InputError("its format is not one that Tidings reads")
