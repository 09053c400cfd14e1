"""`tidings users`: accounts from the command line."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from sqlalchemy import Connection

    from tidings.model.accounts import Account

app = typer.Typer(help="Manage accounts.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The name that the account signs in with.")]
Role = Literal["reader", "analyst", "admin"]
Link = Annotated[
    bool, typer.Option("--link", help="Print a one-time link for choosing the password instead.")
]


@app.command()
def add(
    name: Name,
    role: Annotated[Role, typer.Option(help="What the account may do.")] = "analyst",
    link: Link = False,
) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    from tidings.store import account_actions

    password_hash = None if link else _ask_for_password()
    with _writing() as connection:
        account = account_actions.create(connection, None, name, role, password_hash)
        secret = account_actions.issue_password_link(connection, None, account) if link else None
    print(_password_link(secret) if secret else f"Added {account.name} as {role}.")


@app.command("list")
def list_() -> None:
    """List the accounts, with role and state."""
    from tidings.store.accounts import list_accounts

    with _writing() as connection:
        accounts = list_accounts(connection)
    width = max((len(account.name) for account in accounts), default=0)
    for account in accounts:
        print(f"{account.name:{width}}  {account.role:7}  {account.state}")
    if not accounts:
        print("No accounts yet. Add one: tidings users add NAME --role admin", file=sys.stderr)


@app.command()
def reset(name: Name, link: Link = False) -> None:
    """Set a new password, which ends the account's sign-ins."""
    from tidings.store import account_actions

    with _writing() as connection:
        account = _named(connection, name)
        secret = account_actions.issue_password_link(connection, None, account) if link else None
    if not secret:
        password_hash = _ask_for_password()
        with _writing() as connection:
            account_actions.change_password(connection, None, account, password_hash)
    print(_password_link(secret) if secret else f"{account.name} has a new password.")


@app.command()
def role(name: Name, role: Annotated[Role, typer.Argument(help="The new role.")]) -> None:
    """Change an account's role."""
    from tidings.store import account_actions

    with _writing() as connection:
        account_actions.change_role(connection, None, _named(connection, name), role)
    print(f"{name} now has the {role} role.")


@app.command()
def disable(name: Name) -> None:
    """Shut an account out. Its notes and corrections stay."""
    from tidings.store import account_actions

    with _writing() as connection:
        account_actions.change_disabled(connection, None, _named(connection, name), True)
    print(f"{name} is disabled.")


@app.command()
def enable(name: Name) -> None:
    """Let a disabled account sign in again."""
    from tidings.store import account_actions

    with _writing() as connection:
        account_actions.change_disabled(connection, None, _named(connection, name), False)
    print(f"{name} is enabled.")


@app.command()
def token(
    name: Name, label: Annotated[str, typer.Option(help="What it is for.")] = "Command line"
) -> None:
    """Print a new API token, which has the account's role."""
    from tidings.store import account_actions

    with _writing() as connection:
        secret = account_actions.issue_token(connection, None, _named(connection, name), label)
    print(secret)


@app.command()
def revoke(name: Name) -> None:
    """Revoke all of an account's sign-ins, API tokens and password links."""
    from tidings.store import account_actions

    with _writing() as connection:
        account_actions.revoke_everything(connection, None, _named(connection, name))
    print(f"{name} is signed out everywhere and has no tokens.")


@contextmanager
def _writing() -> Iterator["Connection"]:
    from contextlib import closing

    from tidings.settings import load_settings
    from tidings.store.schema import open_database

    with closing(open_database(load_settings())) as database, database.write() as connection:
        yield connection


def _named(connection: "Connection", name: str) -> "Account":
    from tidings.model.errors import NotFoundError
    from tidings.store.accounts import find_account

    if account := find_account(connection, name):
        return account
    raise NotFoundError(f"There is no account named {name}. See `tidings users list`.")


def _ask_for_password() -> str:
    """Its hash. A password is never an argument, which other users of the machine could see."""
    from tidings.store.passwords import hash_password

    if sys.stdin.isatty():
        return hash_password(typer.prompt("Password", hide_input=True, confirmation_prompt=True))
    return hash_password(sys.stdin.readline().rstrip("\r\n"))


def _password_link(secret: str) -> str:
    from tidings.settings import load_settings

    if base_url := load_settings().base_url:
        return f"{base_url.rstrip('/')}/password?token={secret}"
    print("TIDINGS_BASE_URL is not set: put the server's address before this.", file=sys.stderr)
    return f"/password?token={secret}"
