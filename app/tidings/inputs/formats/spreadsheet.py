"""Excel (xlsx, xlsb, xls) and OpenDocument spreadsheets: every sheet that holds stories."""

import re
import zipfile
from collections.abc import Iterator
from typing import IO, Any

from tidings.inputs import archives, limits
from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.tables import Cells, read_table
from tidings.model.errors import InputError
from tidings.model.story import ColumnsQuestion, Reject

_NOTE_COLUMNS = 2  # beside a sheet of stories, one this narrow holds notes or totals
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_CELL = re.compile(rb"""r(?<!\wr)=["']([A-Z]+)(\d+)""")


def _read(document: Document) -> Iterator[Draft | Reject]:
    from python_calamine import CalamineError, CalamineWorkbook

    archives.check_office_size(document)
    _check_extent(document)
    questions = []
    understood = False
    try:
        with document.path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            for name in book.sheet_names:
                for item in read_table(
                    document, _rows(book.get_sheet_by_name(name, load_merged_cells=False))
                ):
                    if isinstance(item, Reject) and isinstance(item.question, ColumnsQuestion):
                        questions.append((f"sheet “{name}”", item, item.question))
                    else:
                        understood = True
                        yield item
    except CalamineError as error:
        raise InputError(f"it cannot be read as a spreadsheet: {error}") from None
    for place, reject, question in questions:
        if not understood:
            yield Reject(reject.origin, place, reject.reason, question)
        elif len(question.columns) > _NOTE_COLUMNS:
            yield Reject(reject.origin, place, reject.reason)


def _rows(sheet: Any) -> Iterator[Cells]:
    for number, cells in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        whole = [int(c) if isinstance(c, float) and c.is_integer() else c for c in cells]
        yield f"sheet “{sheet.name}”, row {number}", whole


def _check_extent(document: Document) -> None:
    """calamine makes room for every cell up to the farthest, and aborts when it cannot."""
    if not archives.zip_names(document):
        return
    with zipfile.ZipFile(document.path) as book:
        for name in book.namelist():
            if name.startswith("xl/") and name.endswith(".xml"):
                with book.open(name) as sheet:
                    rows, columns = _extent(sheet)
                if rows * columns > limits.SHEET_CELLS:
                    raise InputError(
                        f"a sheet spans {rows:,} rows and {columns:,} columns, more than the "
                        f"limit of {limits.SHEET_CELLS:,} cells; save it as CSV"
                    )


def _extent(sheet: IO[bytes]) -> tuple[int, int]:
    rows, columns, tail = 0, 0, b""
    while block := sheet.read(limits.MB):
        cells = _CELL.findall(tail + block)
        rows = max([rows, *map(int, {row for _, row in cells})])
        for letters in {letters for letters, _ in cells}:
            columns = max(columns, sum((c - 64) * 26**at for at, c in enumerate(letters[::-1])))
        tail = block[-20:]
    return rows, columns


def _recognises(document: Document) -> bool:
    if document.magic.startswith(_OLD_OFFICE):
        return document.suffix not in (".doc", ".msg", ".ppt")
    is_open_document = b"opendocument.spreadsheet" in document.magic[:200]
    return is_open_document or any(name.startswith("xl/") for name in archives.zip_names(document))


FORMAT = Format("spreadsheet", _read, _recognises)
