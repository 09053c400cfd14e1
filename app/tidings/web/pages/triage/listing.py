"""Triage: the dossiers that are new or have grown since the last visit."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Form, Query, Request, Response

from tidings.model.errors import StoreError
from tidings.model.period import Period
from tidings.query.parser import parse
from tidings.store.database import Database
from tidings.store.search.facets import FacetValue, count_facets
from tidings.store.triage.listing import FreshList
from tidings.store.triage.marks import undo_marking
from tidings.store.triage.visits import Visit, note_visit
from tidings.web.access import Db, Member
from tidings.web.addresses import FormId, local_path
from tidings.web.formatting import counted
from tidings.web.pages.reading.overview import next_topics
from tidings.web.parameters import FormText, Q
from tidings.web.rendering import redirect, render
from tidings.web.triaging import After, Cursor, Since, mark_all_read, triage_of

router = APIRouter()

_PER_PAGE = 25
_SPARKLINE_DAYS = 14


@dataclass(frozen=True)
class TriagePage:
    q: str
    visit: Visit
    since: int
    fresh: FreshList
    since_visit: int  # dossiers
    unread: int
    history: int  # stories
    topics: list[FacetValue]
    sources: list[FacetValue]
    period: Period | None
    marking: int | None


@dataclass(frozen=True)
class Arrived:
    stories: int
    address: str


@router.get("/triage")
def triage_page(
    request: Request,
    viewer: Member,
    db: Db,
    afterwards: BackgroundTasks,
    q: Q = "",
    since: Since = None,
    after: After = None,
    marked: FormId | None = None,
) -> Response:
    with db.read() as connection:
        triage = triage_of(connection, viewer, parse(q), since)
        visit, days = triage.visit, triage.fresh.per_day()
        facets = count_facets(connection, triage.fresh, "members", with_names=False)
        context = TriagePage(
            q.strip(),
            visit,
            triage.since,
            triage.listing(after, _PER_PAGE),
            since_visit=len(triage.unread_since(visit.since).per_dossier[0]),
            unread=len(triage.unread.per_dossier[0]),
            history=triage.count_history(),
            topics=next_topics(facets["topic"], len(triage.fresh)),
            sources=facets["source"],
            period=Period.ending(max(days), _SPARKLINE_DAYS) if days else None,
            marking=marked,
        )
    # Looking is what makes a visit, and it must count without JavaScript too.
    if not visit.is_noted:
        afterwards.add_task(_note, db, viewer.account.id, visit)
    return render(request, "triage/triage.html", context, fleeting=True)


@router.get("/triage/arrived")
def arrived(
    request: Request,
    viewer: Member,
    db: Db,
    through: Annotated[Cursor, Query()] = 0,
    q: Q = "",
    back: str = "/triage",
) -> Response:
    """What an open page asks now and then. No content leaves it as it is."""
    with db.read() as connection:
        triage = triage_of(connection, viewer, parse(q), through)
        stories = len(triage.fresh) if triage.visit.arrival > through else 0
    if not stories:
        return Response(status_code=204)
    return render(request, "triage/arrived.html", Arrived(stories, local_path(back)))


@router.post("/triage/read")
def read_all(
    request: Request,
    viewer: Member,
    db: Db,
    since: Annotated[Cursor, Form()],
    through: Annotated[Cursor, Form()],
    q: FormText = "",
) -> Response:
    with db.write() as connection:
        triage = triage_of(connection, viewer, parse(q), since)
        marking, _ = mark_all_read(triage, through)
    kept = None if since == triage.visit.since else since
    return redirect(request, "/triage", q=q, since=kept, marked=marking)


@router.post("/triage/unread")
def unread_all(
    request: Request,
    viewer: Member,
    db: Db,
    marking: Annotated[FormId, Form()],
    back: FormText = "/triage",
) -> Response:
    with db.write() as connection:
        count = undo_marking(connection, viewer.account.id, marking)
    return redirect(request, local_path(back), notice=f"Unread again: {counted(count, 'story')}.")


def _note(db: Database, account_id: int, visit: Visit) -> None:
    with suppress(StoreError), db.write() as connection:  # a full disk must not stop readers
        note_visit(connection, account_id, visit)
