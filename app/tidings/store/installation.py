"""Single values of the whole installation."""

from zoneinfo import ZoneInfo

from sqlalchemy import Connection, bindparam, select

from tidings.store.bulk import replace_rows
from tidings.store.tables.identity import installation

_VALUE = select(installation.c.value).where(installation.c.name == bindparam("name"))


def get_value(connection: Connection, name: str) -> bytes | None:
    return connection.scalars(_VALUE, {"name": name}).first()


def set_value(connection: Connection, name: str, value: bytes | None) -> None:
    if value is None:
        connection.execute(installation.delete().where(installation.c.name == name))
    else:
        replace_rows(connection, installation, [(name, value)])


def time_zone(connection: Connection) -> ZoneInfo:
    """The zone in which days are counted and times are shown."""
    return ZoneInfo((get_value(connection, "time_zone") or b"UTC").decode())
