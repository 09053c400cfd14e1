"""Copying a whole database into an empty one, of either kind."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    Connection,
    Double,
    Row,
    Table,
    Text,
    cast,
    func,
    select,
    tuple_,
    type_coerce,
)

from tidings.model.analysis import IndexEntry
from tidings.model.errors import InputError
from tidings.query.words import index_terms
from tidings.store.bulk import insert_rows, prefer_indexes
from tidings.store.database import Database, store_errors
from tidings.store.generation import LIVE
from tidings.store.search.index import add_to_index
from tidings.store.tables import whole_schema
from tidings.store.tables.accounts import accounts
from tidings.store.tables.base import Moment
from tidings.store.tables.derived import placements
from tidings.store.tables.received import inputs, is_current_version, stories, versions

_ROWS_AT_ONCE = 5_000


def require_empty(connection: Connection) -> None:
    if any(connection.execute(select(table).limit(1)).first() for table in (inputs, accounts)):
        raise InputError(
            "The database is already in use, and was left as it is. Name an empty one."
        )


def copy_database(source: Database, target: Database, *, searchable: bool = True) -> None:
    """All or nothing, as the source was at one moment."""
    tables = whole_schema().sorted_tables
    with source.read() as reading, target.write() as writing:
        require_empty(writing)
        prefer_indexes(reading)
        prefer_indexes(writing)
        for table in reversed(tables):
            writing.execute(table.delete())  # a start leaves a heartbeat and the like
        for table in tables:
            for rows in _paged(reading, table):
                insert_rows(writing, table, map(tuple, rows))
            if not target.is_sqlite:
                _continue_numbering(writing, table)
        if searchable:
            _index_stories(writing)


def snapshot_sqlite(database: Database, path: Path) -> None:
    with store_errors(), database.engine.connect() as connection:
        connection.exec_driver_sql("VACUUM INTO ?", (str(path),))


def _paged(connection: Connection, table: Table) -> Iterator[Sequence[Row[Any]]]:
    key = list(table.primary_key)
    first = query = select(*map(_as_stored, table.c)).order_by(*key).limit(_ROWS_AT_ONCE)
    while rows := connection.execute(query).all():
        yield rows
        last = (rows[-1]._mapping[column.name] for column in key)
        query = first.where(tuple_(*map(_as_stored, key)) > tuple(last))


def _as_stored(column: Column[Any]) -> ColumnElement[Any]:
    """In the form that `insert_rows` takes."""
    if isinstance(column.type, JSON):
        return cast(column, Text)
    return type_coerce(column, Double) if isinstance(column.type, Moment) else column


def _continue_numbering(connection: Connection, table: Table) -> None:
    if (column := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, column.name)
        connection.execute(select(func.setval(sequence, func.max(column))))


def _index_stories(connection: Connection) -> None:
    """Each kind of database has an index of its own kind, so this one is not copied."""
    first = query = (
        select(stories.c.id, placements.c.language, *versions.c["title", "text"])
        .join_from(placements, stories, stories.c.id == placements.c.story_id)
        .join(versions, is_current_version)
        .order_by(placements.c.story_id)
        .limit(_ROWS_AT_ONCE)
    )
    while rows := connection.execute(query).all():
        entries = [
            (story_id, language, IndexEntry(*(" ".join(index_terms(p, language)) for p in parts)))
            for story_id, language, *parts in rows
        ]
        add_to_index(connection, LIVE, entries)
        query = first.where(placements.c.story_id > rows[-1].id)
