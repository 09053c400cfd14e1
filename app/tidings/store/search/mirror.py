"""Columns kept in memory, and brought up to date by what each revision changed."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, Generic, NoReturn, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from sqlalchemy import ColumnElement, Connection, Engine, Select, func, select

from tidings.model.errors import StoreError
from tidings.store import counters
from tidings.store.bulk import among
from tidings.store.database import Database
from tidings.store.search.arrays import Ints, codes_of, fetch_columns, fetch_ids, is_among
from tidings.store.search.rows import Columns, Rows, in_order, joined, replaced, totals, with_keys
from tidings.store.tables import identity
from tidings.store.tables.derived import placements
from tidings.store.tables.search import revision_changes

T = TypeVar("T")

_REVISIONS_KEPT = 500  # a night of polling feeds
_STEPS_KEPT = 20
_MANY = 25_000  # ids that the database looks up sooner than a large table is copied
_READ_AT_ONCE = 20_000  # keys; other threads get their turn between two reads
_FOLLOW_SECONDS = 2
_REVISION = select(identity.counters.c.value).filter_by(name="revision")  # every request asks


@dataclass(frozen=True)
class Changes:
    dossier_ids: Ints
    story_ids: Ints  # those that are in them now


@dataclass
class _Snapshot:
    """What all mirrors ask of a transaction, asked once."""

    revision: int
    is_committed: bool = True
    changes_since: dict[int, Changes] = field(default_factory=dict)


@dataclass(frozen=True)
class _Copy(Generic[T]):
    revision: int
    content: T
    # The latest steps that led to it, for a reader whose snapshot is a little older: the
    # revision before each, and the dossiers that it changed.
    steps: tuple[tuple[int, Ints], ...] = ()


_snapshots: WeakKeyDictionary[Connection, _Snapshot] = WeakKeyDictionary()
preloads: list[Callable[[Connection], object]] = []  # each brings some mirrors up to date


def take_revision(connection: Connection, dossier_ids: Collection[int]) -> None:
    """Count a revision that changed only these dossiers, so that only they are read again.

    A dossier changes with its stories, their words and names, its topics and its storyline.
    """
    revision = counters.take(connection, "revision")[0]
    table = revision_changes
    connection.execute(table.insert().values(revision=revision, dossier_ids=sorted(dossier_ids)))
    connection.execute(table.delete().where(table.c.revision <= revision - _REVISIONS_KEPT))
    _snapshots[connection] = _Snapshot(revision, is_committed=False)


def current_revision(connection: Connection) -> int:
    return _snapshot(connection).revision


def load_mirrors(db: Database) -> None:
    for load in preloads:
        with db.read() as connection:
            load(connection)


def keep_mirrors(db: Database) -> NoReturn:
    """For a server to run in the background, so that requests seldom wait for a mirror."""
    loaded = None
    while True:
        with suppress(StoreError):  # requests report it
            with db.read() as connection:
                revision = current_revision(connection)
            if revision != loaded:
                load_mirrors(db)
                loaded = revision
        time.sleep(_FOLLOW_SECONDS)


class Follower(ABC, Generic[T]):
    """Something in memory that follows revisions."""

    def __init__(self) -> None:
        self._copies: WeakKeyDictionary[Engine, _Copy[T]] = WeakKeyDictionary()
        self._lock = Lock()

    def is_loaded(self, connection: Connection) -> bool:
        """Whether it can answer without reading everything first."""
        known = self._copies.get(connection.engine)
        return known is not None and (
            known.revision == current_revision(connection)
            or _changes_for(connection, known) is not None
        )

    @abstractmethod
    def _read(self, connection: Connection) -> T:
        """All of it."""

    @abstractmethod
    def _patched(self, connection: Connection, known: T, changes: Changes, /) -> T:
        """With these read again. What was known stays as it is, for those who still read it."""

    def _current(self, connection: Connection) -> T:
        snapshot = _snapshot(connection)
        revision = snapshot.revision
        known = self._copies.get(connection.engine)
        if known and known.revision == revision:
            return known.content
        with self._lock:
            known = self._copies.get(connection.engine)
            if known and known.revision == revision:
                return known.content
            changes = _changes_for(connection, known) if known else None
            if known and changes:
                content = self._patched(connection, known.content, changes)
                if revision < known.revision:
                    return content
                step = known.revision, changes.dossier_ids
                copy = _Copy(revision, content, (*known.steps[-_STEPS_KEPT:], step))
            else:
                copy = _Copy(revision, self._read(connection))
            if snapshot.is_committed:
                self._copies[connection.engine] = copy
            return copy.content


class Kept(Follower[Columns]):
    """Rows whose first column is `story_id` or `dossier_id`.

    Unless there is a `dossier_id` too, the rows of a story that is gone linger, unasked for.
    """

    def everything(self, connection: Connection) -> Rows:
        return Rows(self._current(connection))

    @abstractmethod
    def _fetch(self, connection: Connection, ids: Ints) -> Columns:
        """The rows with these keys."""

    def _patched(self, connection: Connection, columns: Columns, changes: Changes) -> Columns:
        ids = changes.story_ids if "story_id" in columns else changes.dossier_ids
        if len(changes.dossier_ids) and {"story_id", "dossier_id"} <= columns.keys():
            were = is_among(columns["dossier_id"], changes.dossier_ids)
            ids = np.union1d(ids, columns["story_id"][were])
        return replaced(columns, ids, self._fetch(connection, ids)) if len(ids) else columns


class Mirror(Kept):
    """The rows of a query. Until they are loaded, the database answers what it can quickly."""

    def __init__(self, query: Select[*tuple[Any, ...]]) -> None:
        super().__init__()
        self._query = query
        self._key = query.selected_columns[0]
        preloads.append(self.everything)

    def rows_of(self, connection: Connection, ids: Ints) -> Rows:
        """The rows with these keys."""
        return with_keys(self._having(connection, ids), ids)

    def totals(
        self, connection: Connection, ids: Ints, weights: Ints | int = 1
    ) -> tuple[Ints, Ints]:
        """The labels that these keys have, ascending, each with the sum of its keys' weights."""
        return totals(self._having(connection, ids), "label", ids, weights)

    def rows_where(
        self, connection: Connection, name: str, values: Collection[int] | Collection[str]
    ) -> Rows:
        """The rows in which this column has one of the values."""
        if not self.is_loaded(connection):
            column = self._query.selected_columns[name]
            return Rows(self._select(connection, among(connection, column, values)))
        columns = self._current(connection)
        return Rows(columns).where(is_among(columns[name], codes_of(values)))

    def _having(self, connection: Connection, ids: Ints) -> Columns:
        if len(ids) <= _MANY and not self.is_loaded(connection):
            return self._fetch(connection, ids)
        return self._current(connection)

    def _read(self, connection: Connection) -> Columns:
        last = connection.scalar(select(func.max(self._key))) or 0
        starts = range(0, last + 1, _READ_AT_ONCE)
        ranges = (self._key.between(start, start + _READ_AT_ONCE - 1) for start in starts)
        return joined([self._select(connection, each) for each in ranges])

    def _fetch(self, connection: Connection, ids: Ints) -> Columns:
        return self._select(connection, among(connection, self._key, ids.tolist()))

    def _select(self, connection: Connection, condition: ColumnElement[bool]) -> Columns:
        columns = fetch_columns(connection, self._query.where(condition))
        return in_order(self._query.selected_columns.keys(), columns)


def _snapshot(connection: Connection) -> _Snapshot:
    if connection not in _snapshots:
        _snapshots[connection] = _Snapshot(connection.scalar(_REVISION) or 0)
    return _snapshots[connection]


def _changes_for(connection: Connection, known: _Copy[Any]) -> Changes | None:
    """What to read again to bring the copy to this transaction's revision, if that is known."""
    snapshot = _snapshot(connection)
    if snapshot.revision < known.revision:
        undone = []
        for before, changed in reversed(known.steps):
            undone.append(changed)
            if before <= snapshot.revision:
                return _changes(connection, np.unique(np.concatenate(undone)))
        return None
    if known.revision not in snapshot.changes_since:
        listed = _changed_between(connection, known.revision, snapshot.revision)
        if listed is None:
            return None
        snapshot.changes_since[known.revision] = _changes(connection, listed)
    return snapshot.changes_since[known.revision]


def _changes(connection: Connection, dossier_ids: Ints) -> Changes:
    within = among(connection, placements.c.dossier_id, dossier_ids.tolist())
    return Changes(dossier_ids, fetch_ids(connection, select(placements.c.story_id).where(within)))


def _changed_between(connection: Connection, old: int, new: int) -> Ints | None:
    since = revision_changes.c.revision.between(old + 1, new)
    listed = connection.scalars(select(revision_changes.c.dossier_ids).where(since)).all()
    return np.array(sorted(set().union(*listed)), np.int64) if len(listed) == new - old else None
