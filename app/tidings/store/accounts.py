"""Accounts and their roles."""

from datetime import UTC, datetime
from typing import Any
from unicodedata import normalize

import msgspec
from sqlalchemy import Connection, Select, bindparam, select

from tidings.model.accounts import Account, CredentialKind, Role
from tidings.model.errors import InputError, NotFoundError
from tidings.store.credentials import find_credential, revoke_all
from tidings.store.tables.accounts import accounts

LONGEST_NAME = 100  # room for a mail address

_has_password = accounts.c.password_hash.is_not(None)
_ALL = select(accounts, _has_password.label("has_password")).order_by(accounts.c.folded_name)
_ACTIVE_ADMINS = _ALL.where(accounts.c.role == "admin", ~accounts.c.disabled, _has_password)
_WITH_ID = _ALL.where(accounts.c.id == bindparam("id"))
_WITH_NAME = _ALL.where(accounts.c.folded_name == bindparam("name"))


def fold_name(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())


def add_account(
    connection: Connection, name: str, role: Role, password_hash: str | None = None
) -> Account:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"A name needs 1 to {LONGEST_NAME} visible characters.")
    if taken := find_account(connection, name):
        raise InputError(f"There is already an account named {taken.name}.")
    insert = accounts.insert().values(
        name=name,
        folded_name=fold_name(name),
        role=role,
        password_hash=password_hash,
        disabled=False,
        created=datetime.now(UTC),
    )
    return get_account(connection, connection.execute(insert.returning(accounts.c.id)).scalar_one())


def list_accounts(connection: Connection) -> list[Account]:
    return _read(connection, _ALL)


def get_account(connection: Connection, account_id: int) -> Account:
    for account in _read(connection, _WITH_ID, id=account_id):
        return account
    raise NotFoundError("There is no such account.")


def find_account(connection: Connection, name: str) -> Account | None:
    return next(iter(_read(connection, _WITH_NAME, name=fold_name(name))), None)


def account_with(connection: Connection, kind: CredentialKind, secret: str) -> Account | None:
    credential = find_credential(connection, kind, secret)
    return get_account(connection, credential.account_id) if credential else None


def has_admin(connection: Connection) -> bool:
    """Whether anyone can sign in as an admin."""
    return bool(_read(connection, _ACTIVE_ADMINS))


def password_hash_of(connection: Connection, account_id: int) -> str | None:
    return connection.scalars(
        select(accounts.c.password_hash).where(accounts.c.id == account_id)
    ).first()


def set_password(connection: Connection, account_id: int, password_hash: str) -> None:
    """Whoever knew the old password is signed out everywhere."""
    _update(connection, account_id, password_hash=password_hash)
    revoke_all(connection, account_id, "sign_in", "reset")


def set_role(connection: Connection, account_id: int, role: Role) -> None:
    if role != "admin":
        _keep_an_admin(connection, account_id)
    _update(connection, account_id, role=role)


def set_disabled(connection: Connection, account_id: int, disabled: bool) -> None:
    if disabled:
        _keep_an_admin(connection, account_id)
        revoke_all(connection, account_id, "sign_in", "token", "reset", "feed")
    _update(connection, account_id, disabled=disabled)


def _keep_an_admin(connection: Connection, leaving_id: int) -> None:
    admins = _read(connection, _ACTIVE_ADMINS)
    if [admin.id for admin in admins] == [leaving_id]:
        raise InputError(f"{admins[0].name} is the only admin. Make another admin first.")


def _read(
    connection: Connection, query: Select[*tuple[Any, ...]], **values: object
) -> list[Account]:
    rows = connection.execute(query, values).all()
    return msgspec.convert(rows, list[Account], from_attributes=True)


def _update(connection: Connection, account_id: int, **values: object) -> None:
    connection.execute(accounts.update().where(accounts.c.id == account_id).values(values))
