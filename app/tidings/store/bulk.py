"""Many rows or many ids in one statement."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from msgspec import json
from sqlalchemy import ColumnElement, Connection, Table, any_, func, literal, literal_column, select
from sqlalchemy.dialects import postgresql, sqlite


def among(
    connection: Connection, column: ColumnElement[Any], values: Collection[int] | Collection[str]
) -> ColumnElement[bool]:
    """`column IN values` with one parameter, however many values there are."""
    if connection.dialect.name == "sqlite":
        listed = func.json_each(json.encode(list(values)).decode())
        return column.in_(select(literal_column("value")).select_from(listed))
    return column == any_(literal(list(values), postgresql.ARRAY(column.type)))


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that offers `on_conflict_do_update` and `on_conflict_do_nothing`."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)  # type: ignore[no-any-return]


def insert_rows(
    connection: Connection, table: Table, rows: Iterable[Sequence[Any]], on_conflict: str = ""
) -> None:
    """Insert tuples in column order, as the driver takes them: a `Moment` as seconds, JSON as text.

    This skips SQLAlchemy's work per row, which costs more than the insert itself.
    """
    listed = list(rows)
    if not listed:
        return
    quote = connection.dialect.identifier_preparer.quote
    marks = ", ".join(["?" if connection.dialect.name == "sqlite" else "%s"] * len(table.c))
    columns = ", ".join(quote(column.name) for column in table.c)
    statement = f"INSERT INTO {quote(table.name)} ({columns}) VALUES ({marks}) {on_conflict}"
    connection.exec_driver_sql(statement, listed)


def replace_rows(connection: Connection, table: Table, rows: Iterable[Sequence[Any]]) -> None:
    """Like `insert_rows`, but a row takes the place of one with the same primary key."""
    quote = connection.dialect.identifier_preparer.quote
    key = ", ".join(quote(column.name) for column in table.primary_key)
    others = [quote(column.name) for column in table.c if not column.primary_key]
    updates = ", ".join(f"{name} = excluded.{name}" for name in others)
    action = f"UPDATE SET {updates}" if others else "NOTHING"
    insert_rows(connection, table, rows, f"ON CONFLICT ({key}) DO {action}")
