"""The team's notes on dossiers and storylines. No visitor may be shown one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Select, select

from tidings.model.errors import InputError, NotFoundError
from tidings.model.paging import Page
from tidings.store.bulk import among
from tidings.store.cards import Card
from tidings.store.subjects import (
    FORMER_IDS,
    Subject,
    SubjectKind,
    brief_cards_of,
    present_subjects,
)
from tidings.store.tables.accounts import accounts
from tidings.store.tables.desks import notes

LONGEST_NOTE = 10_000  # characters; anything longer is a briefing

_ALL = select(notes, accounts.c.name).join(accounts).order_by(notes.c.id.desc())
_MAYBE_ON = _ALL.where(notes.c.subject_id.in_(select(FORMER_IDS)))


@dataclass(frozen=True)
class Note:
    """`subject` is the id of the present dossier or storyline, unless that is `gone`."""

    id: int
    kind: SubjectKind
    subject: int
    headline: str
    gone: bool
    author: str
    author_id: int
    text: str
    created: datetime
    edited: datetime | None

    @property
    def path(self) -> str:
        return Subject(self.kind, self.subject).path


def dossiers_with_notes(connection: Connection) -> set[int]:
    """Those with a note of their own, or of something that was merged into them."""
    written = connection.execute(select(*notes.c["kind", "subject_id"]).distinct())
    present = present_subjects(connection, [Subject(*row) for row in written]).values()
    return {each.id for each in present if each.kind == "dossier"}


def notes_on(connection: Connection, subject: Subject) -> list[Note]:
    """Oldest first."""
    listed = _read(connection, _MAYBE_ON, subject=subject.id)
    return [note for note in reversed(listed) if (note.kind, note.subject) == subject]


def page_of_notes(connection: Connection, words: str, number: int, size: int) -> Page[Note]:
    """Newest first. With `words`, those that have them all in their text or headline."""
    listed = select(*notes.c["id", "text", "headline"]).order_by(notes.c.id.desc())
    sought = words.casefold().split()  # here, since SQLite folds only ASCII
    if sought:
        texts = ((n.id, f"{n.text} {n.headline}".casefold()) for n in connection.execute(listed))
        ids: Sequence[int] = [each for each, text in texts if all(w in text for w in sought)]
    else:
        ids = connection.scalars(listed.with_only_columns(notes.c.id)).all()
    shown = among(connection, notes.c.id, ids[(number - 1) * size : number * size])
    return Page(_read(connection, _ALL.where(shown)), len(ids), number, size)


def get_note(connection: Connection, note_id: int) -> Note:
    if found := _read(connection, _ALL.where(notes.c.id == note_id)):
        return found[0]
    raise NotFoundError(f"There is no note {note_id}.")


def add_note(connection: Connection, account_id: int, card: Card, text: str) -> int:
    added = notes.insert().values(
        account_id=account_id,
        kind=card.kind,
        subject_id=card.id,
        headline=card.headline,
        text=_checked(text),
        created=datetime.now(UTC),
    )
    note_id: int = connection.execute(added.returning(notes.c.id)).scalar_one()
    return note_id


def edit_note(connection: Connection, note_id: int, text: str) -> None:
    change = notes.update().where(notes.c.id == note_id)
    connection.execute(change.values(text=_checked(text), edited=datetime.now(UTC)))


def delete_note(connection: Connection, note_id: int) -> None:
    connection.execute(notes.delete().where(notes.c.id == note_id))


def _checked(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\0", "").strip()
    if not text:
        raise InputError("The note is empty.")
    if len(text) > LONGEST_NOTE:
        raise InputError(f"A note holds {LONGEST_NOTE:,} characters, and this has {len(text):,}.")
    return text


def _read(connection: Connection, query: Select[*tuple[Any, ...]], **values: object) -> list[Note]:
    rows = connection.execute(query, values).all()
    if not rows:
        return []
    present = present_subjects(connection, {Subject(row.kind, row.subject_id) for row in rows})
    cards = brief_cards_of(connection, set(present.values()))
    return [
        Note(
            row.id,
            *(subject := present[Subject(row.kind, row.subject_id)]),
            headline=cards[subject].headline if subject in cards else row.headline,
            gone=subject not in cards,
            author=row.name,
            author_id=row.account_id,
            text=row.text,
            created=row.created,
            edited=row.edited,
        )
        for row in rows
    ]
