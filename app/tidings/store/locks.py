"""Ownership that a killed process gives up at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import FileLock, Timeout
from sqlalchemy import Connection, func, select

from tidings.store.codec import hash64
from tidings.store.database import Database, store_errors


@dataclass(frozen=True)
class Lock:
    session: Connection | None = None

    def confirm(self) -> None:
        """A PostgreSQL lock is lost with its session, as when the database restarts."""
        if self.session is not None:
            with store_errors():
                self.session.execute(select(1))


@contextmanager
def try_lock(database: Database, name: str) -> Iterator[Lock | None]:
    """Own `name` for the length of the block, unless another process does. It never waits."""
    with (_file_lock if database.is_sqlite else _advisory_lock)(database, name) as owned:
        yield owned


@contextmanager
def _file_lock(database: Database, name: str) -> Iterator[Lock | None]:
    lock = FileLock(database.home / "locks" / name, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        yield None
        return
    try:
        yield Lock()
    finally:
        lock.release()


@contextmanager
def _advisory_lock(database: Database, name: str) -> Iterator[Lock | None]:
    with store_errors():
        connection = database.engine.connect()
    try:
        with store_errors():
            owned = connection.scalar(select(func.pg_try_advisory_lock(hash64(name))))
        yield Lock(connection) if owned else None
    finally:
        connection.invalidate()  # ending the session releases the lock
        connection.close()
