"""Column types and conventions that all tables share.

A `day` is a proleptic Gregorian ordinal in the installation's time zone.
"""

from datetime import UTC, datetime
from typing import Any, Literal

from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, MetaData, Table, TypeDecorator
from sqlalchemy.engine import Dialect
from sqlalchemy.schema import SchemaItem

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
    }
)

# SQLite stores rows by their key only if its type is spelled INTEGER, which has 64 bits there.
Hash = BigInteger().with_variant(Integer(), "sqlite")

Group = Literal["dossier", "storyline"]


class Moment(TypeDecorator[datetime]):
    """An aware time, kept as seconds since the epoch so that no database applies a zone."""

    impl = Double
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> float | None:
        return None if value is None else value.timestamp()

    def process_result_value(self, value: float | None, dialect: Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value, UTC)


def derived_table(name: str, *items: SchemaItem, **options: Any) -> Table:
    """A table that a rebuild writes anew. It has no foreign keys, since it is swapped by name."""
    return Table(name, metadata, *items, info={"derived": True}, **options)


def group_id(name: str, group: Group, **options: Any) -> Column[int]:
    """A derived column that a rebuild renumbers when it gives groups their old ids back."""
    return Column(name, Integer, info={"group": group}, autoincrement=False, **options)


def audience_columns(*, in_key: bool = True) -> list[Column[bool]]:
    """Who may see a derived row. What rests partly on private stories has a row for each."""
    return [
        Column("for_members", Boolean, nullable=False, primary_key=in_key),
        Column("for_visitors", Boolean, nullable=False),
    ]
