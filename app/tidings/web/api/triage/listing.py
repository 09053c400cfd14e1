"""Triage, watches and mutes, each of the account that asks."""

from dataclasses import dataclass
from datetime import date, datetime

from fastapi import APIRouter

from tidings.model.paging import Page
from tidings.query.parser import parse
from tidings.store.subjects import Subject, SubjectKind
from tidings.store.triage.listing import FreshList
from tidings.store.triage.watched import Watched, page_of_watches
from tidings.web.access import Db, Member
from tidings.web.addresses import FormId, PageNumber
from tidings.web.following import (
    Action,
    Following,
    Standing,
    act,
    find_subject,
    follow,
    visit_of,
)
from tidings.web.parameters import PageSize, Q
from tidings.web.triaging import After, Cursor, Since, SubjectId, mark_all_read, triage_of

router = APIRouter(prefix="/api", tags=["Triage"])


@dataclass(frozen=True)
class WhatIsNew:
    """`history` counts stories that arrived since, but were published before `first_day`."""

    last_visit: datetime | None
    first_day: date | None
    since: int
    through: int
    history: int
    dossiers: FreshList


@dataclass(frozen=True)
class Listed:
    """The stories that `GET /api/triage` gave for the same values."""

    q: str = ""
    since: Cursor | None = None
    through: Cursor | None = None


@dataclass(frozen=True)
class MarkedAsRead:
    stories: int


@dataclass(frozen=True)
class Wish:
    """`through` spares stories that came later. "unread" undoes the `marking` that "read" gave."""

    action: Action
    through: Cursor | None = None
    marking: FormId | None = None


@router.get("/triage")
def triage(
    viewer: Member, db: Db, q: Q = "", since: Since = None, after: After = None, size: PageSize = 25
) -> WhatIsNew:
    """New and grown dossiers: the watched first, then by new reports. This is not a visit."""
    with db.read() as connection:
        found = triage_of(connection, viewer, parse(q), since)
        visit, history, listed = found.visit, found.count_history(), found.listing(after, size)
    return WhatIsNew(visit.since_at, visit.first_day, found.since, visit.arrival, history, listed)


@router.post("/triage/read")
def read_all(viewer: Member, db: Db, listed: Listed) -> MarkedAsRead:
    """Mark a whole list as read."""
    with db.write() as connection:
        found = triage_of(connection, viewer, parse(listed.q), listed.since)
        return MarkedAsRead(mark_all_read(found, listed.through)[1])


@router.get("/triage/{kind}/{subject_id}")
def following(viewer: Member, db: Db, kind: SubjectKind, subject_id: SubjectId) -> Following:
    """The unread stories of a dossier, storyline or watched name, what they add, and the notes."""
    with db.read() as connection:
        subject, _ = find_subject(connection, Subject(kind, subject_id))
        return follow(connection, viewer, subject)


@router.post("/triage/{kind}/{subject_id}")
def act_on_one(
    viewer: Member, db: Db, kind: SubjectKind, subject_id: SubjectId, wish: Wish
) -> Standing:
    """Watch, mute or mark as read, or take that back."""
    with db.write() as connection:
        subject = Subject(kind, subject_id)
        return act(connection, viewer, subject, wish.action, wish.through, wish.marking)


@router.get("/watches")
def watches(viewer: Member, db: Db, page: PageNumber = 1, size: PageSize = 25) -> Page[Watched]:
    """Those with unread stories first."""
    with db.read() as connection:
        visit = visit_of(connection, viewer)
        return page_of_watches(connection, viewer.account.id, visit, page, size)
