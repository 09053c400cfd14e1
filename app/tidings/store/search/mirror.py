"""Columns of a large table kept in memory, for counting when a query matches many stories."""

from collections.abc import Collection
from dataclasses import dataclass
from threading import Lock
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import Connection, Engine, Select, select

from tidings.store import counters
from tidings.store.bulk import among
from tidings.store.database import Database
from tidings.store.search.arrays import Ints, fetch_columns, fetch_ids, is_among
from tidings.store.tables.derived import placements
from tidings.store.tables.search import revision_changes

_REVISIONS_KEPT = 500  # a night of polling feeds
_FEW = 2500  # ids that the database looks up as fast as a pass over the copy would
_MANY = 25_000  # ids that it looks up sooner than a large table is copied


_mirrors: list["Mirror"] = []


def load_mirrors(db: Database) -> None:
    """For a server to call in the background, so that no search has to wait for them."""
    for mirror in _mirrors:
        with db.read() as connection:
            mirror.everything(connection)


def take_revision(connection: Connection, dossier_ids: Collection[int]) -> None:
    """Count a revision that changed only these dossiers, so that only they are read again."""
    revision = counters.take(connection, "revision")[0]
    table = revision_changes
    connection.execute(table.insert().values(revision=revision, dossier_ids=sorted(dossier_ids)))
    connection.execute(table.delete().where(table.c.revision <= revision - _REVISIONS_KEPT))


@dataclass(frozen=True)
class _Copy:
    revision: int
    columns: list[Ints]
    # How it differs from the copy before it, for a reader whose snapshot is just older.
    previous: int
    changed: frozenset[int]


class Mirror:
    """The rows of a query whose first column is `story_id` or `dossier_id`.

    Unless there is a `dossier_id` too, the rows of a story that is gone linger, unasked for.
    """

    def __init__(self, query: Select[*tuple[Any, ...]]) -> None:
        self.names = query.selected_columns.keys()
        self._query = query
        self._key = query.selected_columns[0]
        self._copies: WeakKeyDictionary[Engine, _Copy] = WeakKeyDictionary()
        self._lock = Lock()
        _mirrors.append(self)

    def is_loaded(self, connection: Connection) -> bool:
        return connection.engine in self._copies

    def rows_of(self, connection: Connection, ids: Ints) -> list[Ints]:
        """The rows with these keys, in no particular order."""
        if len(ids) <= (_FEW if self.is_loaded(connection) else _MANY):
            return self._fetch(connection, ids)
        columns = self.everything(connection)
        chosen = np.flatnonzero(is_among(columns[0], ids))
        return columns if len(chosen) == len(columns[0]) else [each[chosen] for each in columns]

    def everything(self, connection: Connection) -> list[Ints]:
        revision = counters.current(connection, "revision")
        with self._lock:
            known = self._copies.get(connection.engine)
            if known and known.revision == revision:
                return known.columns
            if known and known.previous <= revision < known.revision:
                return self._patched(connection, known.columns, known.changed)
            changed = _changed_between(connection, known.revision, revision) if known else None
            if known is None or changed is None:
                copy = _Copy(
                    revision, fetch_columns(connection, self._query), revision, frozenset()
                )
            else:
                columns = self._patched(connection, known.columns, changed)
                copy = _Copy(revision, columns, known.revision, changed)
            self._copies[connection.engine] = copy
            return copy.columns

    def _fetch(self, connection: Connection, ids: Ints) -> list[Ints]:
        wanted = self._query.where(among(connection, self._key, ids.tolist()))
        return fetch_columns(connection, wanted)

    def _patched(
        self, connection: Connection, columns: list[Ints], dossier_ids: Collection[int]
    ) -> list[Ints]:
        if not dossier_ids:
            return columns
        keys = {"dossier_id": np.fromiter(dossier_ids, np.int64)}
        within = among(connection, placements.c.dossier_id, dossier_ids)
        keys["story_id"] = fetch_ids(connection, select(placements.c.story_id).where(within))
        outdated = np.zeros(len(columns[0]), bool)
        for name, column in zip(self.names, columns, strict=True):
            if name in keys:
                outdated |= is_among(column, keys[name])
        fresh = self._fetch(connection, keys[self._key.name])
        return [np.append(old[~outdated], new) for old, new in zip(columns, fresh, strict=True)]


def _changed_between(connection: Connection, old: int, new: int) -> frozenset[int] | None:
    since = revision_changes.c.revision.between(old + 1, new)
    listed = connection.scalars(select(revision_changes.c.dossier_ids).where(since)).all()
    return frozenset().union(*listed) if len(listed) == new - old else None
