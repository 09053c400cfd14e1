"""Numbers that only ever grow, so that no id is given twice."""

from typing import Literal

from sqlalchemy import Connection, bindparam, select

from tidings.store.bulk import upsert
from tidings.store.tables.identity import counters

# "revision" grows with every change to what readers see; "correction" whenever work goes stale.
Counter = Literal[
    "story", "dossier", "storyline", "arrival", "revision", "correction", "generation"
]
_CURRENT = select(counters.c.value).where(counters.c.name == bindparam("name"))


def take(connection: Connection, name: Counter, count: int = 1) -> range:
    statement = (
        upsert(connection, counters)
        .values(name=name, value=count)
        .on_conflict_do_update(index_elements=["name"], set_={"value": counters.c.value + count})
    )
    last: int = connection.execute(statement.returning(counters.c.value)).scalar_one()
    return range(last - count + 1, last + 1)


def current(connection: Connection, name: Counter) -> int:
    return connection.scalar(_CURRENT, {"name": name}) or 0
