"""Checking a name and password, with a limit on guessing."""

from datetime import UTC, datetime, timedelta
from math import ceil

from sqlalchemy import Connection, select

from tidings.model.accounts import Account
from tidings.model.errors import InputError
from tidings.store.accounts import find_account, fold_name, password_hash_of
from tidings.store.credentials import digest
from tidings.store.database import Database
from tidings.store.passwords import password_matches
from tidings.store.tables.accounts import sign_in_attempts as attempts

WINDOW = timedelta(minutes=15)
TRIES = 5  # for one name from one address, so that a stranger cannot lock its owner out
TRIES_PER_ADDRESS = 50  # a newsroom may share one address
TRIES_PER_NAME = 50  # against guessing from many addresses


class ThrottledError(InputError):
    def __init__(self, wait: timedelta) -> None:
        self.seconds = ceil(wait.total_seconds())
        super().__init__(f"Too many attempts. Try again in {ceil(self.seconds / 60)} min.")


def authenticate(db: Database, name: str, password: str, address: str) -> Account | None:
    # The attempt counts before it is checked, so guesses sent all at once are limited too.
    with db.write() as connection:
        _count_attempt(connection, digest(fold_name(name)), address)
        account = find_account(connection, name)
        usable = account is not None and not account.disabled
        hashed = password_hash_of(connection, account.id) if account and usable else None
    if not password_matches(password, hashed):
        return None
    with db.write() as connection:
        forget_attempts(connection, name, address)
    return account


def forget_attempts(connection: Connection, name: str, address: str | None = None) -> None:
    forget = attempts.delete().where(attempts.c.name_digest == digest(fold_name(name)))
    connection.execute(forget if address is None else forget.where(attempts.c.address == address))


def _count_attempt(connection: Connection, name_digest: str, address: str) -> None:
    now = datetime.now(UTC)
    connection.execute(attempts.delete().where(attempts.c.at <= now - WINDOW))
    same_name, same_address = attempts.c.name_digest == name_digest, attempts.c.address == address
    for same, limit in (
        (same_name & same_address, TRIES),
        (same_address, TRIES_PER_ADDRESS),
        (same_name, TRIES_PER_NAME),
    ):
        latest_first = select(attempts.c.at).where(same).order_by(attempts.c.at.desc())
        if blocking := connection.scalar(latest_first.offset(limit - 1).limit(1)):
            raise ThrottledError(blocking + WINDOW - now)
    connection.execute(attempts.insert().values(name_digest=name_digest, address=address, at=now))
