"""CSV and TSV."""

import csv
from collections import deque
from collections.abc import Iterator

from tidings.inputs import limits
from tidings.inputs.document import Document, Draft, Format
from tidings.inputs.lines import numbered_lines
from tidings.inputs.tables import HEADER_WITHIN, Cells, header_rank, read_table
from tidings.model.story import Reject

_SEPARATORS = ",;\t|"


def _best_header(document: Document) -> tuple[int, int, str]:
    """Fields named, width and separator of the likeliest header."""
    lines = [line for line in document.head.splitlines()[:HEADER_WITHIN] if line.strip()] or [""]
    ranked = []
    for separator in _SEPARATORS:
        ranks = [header_rank(document, line.split(separator)) for line in lines]
        fields, width = max(ranks)
        # With unknown column names, only the first lines tell: the rest is prose, full of commas.
        ranked.append((fields, width, separator) if fields > 1 else (0, ranks[0][1], separator))
    return max(ranked, key=lambda rank: rank[:2])


def _rows(document: Document) -> Iterator[Cells | Reject]:
    """After a stray quote, reading resumes at the next line, so that it swallows no rows."""
    csv.field_size_limit(limits.ROW_CHARACTERS)
    separator = _best_header(document)[2]
    unread = numbered_lines(document)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def lines() -> Iterator[str]:
        while line := again.popleft() if again else next(unread, None):
            taken.append(line)
            yield line[1]

    width = 0
    while True:
        try:
            for cells in csv.reader(
                lines(), delimiter=separator, skipinitialspace=True, strict=True
            ):
                width = max(width, len(cells))
                yield f"line {taken[0][0]}", cells
                taken.clear()
            return
        except csv.Error:
            number, line = taken[0]
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            # Some programs never quote, and then a title may well start with a quotation.
            cells = line.rstrip("\n").split(separator)
            if len(cells) == width and all(cell.count('"') % 2 == 0 for cell in cells):
                yield f"line {number}", cells
            else:
                reason = 'a quote is not closed, or one inside a cell is not doubled ("")'
                yield document.reject(reason, f"line {number}")


def _read(document: Document) -> Iterator[Draft | Reject]:
    return read_table(document, _rows(document))


def _recognises(document: Document) -> bool:
    """A line that is mostly column names; prose may hold "title, text" too."""
    if document.head.startswith(("<", "{", "[")):
        return False
    fields, width, _ = _best_header(document)
    return fields >= 3 or (fields == 2 and width <= 4)


FORMAT = Format("CSV", _read, _recognises, (".csv", ".tsv", ".tab", ".psv"))
