"""Signing in and out."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from tidings.store.accounts import has_admin
from tidings.store.credentials import revoke
from tidings.store.sign_in import ThrottledError, authenticate
from tidings.web.access import Anyone, Db, Member
from tidings.web.addresses import local_path
from tidings.web.cookies import write_cookie
from tidings.web.pages.accounts.forms import Field, client_network, signed_in
from tidings.web.rendering import redirect, render

router = APIRouter()
_TEMPLATE = "accounts/sign_in.html"


@dataclass
class SignInPage:
    next: str
    name: str = ""
    error: str = ""
    needs_setup: bool = False


@router.get("/sign-in")
def sign_in_page(request: Request, viewer: Anyone, db: Db, next: str = "/") -> Response:
    if viewer.account:
        return redirect(request, local_path(next))
    with db.read() as connection:
        page = SignInPage(local_path(next), needs_setup=not has_admin(connection))
    return render(request, _TEMPLATE, page)


@router.post("/sign-in")
def sign_in(
    request: Request, _: Anyone, db: Db, name: Field = "", password: Field = "", next: Field = "/"
) -> Response:
    try:
        account = authenticate(db, name, password, client_network(request))
    except ThrottledError as error:
        response = render(request, _TEMPLATE, SignInPage(next, name, str(error)), status=429)
        response.headers["Retry-After"] = str(error.seconds)
        return response
    if account is None:
        page = SignInPage(next, name, "The name or the password is wrong.")
        return render(request, _TEMPLATE, page, status=400)
    return signed_in(request, db, account, local_path(next))


@router.post("/sign-out")
def sign_out(request: Request, viewer: Member, db: Db) -> Response:
    with db.write() as connection:
        revoke(connection, viewer.account.id, viewer.credential.id)
    response = redirect(request, "/sign-in", notice="You are signed out.")
    write_cookie(request, response, "secret", "")
    return response
