"""The derived tables that readers see, or the next set, which a rebuild is writing."""

from dataclasses import dataclass
from functools import cache

from sqlalchemy import Connection, MetaData, Table, inspect


@dataclass(frozen=True)
class Generation:
    """Code that writes derived data reaches each table as `generation[table]`."""

    prefix: str

    def __getitem__(self, table: Table) -> Table:
        return _renamed(table, self.prefix) if self.prefix else table


@cache
def _renamed(table: Table, prefix: str) -> Table:
    return table.to_metadata(MetaData(), name=prefix + table.name)


LIVE = Generation("")
NEXT = Generation("next_")


def generations(connection: Connection) -> tuple[Generation, ...]:
    """The live one, and the next while a rebuild is under way."""
    rebuilding = inspect(connection).has_table(NEXT.prefix + "placements")
    return (LIVE, NEXT) if rebuilding else (LIVE,)
