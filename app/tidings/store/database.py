"""Connections and transactions, alike on SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, InterfaceError, OperationalError

from tidings.model.errors import InputError, MissingError, StoreError
from tidings.settings import Settings

__all__ = ["SQLITE_FILE", "Connection", "Database", "store_errors"]

SQLITE_FILE = "tidings.db"
_WRITE_WAIT_SECONDS = 600  # the last step of a rebuild takes minutes in a large archive
_WRITER_LOCK = 0x7469_6469  # any number that other programs are unlikely to lock
# The default cost is a spinning disk's, and has whole tables read for a few thousand ids.
_OPTIONS = "-c jit=off -c random_page_cost=1.1"
# The lock comes before the snapshot, so a reader is wholly before or after a rebuild's swap.
_BEGIN_SNAPSHOT = (
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; LOCK TABLE placements IN ACCESS SHARE MODE"
)


class Database:
    """Readers see one snapshot each. Writers take turns, on PostgreSQL as on SQLite."""

    def __init__(self, settings: Settings) -> None:
        self.home = settings.home
        try:
            self.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise StoreError(f"The data folder {self.home} cannot be made: {error}") from error
        self._held: Connection | None = None
        self.is_sqlite = not settings.database_url
        self.engine = (
            _postgresql(settings.database_url)
            if settings.database_url
            else _sqlite(self.home / SQLITE_FILE)
        )

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._transaction("BEGIN" if self.is_sqlite else _BEGIN_SNAPSHOT) as connection:
            yield connection

    @contextmanager
    def catalogue(self) -> Iterator[Connection]:
        """For looking at a database whose tables may not exist yet."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self._transaction("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN") as connection:
            if not self.is_sqlite:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})")
            yield connection

    @contextmanager
    def held(self) -> Iterator["Database"]:
        """This database with other writers kept out: all that it does is one transaction."""
        with self.write() as connection:
            alone = copy(self)
            alone._held = connection
            yield alone

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        if self._held is not None:
            yield self._held
            return
        # The drivers begin nothing themselves, but do commit and roll back what was begun.
        with store_errors(), self.engine.begin() as connection:
            connection.exec_driver_sql(begin)
            yield connection


@contextmanager
def store_errors() -> Iterator[None]:
    """A full disk, a lost connection or a damaged file, in words for the operator."""
    try:
        yield
    except (DataError, OverflowError) as error:
        raise InputError("A number is too large, or a text holds a NUL character.") from error
    except DBAPIError as error:
        damaged = type(error.orig) is sqlite3.DatabaseError
        if damaged or isinstance(error, OperationalError | InterfaceError):
            cause = str(error.orig).strip().splitlines()[0]
            hint = " Is the disk full?" if "disk I/O" in cause else ""
            raise StoreError(f"The database cannot be used: {cause.rstrip('.')}.{hint}") from error
        raise


def _sqlite(path: Path) -> Engine:
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"timeout": _WRITE_WAIT_SECONDS, "isolation_level": None},
        pool_size=8,
        max_overflow=-1,
        pool_use_lifo=True,  # the connection used last has the warmest cache
        hide_parameters=True,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.executescript(
            """
            PRAGMA page_size = 8192;
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = NORMAL;
            PRAGMA foreign_keys = ON;
            PRAGMA cache_size = -65536;
            -- In a large archive, one batch changes some 300 MB of pages.
            PRAGMA cache_spill = -262144;
            PRAGMA journal_size_limit = 536870912;
            """
        )

    return engine


def _postgresql(address: str) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError("TIDINGS_DATABASE_URL must look like postgresql://user@host/database.")
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            # Prepared statements would outlive the tables that a rebuild swaps.
            connect_args={"autocommit": True, "prepare_threshold": None, "options": _OPTIONS},
            pool_size=8,
            max_overflow=32,
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError as error:
        raise MissingError(
            "PostgreSQL needs the `postgres` extra: pip install '.[postgres]' in the checkout."
        ) from error
