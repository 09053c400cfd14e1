"""The team's notes."""

from dataclasses import dataclass

from fastapi import APIRouter

from tidings.model.paging import Page
from tidings.store import notes
from tidings.store.notes import Note
from tidings.store.subjects import Subject
from tidings.store.tables.base import Group
from tidings.web.access import Analyst, Db, Member
from tidings.web.addresses import FormId, Id, PageNumber
from tidings.web.following import find_group
from tidings.web.pages.triage.notes import require_author
from tidings.web.parameters import PageSize

router = APIRouter(prefix="/api", tags=["Notes"])


@dataclass(frozen=True)
class NewNote:
    kind: Group
    subject: FormId
    text: str


@dataclass(frozen=True)
class NewText:
    text: str


@router.get("/notes")
def list_notes(
    _viewer: Member, db: Db, words: str = "", page: PageNumber = 1, size: PageSize = 30
) -> Page[Note]:
    """Newest first, including those whose dossier or storyline is gone."""
    with db.read() as connection:
        return notes.page_of_notes(connection, words, page, size)


@router.post("/notes", status_code=201)
def add_note(viewer: Analyst, db: Db, note: NewNote) -> Note:
    """Everyone who is signed in can read it."""
    with db.write() as connection:
        card = find_group(connection, Subject(note.kind, note.subject))
        note_id = notes.add_note(connection, viewer.account.id, card, note.text)
        return notes.get_note(connection, note_id)


@router.put("/notes/{note_id}")
def edit_note(viewer: Analyst, db: Db, note_id: Id, note: NewText) -> Note:
    """Only its author may."""
    with db.write() as connection:
        require_author(connection, viewer, note_id)
        notes.edit_note(connection, note_id, note.text)
        return notes.get_note(connection, note_id)


@router.delete("/notes/{note_id}", status_code=204)
def delete_note(viewer: Analyst, db: Db, note_id: Id) -> None:
    """Its author or an admin may."""
    with db.write() as connection:
        require_author(connection, viewer, note_id, or_admin=True)
        notes.delete_note(connection, note_id)
