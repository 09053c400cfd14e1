"""Revocable secrets that stand for an account: sign-ins, API tokens and password links."""

import secrets
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any

import msgspec
from sqlalchemy import Connection, Select, bindparam, select

from tidings.model.accounts import Credential, CredentialKind
from tidings.model.errors import NotFoundError
from tidings.store.tables.accounts import accounts, credentials

SIGN_IN_LIFETIME = timedelta(days=30)  # since it was last used
RESET_LIFETIME = timedelta(days=3)  # an invitation sent on Friday works on Monday
_LIFETIMES = {"sign_in": SIGN_IN_LIFETIME, "reset": RESET_LIFETIME}

_VALID = (
    select(credentials)
    .join(accounts)
    .where(credentials.c.kind == bindparam("kind"), ~accounts.c.disabled)
    .where(credentials.c.expires.is_(None) | (credentials.c.expires > bindparam("now")))
    .order_by(credentials.c.id.desc())
)
_WITH_DIGEST = _VALID.where(credentials.c.digest == bindparam("digest"))
_OF_ACCOUNT = _VALID.where(credentials.c.account_id == bindparam("account"))


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def issue(connection: Connection, account_id: int, kind: CredentialKind, label: str = "") -> str:
    """The secret, which cannot be looked up later. A password link replaces the one before."""
    now = datetime.now(UTC)
    connection.execute(credentials.delete().where(credentials.c.expires < now))
    if kind == "reset":
        revoke_all(connection, account_id, "reset")
    # The prefix lets secret scanners recognise a leaked token.
    secret = ("tidings_" if kind == "token" else "") + new_secret()
    connection.execute(
        credentials.insert().values(
            account_id=account_id,
            kind=kind,
            digest=digest(secret),
            label=label,
            created=now,
            expires=_expiry(kind, now),
        )
    )
    return secret


def find_credential(connection: Connection, kind: CredentialKind, secret: str) -> Credential | None:
    return next(iter(_read(connection, _WITH_DIGEST, kind=kind, digest=digest(secret))), None)


def credentials_of(
    connection: Connection, account_id: int, kind: CredentialKind
) -> list[Credential]:
    return _read(connection, _OF_ACCOUNT, kind=kind, account=account_id)


def mark_used(connection: Connection, credential: Credential) -> None:
    now = datetime.now(UTC)
    used = credentials.update().values(last_used=now, expires=_expiry(credential.kind, now))
    connection.execute(used.where(credentials.c.id == credential.id))
    seen = accounts.update().values(last_seen=now)
    connection.execute(seen.where(accounts.c.id == credential.account_id))


def revoke(connection: Connection, account_id: int, credential_id: int) -> Credential:
    own = credentials.delete().where(
        credentials.c.id == credential_id, credentials.c.account_id == account_id
    )
    row = connection.execute(own.returning(credentials)).first()
    if row is None:
        raise NotFoundError("There is no such sign-in or token.")
    return msgspec.convert(row, Credential, from_attributes=True)


def revoke_all(connection: Connection, account_id: int, *kinds: CredentialKind) -> None:
    own = credentials.delete().where(credentials.c.account_id == account_id)
    connection.execute(own.where(credentials.c.kind.in_(kinds)))


def _expiry(kind: CredentialKind, now: datetime) -> datetime | None:
    return now + _LIFETIMES[kind] if kind in _LIFETIMES else None


def _read(
    connection: Connection, query: Select[*tuple[Any, ...]], **values: object
) -> list[Credential]:
    rows = connection.execute(query, {"now": datetime.now(UTC), **values}).all()
    return msgspec.convert(rows, list[Credential], from_attributes=True)
