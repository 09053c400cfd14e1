"""Statements that pages run on every request, built only once.

Building a statement takes SQLAlchemy several times longer than the database takes to answer it.
"""

from collections.abc import Callable, Collection, Hashable, Sequence
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, event

from tidings.store.bulk import as_list, is_listed
from tidings.store.database import Database

_MAPPED_BYTES = 2**31  # as much as SQLite will map

KeyedQuery = tuple[ColumnElement[Any], Select[*tuple[Any, ...]]]


def favour_lookups(db: Database) -> None:
    """For a server: SQLite reads scattered rows where the system has them, without copying."""
    if db.is_sqlite:
        mapping = f"PRAGMA mmap_size = {_MAPPED_BYTES}"
        event.listen(db.engine, "connect", lambda connection, _: connection.execute(mapping))
        db.close()  # the connections that were made without


class Lookup:
    """Wraps a function that gives a column and a query, for a few choices such as the audience.

    A call gives the query's rows in which that column has one of the ids.
    """

    def __init__(self, build: Callable[..., KeyedQuery]) -> None:
        self._build = build
        self._statement = cache(self._narrowed)

    def __call__(
        self, connection: Connection, ids: Collection[int], *choices: Hashable, **parameters: object
    ) -> Sequence[Any]:
        if not ids:
            return []
        dialect = connection.dialect.name
        given = {"ids": as_list(dialect, ids), **parameters}
        return connection.execute(self._statement(dialect, *choices), given).all()

    def _narrowed(self, dialect: str, *choices: Hashable) -> Select[*tuple[Any, ...]]:
        column, query = self._build(*choices)
        return query.where(is_listed(dialect, column, bindparam("ids")))
