"""Watching, muting and marking one dossier, storyline or name, and the list of what is watched."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Request, Response

from tidings.model.paging import Page
from tidings.store.subjects import Subject, SubjectKind
from tidings.store.triage.watched import Watched, page_of_watches
from tidings.web.access import Db, Member
from tidings.web.addresses import FormId, PageNumber, local_path
from tidings.web.following import Action, Standing, act, visit_of
from tidings.web.parameters import FormText
from tidings.web.rendering import redirect, render, wants_fragment
from tidings.web.triaging import Cursor, SubjectId

router = APIRouter()

Place = Literal["list", "tools", "divider"]  # each has its own buttons

_PER_PAGE = 25
_DONE: dict[Action, str] = {
    "watch": "You are watching it.",
    "unwatch": "You no longer watch it.",
    "mute": "Muted. You can take that back under Desks.",
    "unmute": "No longer muted.",
    "read": "Marked as read.",
    "opened": "Marked as read.",
    "unread": "Marked as unread.",
}


@dataclass(frozen=True)
class WatchesPage:
    watched: Page[Watched]
    through: int


@dataclass(frozen=True)
class Acted:
    standing: Standing
    place: Place
    back: str
    action: Action


@router.get("/watches")
def watches_page(request: Request, viewer: Member, db: Db, page: PageNumber = 1) -> Response:
    with db.read() as connection:
        visit = visit_of(connection, viewer)
        watched = page_of_watches(connection, viewer.account.id, visit, page, _PER_PAGE)
        context = WatchesPage(watched, visit.arrival)
    return render(request, "triage/watches.html", context)


@router.post("/triage/{kind}/{subject_id}")
def act_on_one(
    request: Request,
    viewer: Member,
    db: Db,
    kind: SubjectKind,
    subject_id: SubjectId,
    action: Annotated[Action, Form(alias="do")],
    through: Annotated[Cursor | None, Form()] = None,
    marking: Annotated[FormId | None, Form()] = None,
    place: Annotated[Place, Form()] = "list",
    back: FormText = "/triage",
) -> Response:
    with db.write() as connection:
        standing = act(connection, viewer, Subject(kind, subject_id), action, through, marking)
    if wants_fragment(request):
        return render(request, "triage/acted.html", Acted(standing, place, back, action))
    return redirect(request, local_path(back), notice=_DONE[action])
