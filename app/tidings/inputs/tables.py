"""Rows of cells to records: finding the header under titles, notes and blank rows."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from tidings.inputs import columns
from tidings.inputs.columns import Row
from tidings.inputs.document import Document, Draft
from tidings.model.story import Reject

Cells = tuple[str, Sequence[Any]]  # a row's place, and its cells

HEADER_WITHIN = 50  # rows; the notes above an export are seldom more than ten


def header_rank(document: Document, cells: Sequence[Any]) -> tuple[int, int]:
    """How much a row looks like a header: the story fields it names, then its filled cells."""
    names = tuple(name for cell in cells if (name := str(cell).strip()))
    short = tuple(name for name in names if len(name) < 100)
    return len(columns.plan_for(short, tuple(document.options.columns.items()))), len(names)


def read_table(document: Document, rows: Iterable[Cells | Reject]) -> Iterator[Draft | Reject]:
    filled = (r for r in rows if isinstance(r, Reject) or any(str(c).strip() for c in r[1]))
    top = list(islice(filled, HEADER_WITHIN))
    candidates = {at: row[1] for at, row in enumerate(top) if not isinstance(row, Reject)}
    if not candidates:
        yield from (row for row in top if isinstance(row, Reject))
        return
    at = _header_among(document, candidates)
    header = _unique([str(cell).strip() for cell in candidates[at]])
    records = (_record(document, header, row) for row in chain(top[at + 1 :], filled))

    plan = columns.plan_for(tuple(header), tuple(document.options.columns.items()))
    missing = [name for field, name in document.options.columns.items() if field not in plan]
    if columns.has_words(plan) and not missing:
        yield from columns.drafts(document, records)
        return
    samples: dict[str, list[str]] = {name: [] for name in header if name}
    for row in islice(records, HEADER_WITHIN):
        if not isinstance(row, Reject):
            columns.add_samples(samples, row[1])
    problem = f"there is no column “{missing[0]}”" if missing else columns.NOT_RECOGNISED
    yield columns.ask_about_columns(document, problem, samples)


def _header_among(document: Document, rows: dict[int, Sequence[Any]]) -> int:
    ranks = {at: header_rank(document, cells) for at, cells in rows.items()}
    # A note such as "Title: March" names one field too, but is narrower than the table.
    widths = sorted(width for _, width in ranks.values())
    usual_width = widths[len(widths) // 2]
    wide = [at for at, (fields, width) in ranks.items() if width >= usual_width or fields > 1]
    best = max(wide, key=lambda at: ranks[at][0])
    return best if ranks[best][0] > 1 else wide[0]


def _unique(names: list[str]) -> list[str]:
    seen: set[str] = set()
    for at, name in enumerate(names):
        if name and name in seen:
            names[at] = f"{name} ({at + 1})"
        seen.add(name)
    return names


def _record(document: Document, header: list[str], row: Cells | Reject) -> Row | Reject:
    if isinstance(row, Reject):
        return row
    place, cells = row
    overflows = any(str(cell).strip() for cell in cells[len(header) :])
    if overflows or len(cells) == 1 < len(header):
        count = f"{len(cells)} cell{'s' * (len(cells) > 1)} under {len(header)} column names"
        hint = "; put quotes around text that holds the separator" * overflows
        return document.reject(f"it has {count}{hint}", place)
    record = dict(zip(header, cells, strict=False))
    if "" in record:
        del record[""]
        unnamed = (at for at, cell in enumerate(cells[: len(header)]) if cell and not header[at])
        record |= {f"column {at + 1}": cells[at] for at in unnamed}
    return place, record
