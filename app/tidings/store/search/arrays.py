"""Whole columns as NumPy arrays, without a Python object for each row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Select, Text, cast, func, select

Ints = NDArray[np.int64]
_SEPARATOR = "\x1f"
_texts: dict[int, str] = {}  # few: media, languages and topics


def fetch_columns(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[Ints]:
    """Columns of integers or text, without NULLs. A text becomes a code, which `text_of` reads."""
    columns = list(query.subquery().c)
    on_sqlite = connection.dialect.name == "sqlite"
    joined = (
        func.aggregate_strings(c if on_sqlite else cast(c, Text), _SEPARATOR) for c in columns
    )
    values = connection.execute(select(*joined)).one()
    return [
        _codes(value) if value and isinstance(column.type, Text) else _integers(value or "")
        for column, value in zip(columns, values, strict=True)
    ]


def fetch_ids(connection: Connection, query: Select[int]) -> Ints:
    """Each id once, ascending."""
    ids = fetch_columns(connection, query)[0]
    return ids if (ids[:-1] < ids[1:]).all() else tally(ids)[0]


def code_of(value: int | str) -> int:
    return hash(value) if isinstance(value, str) else value


def is_among(values: Ints, ids: Ints) -> NDArray[np.bool_]:
    """Like `np.isin`, in one pass, for values that are row ids."""
    listed = np.zeros(ids.max(initial=0) + 2, bool)
    listed[ids] = True
    return listed.take(values, mode="clip")


def text_of(code: int) -> str:
    return _texts[code]


def tally(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values, ascending, and how often each occurs."""
    return np.unique(values, return_counts=True)


def commonest(values: Ints, counts: Ints, limit: int) -> dict[int, int]:
    order = np.argsort(-counts, kind="stable")[:limit]
    return dict(zip(values[order].tolist(), counts[order].tolist(), strict=True))


def _integers(joined: str) -> Ints:
    return np.fromstring(joined, np.int64, sep=_SEPARATOR)


def _codes(joined: str) -> Ints:
    texts = joined.split(_SEPARATOR)
    _texts.update((hash(text), text) for text in set(texts))
    return np.fromiter(map(hash, texts), np.int64, len(texts))
