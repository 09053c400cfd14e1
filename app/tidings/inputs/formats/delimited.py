"""CSV and TSV."""

import csv
from collections import deque
from collections.abc import Iterator

from tidings.inputs import limits
from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.lines import numbered_lines
from tidings.inputs.tables import HEADER_WITHIN, Cells, header_rank, read_table
from tidings.model.errors import InputError
from tidings.model.story import Reject

_SEPARATORS = ",;\t|"
_WORDS_IN_NAME = 4
_REREAD_LINES = 100_000  # beyond this, recovering from stray quotes would take quadratic time


def _top_lines(document: Document) -> list[str]:
    return [line for line in document.head.splitlines()[:HEADER_WITHIN] if line.strip()] or [""]


def _separator(document: Document) -> str:
    """The one that gives the likeliest header."""
    lines = _top_lines(document)

    def rank(separator: str) -> tuple[int, int]:
        ranks = [header_rank(document, line.split(separator)) for line in lines]
        if max(ranks)[0] > 1:
            return max(ranks)
        # Without known names, the header is the first line that splits: the rest may be prose.
        at = next((at for at, (_, width) in enumerate(ranks) if width > 1), len(ranks))
        return -at, ranks[at][1] if at < len(ranks) else 0

    return max(_SEPARATORS, key=rank)


def _rows(document: Document) -> Iterator[Cells | Reject]:
    """After a stray quote, reading resumes at the next line, so that it swallows no rows."""
    csv.field_size_limit(limits.ROW_CHARACTERS)
    separator = _separator(document)
    unread = numbered_lines(document)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def lines() -> Iterator[str]:
        while line := again.popleft() if again else next(unread, None):
            taken.append(line)
            yield line[1]

    widths: set[int] = set()
    reread = 0
    while True:
        try:
            for cells in csv.reader(
                lines(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                widths.add(len(cells))
                yield f"line {taken[0][0]}", cells
                taken.clear()
            return
        except csv.Error:
            number, line = taken[0]
            reread += len(taken)
            if reread > _REREAD_LINES + 10 * taken[-1][0]:
                reason = f"too many quotes are not closed; it was read up to line {number}"
                raise InputError(reason) from None
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            # Some programs never quote, and then a title may well start with a quotation.
            cells = line.rstrip("\n").split(separator)
            if len(cells) in widths and all(cell.count('"') % 2 == 0 for cell in cells):
                yield f"line {number}", cells
            else:
                reason = 'a quote is not closed, or one inside a cell is not doubled ("")'
                yield document.reject(reason, f"line {number}")


def _read(document: Document) -> Iterator[Draft | Reject]:
    return read_table(document, _rows(document))


def _recognises(document: Document) -> bool:
    if document.head.startswith(("<", "{", "[")):
        return False
    separator = _separator(document)
    rows = [line.split(separator) for line in _top_lines(document)]
    if separator == "\t" and len(rows) > 1 and len(rows[0]) == len(rows[1]) > 1 and rows[1][0]:
        return True  # Excel names such a file .txt
    # Prose may hold "title, text" too, but not on a line of names alone.
    headers = (row for row in rows if header_rank(document, row)[0] > 1)
    return any(all(len(name.split()) <= _WORDS_IN_NAME for name in row) for row in headers)


FORMAT = Format("CSV", _read, _recognises, (".csv", ".tsv", ".tab", ".psv"))
