"""Ownership that a killed process gives up at once."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout
from sqlalchemy import func, select

from tidings.store.codec import hash64
from tidings.store.database import Database, store_errors


@contextmanager
def try_lock(database: Database, name: str) -> Iterator[bool]:
    """Whether the caller owns `name` for the length of the block. It never waits."""
    with (_file_lock if database.is_sqlite else _advisory_lock)(database, name) as owned:
        yield owned


@contextmanager
def _file_lock(database: Database, name: str) -> Iterator[bool]:
    lock = FileLock(database.home / "locks" / name, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


@contextmanager
def _advisory_lock(database: Database, name: str) -> Iterator[bool]:
    with store_errors():
        connection = database.engine.connect()
    try:
        with store_errors():
            owned = connection.scalar(select(func.pg_try_advisory_lock(hash64(name))))
        yield bool(owned)
    finally:
        connection.invalidate()  # ending the session releases the lock
        connection.close()
