"""Managing accounts. Admins hand out links, and so never know anyone's password."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from tidings.model.accounts import Account, Credential, Role
from tidings.model.errors import InputError
from tidings.store import account_actions
from tidings.store.accounts import get_account, list_accounts
from tidings.store.credentials import RESET_LIFETIME, credentials_of
from tidings.store.database import Database
from tidings.web.access import Admin, Db
from tidings.web.addresses import Id, absolute_url
from tidings.web.pages.accounts.forms import Field
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/admin/accounts")
ChosenRole = Annotated[Role, Form()]


@dataclass
class AccountsPage:
    accounts: list[Account]
    name: str = ""
    role: Role = "analyst"
    error: str = ""


@dataclass
class AccountPage:
    account: Account
    sign_ins: list[Credential]
    tokens: list[Credential]
    password_link: str
    link_days: int = RESET_LIFETIME.days


@router.get("")
def accounts_page(request: Request, _: Admin, db: Db) -> Response:
    with db.read() as connection:
        page = AccountsPage(list_accounts(connection))
    return render(request, "admin/accounts.html", page)


@router.post("")
def invite(request: Request, viewer: Admin, db: Db, role: ChosenRole, name: Field = "") -> Response:
    try:
        with db.write() as connection:
            account = account_actions.create(connection, viewer.account.id, name, role)
            secret = account_actions.issue_password_link(connection, viewer.account.id, account)
    except InputError as error:
        with db.read() as connection:
            page = AccountsPage(list_accounts(connection), name, role, str(error))
        return render(request, "admin/accounts.html", page, status=400)
    return _page(request, db, account.id, secret)


@router.get("/{account_id}")
def account_page(request: Request, _: Admin, db: Db, account_id: Id) -> Response:
    return _page(request, db, account_id)


@router.post("/{account_id}/password-link")
def make_password_link(request: Request, viewer: Admin, db: Db, account_id: Id) -> Response:
    with db.write() as connection:
        account = get_account(connection, account_id)
        secret = account_actions.issue_password_link(connection, viewer.account.id, account)
    return _page(request, db, account_id, secret)


@router.post("/{account_id}/role")
def change_role(
    request: Request, viewer: Admin, db: Db, account_id: Id, role: ChosenRole
) -> Response:
    with db.write() as connection:
        account = get_account(connection, account_id)
        account_actions.change_role(connection, viewer.account.id, account, role)
    stepped_down = account_id == viewer.account.id and role != "admin"
    path = "/account" if stepped_down else f"/admin/accounts/{account_id}"
    return redirect(request, path, notice=f"{account.name} now has the {role} role.")


@router.post("/{account_id}/disabled")
def change_disabled(
    request: Request, viewer: Admin, db: Db, account_id: Id, disabled: Annotated[bool, Form()]
) -> Response:
    with db.write() as connection:
        account = get_account(connection, account_id)
        account_actions.change_disabled(connection, viewer.account.id, account, disabled)
    notice = f"{account.name} is {'disabled' if disabled else 'enabled'}."
    return redirect(request, f"/admin/accounts/{account_id}", notice=notice)


@router.post("/{account_id}/credentials/{credential_id}/revoke")
def revoke(request: Request, viewer: Admin, db: Db, account_id: Id, credential_id: Id) -> Response:
    with db.write() as connection:
        account = get_account(connection, account_id)
        account_actions.revoke_one(connection, viewer.account.id, account, credential_id)
    return redirect(request, f"/admin/accounts/{account_id}", notice="Revoked.")


@router.post("/{account_id}/revoke")
def revoke_everything(request: Request, viewer: Admin, db: Db, account_id: Id) -> Response:
    with db.write() as connection:
        account = get_account(connection, account_id)
        account_actions.revoke_everything(connection, viewer.account.id, account)
    notice = f"{account.name} is signed out everywhere and has no tokens."
    return redirect(request, f"/admin/accounts/{account_id}", notice=notice)


def _page(request: Request, db: Database, account_id: int, secret: str = "") -> Response:
    with db.read() as connection:
        page = AccountPage(
            get_account(connection, account_id),
            credentials_of(connection, account_id, "sign_in"),
            credentials_of(connection, account_id, "token"),
            secret and absolute_url(request, "/password", token=secret),
        )
    return render(request, "admin/account.html", page, fleeting=True)
