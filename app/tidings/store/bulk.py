"""Many rows or many ids in one statement."""

import sqlite3
from collections.abc import Collection, Iterable, Sequence
from operator import itemgetter
from typing import Any

from msgspec import json
from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Connection,
    Select,
    Table,
    any_,
    bindparam,
    func,
    literal_column,
    select,
    type_coerce,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError

_COPIED_FROM = 50  # rows; PostgreSQL plans fewer one by one sooner than it makes a table for them
_EACH_VALUE: Select[Any] = select(literal_column("value"))

# These change no value. They spare sqlite3 its search for an adapter, half the cost of an insert.
sqlite3.register_adapter(type(None), {None: None}.get)
sqlite3.register_adapter(bool, int)
sqlite3.register_adapter(bytes, bytes)


def among(
    connection: Connection, column: ColumnElement[Any], values: Collection[int] | Collection[str]
) -> ColumnElement[bool]:
    """`column IN values` with one parameter, however many values there are."""
    dialect = connection.dialect.name
    return is_listed(dialect, column, bindparam(None, as_list(dialect, values)))


def as_list(dialect: str, values: Collection[int] | Collection[str]) -> object:
    """What the parameter of `is_listed` is set to."""
    return json.encode(list(values)).decode() if dialect == "sqlite" else list(values)


def is_listed(
    dialect: str, column: ColumnElement[Any], parameter: BindParameter[Any]
) -> ColumnElement[bool]:
    if dialect == "sqlite":
        return column.in_(_EACH_VALUE.select_from(func.json_each(parameter)))
    return column == any_(type_coerce(parameter, postgresql.ARRAY(column.type)))


def prefer_indexes(connection: Connection) -> None:
    """For the rest of a transaction that looks rows up by `among`.

    PostgreSQL would sooner read a whole table than look up thousands of keys, the more so while
    the table outgrows its statistics. Done for every batch, that takes quadratic time.
    """
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL enable_seqscan = off")


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that offers `on_conflict_do_update` and `on_conflict_do_nothing`."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)  # type: ignore[no-any-return]


def insert_rows(
    connection: Connection, table: Table, rows: Iterable[Sequence[Any]], on_conflict: str = ""
) -> None:
    """Insert tuples in column order, as the driver takes them: a `Moment` as seconds, JSON as text.

    This skips SQLAlchemy's work per row, which costs more than the insert itself. With an
    `on_conflict` that updates, no two of the rows may have the same key.
    """
    listed = list(rows)
    if not listed:
        return
    quote = connection.dialect.identifier_preparer.quote
    columns = ", ".join(quote(column.name) for column in table.c)
    name, is_sqlite = quote(table.name), connection.dialect.name == "sqlite"
    insert = f"INSERT INTO {name} ({columns})"
    if is_sqlite or len(listed) < _COPIED_FROM:
        marks = ", ".join(["?" if is_sqlite else "%s"] * len(table.c))
        connection.exec_driver_sql(f"{insert} VALUES ({marks}) {on_conflict}", listed)
    elif not on_conflict:
        _copy(connection, f"COPY {name} ({columns}) FROM STDIN", listed)
    else:
        connection.exec_driver_sql(f"CREATE TEMPORARY TABLE incoming (LIKE {name})")
        _copy(connection, f"COPY incoming ({columns}) FROM STDIN", listed)
        moved = f"{insert} SELECT {columns} FROM incoming {on_conflict}"
        connection.exec_driver_sql(f"{moved}; DROP TABLE incoming")


def _copy(connection: Connection, statement: str, rows: Iterable[Sequence[Any]]) -> None:
    import psycopg

    driver: Any = connection.connection.driver_connection
    try:
        with driver.cursor() as cursor, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(row)
    except psycopg.Error as error:  # as SQLAlchemy, which knows no COPY, would raise it
        raise DBAPIError.instance(statement, None, error, psycopg.Error) from error


def replace_rows(connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
    """Like `insert_rows`, but a row takes the place of one with the same primary key."""
    key_of = itemgetter(*(at for at, column in enumerate(table.c) if column.primary_key))
    latest = {key_of(row): row for row in rows}
    quote = connection.dialect.identifier_preparer.quote
    key = ", ".join(quote(column.name) for column in table.primary_key)
    others = [quote(column.name) for column in table.c if not column.primary_key]
    updates = ", ".join(f"{name} = excluded.{name}" for name in others)
    action = f"UPDATE SET {updates}" if others else "NOTHING"
    insert_rows(connection, table, latest.values(), f"ON CONFLICT ({key}) DO {action}")
