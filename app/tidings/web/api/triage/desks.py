"""The desks and mutes of the account that asks."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import Field

from tidings.model.paging import Page
from tidings.store import desks
from tidings.store.desks import Desk, HomePage
from tidings.store.triage.mutes import Mute, MutedField, MuteKind, add_mute, mutes_of, remove_mute
from tidings.web.access import Db, Member
from tidings.web.addresses import Id, PageNumber
from tidings.web.parameters import PageSize

router = APIRouter(prefix="/api", tags=["Desks"])

Value = Annotated[str, Field(min_length=1, max_length=500)]


@dataclass(frozen=True)
class NewDesk:
    name: str
    query: str
    home: HomePage | None = None


@dataclass(frozen=True)
class NewMute:
    """A source's name, or a topic's path with " > " between its labels."""

    kind: MutedField
    value: Value


@router.get("/desks")
def list_desks(viewer: Member, db: Db) -> list[Desk]:
    """Pass a desk's `query` as `q` to work at it."""
    with db.read() as connection:
        return desks.desks_of(connection, viewer.account.id)


@router.post("/desks", status_code=201)
def add_desk(viewer: Member, db: Db, desk: NewDesk) -> Desk:
    """Save a filter under a name."""
    with db.write() as connection:
        return desks.save_desk(connection, viewer.account.id, desk.name, desk.query, desk.home)


@router.put("/desks/{desk_id}")
def change_desk(viewer: Member, db: Db, desk_id: Id, desk: NewDesk) -> Desk:
    """With `home`, it takes that over from any other desk."""
    with db.write() as connection:
        account_id = viewer.account.id
        return desks.save_desk(connection, account_id, desk.name, desk.query, desk.home, desk_id)


@router.delete("/desks/{desk_id}")
def delete_desk(viewer: Member, db: Db, desk_id: Id) -> Desk:
    """Answers with what was deleted."""
    with db.write() as connection:
        return desks.delete_desk(connection, viewer.account.id, desk_id)


@router.get("/mutes")
def list_mutes(viewer: Member, db: Db, page: PageNumber = 1, size: PageSize = 50) -> Page[Mute]:
    """What triage leaves out at every desk."""
    with db.read() as connection:
        mutes = mutes_of(connection, viewer.account.id)
    return Page(mutes[(page - 1) * size : page * size], len(mutes), page, size)


@router.post("/mutes", status_code=204)
def mute(viewer: Member, db: Db, new: NewMute) -> None:
    """Keep a source or topic out of triage."""
    with db.write() as connection:
        add_mute(connection, viewer.account.id, new.kind, new.value, new.value)


@router.delete("/mutes", status_code=204)
def unmute(viewer: Member, db: Db, kind: MuteKind, value: Annotated[Value, Query()]) -> None:
    """Take a mute back."""
    with db.write() as connection:
        remove_mute(connection, viewer.account.id, kind, value)
