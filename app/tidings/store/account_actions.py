"""Managing accounts, alike from the admin pages and the command line, and always on the log.

`by` is the id of the admin who acts, or None on the command line.
"""

from sqlalchemy import Connection

from tidings.model.accounts import Account, Role
from tidings.model.errors import InputError
from tidings.store import accounts, credentials
from tidings.store.action_log import log_action
from tidings.store.sign_in import forget_attempts

LONGEST_LABEL = 100


def create(
    connection: Connection, by: int | None, name: str, role: Role, password_hash: str | None = None
) -> Account:
    account = accounts.add_account(connection, name, role, password_hash)
    _log(connection, by, f"Added {role}", account)
    return account


def change_role(connection: Connection, by: int | None, account: Account, role: Role) -> None:
    accounts.set_role(connection, account.id, role)
    _log(connection, by, f"Changed role to {role}", account)


def change_disabled(
    connection: Connection, by: int | None, account: Account, disabled: bool
) -> None:
    accounts.set_disabled(connection, account.id, disabled)
    _log(connection, by, "Disabled account" if disabled else "Enabled account", account)


def change_password(
    connection: Connection, by: int | None, account: Account, password_hash: str
) -> None:
    accounts.set_password(connection, account.id, password_hash)
    forget_attempts(connection, account.name)
    _log(connection, by, "Set password", account)


def issue_password_link(connection: Connection, by: int | None, account: Account) -> str:
    _require_enabled(account)
    _log(connection, by, "Made a password link", account)
    return credentials.issue(connection, account.id, "reset")


def issue_token(connection: Connection, by: int | None, account: Account, label: str) -> str:
    _require_enabled(account)
    if not 0 < len(label := label.strip()) <= LONGEST_LABEL:
        raise InputError(f"Say what the token is for, in at most {LONGEST_LABEL} characters.")
    _log(connection, by, f"Made API token “{label}”", account)
    return credentials.issue(connection, account.id, "token", label)


def revoke_one(connection: Connection, by: int | None, account: Account, which: int) -> None:
    revoked = credentials.revoke(connection, account.id, which)
    what = f"API token “{revoked.label}”" if revoked.kind == "token" else "a sign-in"
    _log(connection, by, f"Revoked {what}", account)


def revoke_everything(connection: Connection, by: int | None, account: Account) -> None:
    credentials.revoke_all(connection, account.id, "sign_in", "token", "reset", "feed")
    _log(connection, by, "Revoked all sign-ins and tokens", account)


def _require_enabled(account: Account) -> None:
    if account.disabled:
        raise InputError(f"The account {account.name} is disabled. Enable it first.")


def _log(connection: Connection, by: int | None, action: str, account: Account) -> None:
    log_action(connection, by, action, account.name, f"/admin/accounts/{account.id}")
