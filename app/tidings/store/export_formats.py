"""Pages of rows as JSON Lines or CSV."""

import csv
import dataclasses
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Literal

import msgspec

ExportFormat = Literal["jsonl", "csv"]

_FORMULA_OPENERS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def encode(pages: Iterable[Sequence[Any]], row_type: type, form: ExportFormat) -> Iterator[bytes]:
    """Rows are dataclasses of the given type, whose fields are the columns of the CSV."""
    if form == "jsonl":
        yield from map(msgspec.json.Encoder().encode_lines, pages)
        return
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    yield _csv([[field.name for field in dataclasses.fields(row_type)]]).encode("utf-8-sig")
    for page in pages:
        yield _csv(map(_cell, row.values()) for row in msgspec.to_builtins(page)).encode()


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()


def _cell(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    if isinstance(value, str):
        risky = value.startswith(("\t", "\r")) or value.lstrip().startswith(_FORMULA_OPENERS)
        return f"'{value}" if risky else value
    return "" if value is None else msgspec.json.encode(value).decode()
