"""Whole columns as NumPy arrays, without a Python object for each row."""

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Select, Text, cast, func, select

Ids = NDArray[np.int64]


def fetch_joined(connection: Connection, query: Select[*tuple[object, ...]]) -> list[str]:
    """Each column, which must hold no NULL, as one text with commas between the values."""
    joined = (func.aggregate_strings(cast(each, Text), ",") for each in query.subquery().c)
    return [text or "" for text in connection.execute(select(*joined)).one()]


def integers(joined: str) -> Ids:
    return np.fromstring(joined, np.int64, sep=",")


def fetch_ids(connection: Connection, query: Select[int]) -> Ids:
    """Each id once, ascending."""
    ids = np.sort(integers(fetch_joined(connection, query)[0]))
    return ids[np.diff(ids, prepend=-1) != 0]
