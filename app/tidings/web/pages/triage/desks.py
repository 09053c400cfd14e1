"""An account's desks, and what it has muted."""

from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from tidings.model.errors import InputError
from tidings.store import desks
from tidings.store.desks import Desk, HomePage
from tidings.store.triage.mutes import (
    Mute,
    MutedField,
    MuteKind,
    add_mute,
    mutes_of,
    remove_mute,
    require_stories,
)
from tidings.web.access import Db, Member, SignedIn
from tidings.web.addresses import Id, local_path
from tidings.web.desk_bar import SCOPED_PAGES
from tidings.web.parameters import FormText, Q
from tidings.web.rendering import redirect, render

router = APIRouter()

Home = Annotated[HomePage | None, Form()]
Value = Annotated[str, Form(min_length=1, max_length=500)]


@dataclass(frozen=True)
class Typed:
    """A desk as it was typed, to show again if it is refused."""

    id: int | None
    name: str
    query: str
    home: HomePage | None
    problem: str = ""


@dataclass(frozen=True)
class DesksPage:
    desks: list[Desk]
    tags: list[str]
    mutes: list[Mute]
    refused: Typed | None


@router.get("/desks")
def desks_page(request: Request, viewer: Member, db: Db) -> Response:
    return _page(request, viewer, db)


@router.post("/desks")
def add_desk(
    request: Request,
    viewer: Member,
    db: Db,
    name: FormText = "",
    q: FormText = "",
    home: Home = None,
    at: FormText = "/desks",
) -> Response:
    return _save(request, viewer, db, Typed(None, name, q, home), at)


@router.post("/desks/{desk_id}")
def change_desk(
    request: Request,
    viewer: Member,
    db: Db,
    desk_id: Id,
    name: FormText = "",
    q: FormText = "",
    home: Home = None,
) -> Response:
    return _save(request, viewer, db, Typed(desk_id, name, q, home), "/desks")


@router.post("/desks/{desk_id}/delete")
def delete_desk(request: Request, viewer: Member, db: Db, desk_id: Id) -> Response:
    with db.write() as connection:
        desk = desks.delete_desk(connection, viewer.account.id, desk_id)
    return redirect(request, "/desks", notice=f"Deleted “{desk.name}”, which was: {desk.query}")


@router.get("/desks/{desk_id}/search")
def search_desk(request: Request, viewer: Member, db: Db, desk_id: Id, q: Q = "") -> Response:
    with db.read() as connection:
        desk = desks.get_desk(connection, viewer.account.id, desk_id)
    return redirect(request, "/search", q=desk.searching(q))


@router.post("/desks/{desk_id}/mutes")
def mute_at_desk(
    request: Request,
    viewer: Member,
    db: Db,
    desk_id: Id,
    kind: Annotated[MutedField, Form()],
    value: Value,
    muted: Annotated[bool, Form()] = True,
    at: FormText = "/desks",
) -> Response:
    with db.write() as connection:
        old = desks.get_desk(connection, viewer.account.id, desk_id)
        if muted:
            require_stories(connection, kind, value)
        query = old.muting(kind, value, muted=muted)
        desk = desks.save_desk(connection, viewer.account.id, old.name, query, old.home, desk_id)
    notice = f"{value} is {'' if muted else 'no longer '}muted at “{desk.name}”."
    return _to_desk(request, desk, at, notice)


@router.post("/mutes")
def mute(
    request: Request,
    viewer: Member,
    db: Db,
    kind: Annotated[MutedField, Form()],
    value: Value,
    back: FormText = "/desks",
) -> Response:
    with db.write() as connection:
        add_mute(connection, viewer.account.id, kind, value, value)
    notice = f"{value} is muted in triage. You can take that back under Desks."
    return redirect(request, local_path(back), notice=notice)


@router.post("/mutes/delete")
def unmute(
    request: Request, viewer: Member, db: Db, kind: Annotated[MuteKind, Form()], value: Value
) -> Response:
    with db.write() as connection:
        remove_mute(connection, viewer.account.id, kind, value)
    return redirect(request, "/desks", notice="No longer muted.")


def _page(request: Request, viewer: SignedIn, db: Db, refused: Typed | None = None) -> Response:
    with db.read() as connection:
        context = DesksPage(
            desks.desks_of(connection, viewer.account.id),
            desks.tags_of_inputs(connection),
            mutes_of(connection, viewer.account.id),
            refused,
        )
    return render(request, "triage/desks.html", context, status=400 if refused else 200)


def _save(request: Request, viewer: SignedIn, db: Db, typed: Typed, at: str) -> Response:
    try:
        with db.write() as connection:
            account_id = viewer.account.id
            desk = desks.save_desk(
                connection, account_id, typed.name, typed.query, typed.home, typed.id
            )
    except InputError as error:
        return _page(request, viewer, db, replace(typed, problem=str(error)))
    return _to_desk(request, desk, at, f"Saved the desk “{desk.name}”.")


def _to_desk(request: Request, desk: Desk, at: str, notice: str) -> Response:
    if at in SCOPED_PAGES:
        return redirect(request, at, notice=notice, q=desk.query)
    return redirect(request, "/desks", notice=notice)
