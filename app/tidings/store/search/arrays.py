"""Whole columns as NumPy arrays, without a Python object for each row."""

from collections.abc import Collection
from threading import Lock
from typing import Any

import numpy as np
from msgspec import json
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Select, Text, cast, func

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

_SPARSE = 8  # with this many possible values to each one present, sorting beats counting


class _Codes(dict[str, int]):
    """Numbers each text from 0 as it is first met, so that texts are counted like ids."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._lock = Lock()

    def __missing__(self, text: str) -> int:
        with self._lock:
            self.texts.append(text)
            return self.setdefault(text, len(self.texts) - 1)


_codes = _Codes()


def fetch_columns(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Ints]:
    """Columns of integers or text, without NULLs. A text becomes a code, which `text_of` reads.

    The query only filters and joins: it has no order, limit, DISTINCT or GROUP BY.
    """
    columns = list(query.selected_columns)
    on_sqlite = connection.dialect.name == "sqlite"
    joined = [_joined(column, on_sqlite) for column in columns]
    row = connection.execute(query.with_only_columns(*joined, maintain_column_froms=True)).one()
    return [
        np.fromiter(map(_codes.__getitem__, json.decode(value or "[]")), np.int64)
        if isinstance(column.type, Text)
        else integers(value)
        for column, value in zip(columns, row, strict=True)
    ]


def fetch_ids(connection: Connection, query: Select[int]) -> Ints:
    """Each id once, ascending."""
    return distinct(fetch_columns(connection, query)[0])


def integers(joined: str | None) -> Ints:
    """From a text with commas between them."""
    return np.fromstring(joined or "", np.int64, sep=",")


def distinct(ids: Ints) -> Ints:
    """Ascending."""
    return ids if (ids[:-1] < ids[1:]).all() else tally(ids)[0]


def codes_of(values: Collection[int] | Collection[str]) -> Ints:
    """Numbers stand for themselves. A text that no column has had so far is left out."""
    if isinstance(next(iter(values), 0), str):
        return np.array([_codes[text] for text in map(str, values) if text in _codes], np.int64)
    return np.fromiter(values, np.int64, len(values))


def text_of(code: int) -> str:
    return _codes.texts[code]


def is_among(values: Ints, ids: Ints) -> Mask:
    """Like `np.isin`, in one pass, for values that are row ids or codes."""
    listed = np.zeros(ids.max(initial=0) + 2, bool)
    listed[ids] = True
    return listed.take(values, mode="clip")


def looked_up(values: Ints, ids: Ints, answers: Ints) -> Ints:
    """For each value the answer that stands beside it in `ids`, or else 0."""
    table = np.zeros(ids.max(initial=0) + 2, np.int64)
    table[ids] = answers
    return table.take(values, mode="clip")


def tally(values: Ints) -> tuple[Ints, Ints]:
    """The distinct ids or codes, ascending, and how often each occurs."""
    if not len(values) or len(values) * _SPARSE < values[-1]:
        return counted(values)
    counts = np.bincount(values)
    present = (counts > 0).nonzero()[0]
    return present, counts[present]


def counted(values: Ints) -> tuple[Ints, Ints]:
    """As `tally`, by sorting. It spares the checks and choices of `np.unique`."""
    ordered = np.sort(values)
    is_last = np.ones(len(ordered), bool)
    is_last[:-1] = ordered[1:] != ordered[:-1]
    present = ordered[is_last]
    return present, ordered.searchsorted(present, "right") - ordered.searchsorted(present)


def commonest(values: Ints, counts: Ints, limit: int) -> dict[int, int]:
    """Of equals, the first."""
    if len(counts) > _SPARSE * limit:
        likely = counts >= nth_highest(counts, limit)
        values, counts = values[likely], counts[likely]
    order = (-counts).argsort(kind="stable")[:limit]
    return dict(zip(values[order].tolist(), counts[order].tolist(), strict=True))


def nth_highest(values: NDArray[Any], n: int) -> Any:
    """Or the lowest of fewer values. `np.partition` alone is slow where many are equal."""
    if len(values) <= n:
        return values.min()
    # Each of n blocks has a value as high as this, and few values are higher.
    blocks = np.arange(0, len(values), max(len(values) // (8 * n), 1))
    floor = np.sort(np.maximum.reduceat(values, blocks))[-n]
    higher = values[values > floor]
    return floor if len(higher) < n else np.sort(higher)[-n]


def _joined(column: ColumnElement[Any], on_sqlite: bool) -> ColumnElement[str]:
    """The whole column as one text: a JSON list of texts, or numbers with commas between."""
    if isinstance(column.type, Text):
        return func.json_group_array(column) if on_sqlite else cast(func.json_agg(column), Text)
    return func.group_concat(column) if on_sqlite else func.string_agg(cast(column, Text), ",")
