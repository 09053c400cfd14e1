"""How much an input may be. docs/inputs.md lists the same figures."""

from tidings.model.errors import InputError

MB = 1_000_000

# Tables, mailboxes and web archives are streamed and have no limit of their own.
DOCUMENT_BYTES = 256 * MB  # for formats that are parsed whole; 500 Factiva articles are 10 MB
PAGE_BYTES = 20 * MB  # the heaviest news pages are 5 MB
PAGE_ELEMENTS = 100_000  # extraction grows faster than the page; a long live blog has 20,000
ROW_CHARACTERS = 32 * MB  # one row or line
OFFICE_BYTES = 1_000 * MB  # unpacked; a full sheet of a million short rows is about 500 MB
SHEET_CELLS = 30_000_000  # a full sheet of 28 columns, which takes 1 GB to open
PDF_PAGES = 5_000
PDF_SECONDS = 120  # PDFium reads about a hundred pages a second

UNPACKED_BYTES = 50_000 * MB  # ten years of a large archive are 1,300 MB
# News packs 3 to 20 times; a bomb, 1,000 times. Small archives may pack as well as they like.
UNPACKED_RATIO = 200
UNPACKED_FREELY = 256 * MB
ARCHIVE_MEMBERS = 1_000_000
ARCHIVE_NESTING = 4  # a zip of .tar.gz files that hold .gz files is 4 deep


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what} is {size / MB:,.0f} MB; the limit is {limit // MB:,} MB")
