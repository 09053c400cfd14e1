"""One's own account: password, sign-ins and API tokens."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from tidings.model.accounts import Credential
from tidings.model.errors import InputError
from tidings.store import account_actions
from tidings.store.credentials import credentials_of
from tidings.store.database import Database
from tidings.store.sign_in import authenticate
from tidings.web.access import Db, Member, SignedIn
from tidings.web.addresses import Id, absolute_url
from tidings.web.pages.accounts.forms import Field, client_network, new_password_hash, signed_in
from tidings.web.rendering import redirect, render

router = APIRouter(prefix="/account")


@dataclass
class AccountPage:
    sign_ins: list[Credential]
    tokens: list[Credential]
    api_url: str
    new_token: str
    error: str


@router.get("")
def account_page(request: Request, viewer: Member, db: Db) -> Response:
    return _page(request, viewer, db)


@router.post("/password")
def change_password(
    request: Request,
    viewer: Member,
    db: Db,
    current: Field = "",
    password: Field = "",
    again: Field = "",
) -> Response:
    account = viewer.account
    try:
        if not authenticate(db, account.name, current, client_network(request)):
            raise InputError("The current password is wrong.")
        password_hash = new_password_hash(password, again)
    except InputError as error:
        return _page(request, viewer, db, error=str(error))
    with db.write() as connection:
        account_actions.change_password(connection, account.id, account, password_hash)
    notice = "Your password is changed, and other browsers are signed out."
    return signed_in(request, db, account, "/account", notice)


@router.post("/tokens")
def make_token(request: Request, viewer: Member, db: Db, label: Field = "") -> Response:
    with db.write() as connection:
        token = account_actions.issue_token(connection, viewer.account.id, viewer.account, label)
    return _page(request, viewer, db, new_token=token)  # no redirect: it is shown this once


@router.post("/credentials/{credential_id}/revoke")
def revoke(request: Request, viewer: Member, db: Db, credential_id: Id) -> Response:
    with db.write() as connection:
        account_actions.revoke_one(connection, viewer.account.id, viewer.account, credential_id)
    return redirect(request, "/account", notice="Revoked.")


def _page(
    request: Request, viewer: SignedIn, db: Database, new_token: str = "", error: str = ""
) -> Response:
    with db.read() as connection:
        sign_ins = credentials_of(connection, viewer.account.id, "sign_in")
        tokens = credentials_of(connection, viewer.account.id, "token")
    page = AccountPage(sign_ins, tokens, absolute_url(request, "/api"), new_token, error)
    return render(request, "accounts/own.html", page, status=400 if error else 200, fleeting=True)
