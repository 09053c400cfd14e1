"""Choosing a password with a one-time link, as an invitation or a reset."""

from dataclasses import dataclass

from fastapi import APIRouter, HTTPException, Request, Response

from tidings.model.accounts import Account
from tidings.model.errors import InputError
from tidings.store.account_actions import change_password
from tidings.store.accounts import account_with
from tidings.web.access import Anyone, Db
from tidings.web.pages.accounts.forms import Field, new_password_hash, signed_in
from tidings.web.rendering import render

router = APIRouter()
_TEMPLATE = "accounts/password.html"


@dataclass
class PasswordPage:
    token: str
    account: Account
    error: str = ""


@router.get("/password")
def password_page(request: Request, _: Anyone, db: Db, token: str = "") -> Response:
    with db.read() as connection:
        account = _or_refuse(account_with(connection, "reset", token))
    return render(request, _TEMPLATE, PasswordPage(token, account))


@router.post("/password")
def choose_password(
    request: Request, _: Anyone, db: Db, token: Field = "", password: Field = "", again: Field = ""
) -> Response:
    with db.read() as connection:
        account = _or_refuse(account_with(connection, "reset", token))
    try:
        password_hash = new_password_hash(password, again)
    except InputError as error:
        return render(request, _TEMPLATE, PasswordPage(token, account, str(error)), status=400)
    with db.write() as connection:
        _or_refuse(account_with(connection, "reset", token))  # two may race for it
        change_password(connection, account.id, account, password_hash)
    return signed_in(request, db, account, "/", "Your password is set.")


def _or_refuse(account: Account | None) -> Account:
    if account is None:
        raise HTTPException(403, "This link was used or has expired. Ask an admin for a new one.")
    return account
