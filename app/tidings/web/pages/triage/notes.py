"""The team's notes: writing them, and the list of all."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response

from tidings.model.paging import Page
from tidings.store import notes
from tidings.store.database import Connection
from tidings.store.notes import Note
from tidings.store.subjects import Subject
from tidings.store.tables.base import Group
from tidings.web.access import Analyst, Db, Member, SignedIn
from tidings.web.addresses import FormId, Id, PageNumber, local_path
from tidings.web.following import find_group
from tidings.web.parameters import FormText
from tidings.web.rendering import redirect, render

router = APIRouter()


_PER_PAGE = 30


@dataclass(frozen=True)
class NotesPage:
    notes: Page[Note]
    words: str


@router.get("/notes")
def notes_page(
    request: Request, _viewer: Member, db: Db, words: str = "", page: PageNumber = 1
) -> Response:
    with db.read() as connection:
        context = NotesPage(notes.page_of_notes(connection, words, page, _PER_PAGE), words)
    return render(request, "triage/notes.html", context)


@router.post("/notes")
def add_note(
    request: Request,
    viewer: Analyst,
    db: Db,
    kind: Annotated[Group, Form()],
    subject: Annotated[FormId, Form()],
    text: FormText = "",
) -> Response:
    with db.write() as connection:
        card = find_group(connection, Subject(kind, subject))
        note_id = notes.add_note(connection, viewer.account.id, card, text)
    return redirect(request, f"{card.path}#note-{note_id}")


@router.post("/notes/{note_id}")
def edit_note(
    request: Request,
    viewer: Analyst,
    db: Db,
    note_id: Id,
    text: FormText = "",
    back: FormText = "/notes",
) -> Response:
    with db.write() as connection:
        require_author(connection, viewer, note_id)
        notes.edit_note(connection, note_id, text)
    return redirect(request, f"{local_path(back)}#note-{note_id}")


@router.post("/notes/{note_id}/delete")
def delete_note(
    request: Request, viewer: Analyst, db: Db, note_id: Id, back: FormText = "/notes"
) -> Response:
    with db.write() as connection:
        require_author(connection, viewer, note_id, or_admin=True)
        notes.delete_note(connection, note_id)
    return redirect(request, local_path(back), notice="The note is deleted.")


def require_author(
    connection: Connection, viewer: SignedIn, note_id: int, *, or_admin: bool = False
) -> None:
    note = notes.get_note(connection, note_id)
    if note.author_id != viewer.account.id and not (or_admin and viewer.is_admin):
        raise HTTPException(403, f"This note is {note.author}'s.")
