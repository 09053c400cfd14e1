"""Making the first admin, with the link that the server printed."""

import hmac
from dataclasses import dataclass

from fastapi import APIRouter, HTTPException, Request, Response

from tidings.model.errors import InputError
from tidings.store.accounts import add_account, has_admin
from tidings.store.action_log import log_action
from tidings.store.credentials import new_secret
from tidings.web.access import Anyone, Db
from tidings.web.pages.accounts.forms import Field, new_password_hash, signed_in
from tidings.web.rendering import render

router = APIRouter()
_TEMPLATE = "accounts/setup.html"


@dataclass
class SetupPage:
    token: str
    name: str = ""
    error: str = ""


@router.get("/setup")
def setup_page(request: Request, _: Anyone, db: Db, token: str = "") -> Response:
    with db.read() as connection:
        _check_link(request, token, has_admin(connection))
    return render(request, _TEMPLATE, SetupPage(token))


@router.post("/setup")
def set_up(
    request: Request,
    _: Anyone,
    db: Db,
    token: Field = "",
    name: Field = "",
    password: Field = "",
    again: Field = "",
) -> Response:
    with db.read() as connection:
        _check_link(request, token, has_admin(connection))
    try:
        password_hash = new_password_hash(password, again)
        with db.write() as connection:
            _check_link(request, token, has_admin(connection))  # two may race for it
            account = add_account(connection, name, "admin", password_hash)
            log_action(connection, account.id, "Set up Tidings")
    except InputError as error:
        return render(request, _TEMPLATE, SetupPage(token, name, str(error)), status=400)
    request.app.state.setup_secret = new_secret()
    return signed_in(request, db, account, "/admin/welcome")


def _check_link(request: Request, token: str, is_set_up: bool) -> None:
    if is_set_up:
        raise HTTPException(403, "Tidings has an admin already, so this link is spent. Sign in.")
    if not hmac.compare_digest(token.encode(), request.app.state.setup_secret.encode()):
        raise HTTPException(403, "Use the link that the server printed when it last started.")
