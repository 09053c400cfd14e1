"""The dossiers, storylines, sources and topics that an account keeps out of its triage."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import Connection, select

from tidings.model.errors import InputError
from tidings.query.tree import Filter, Not, Query, any_of
from tidings.store.bulk import among, upsert
from tidings.store.search.hits import find
from tidings.store.subjects import Subject, present_subjects
from tidings.store.tables.desks import mutes

MutedField = Literal["source", "topic"]
MuteKind = Literal["dossier", "storyline", "source", "topic"]


@dataclass(frozen=True)
class Mute:
    """`value` is a source's name, a topic's path, or the id that a dossier or storyline had."""

    kind: MuteKind
    value: str
    label: str
    created: datetime


def mutes_of(connection: Connection, account_id: int) -> list[Mute]:
    """Sources and topics before dossiers, and the newest first."""
    own = select(*mutes.c["kind", "value", "label", "created"])
    order = mutes.c.kind.in_(("dossier", "storyline")), mutes.c.created.desc()
    rows = connection.execute(own.where(mutes.c.account_id == account_id).order_by(*order))
    return [Mute(*row) for row in rows]


def muted_subjects(connection: Connection, account_id: int) -> dict[Subject, Subject]:
    """From each as it was muted to what it is now."""
    own = select(*mutes.c["kind", "value"]).where(
        mutes.c.account_id == account_id, mutes.c.kind.in_(("dossier", "storyline"))
    )
    written = [Subject(kind, int(value)) for kind, value in connection.execute(own)]
    return present_subjects(connection, written) if written else {}


def unmuted(connection: Connection, account_id: int) -> Query:
    """The stories of no muted source or topic."""
    own = select(*mutes.c["kind", "value"]).where(
        mutes.c.account_id == account_id, mutes.c.kind.in_(("source", "topic"))
    )
    muted = any_of(*(Filter(kind, value, whole=True) for kind, value in connection.execute(own)))
    return muted and Not(muted)


def require_stories(connection: Connection, field: MutedField, value: str) -> None:
    """A misspelled mute would silently do nothing."""
    if not len(find(connection, Filter(field, value, whole=True), "members")):
        raise InputError(f"No story has the {field} “{value}”.")


def add_mute(
    connection: Connection, account_id: int, kind: MuteKind, value: str, label: str
) -> None:
    if kind == "source" or kind == "topic":
        require_stories(connection, kind, value)
    added = upsert(connection, mutes).values(
        account_id=account_id, kind=kind, value=value, label=label, created=datetime.now(UTC)
    )
    connection.execute(added.on_conflict_do_nothing())


def remove_mute(connection: Connection, account_id: int, kind: str, values: list[str]) -> None:
    own = (mutes.c.account_id == account_id) & (mutes.c.kind == kind)
    connection.execute(mutes.delete().where(own, among(connection, mutes.c.value, values)))


def unmute_subject(connection: Connection, account_id: int, subject: Subject) -> None:
    """With all that was muted and then merged into it."""
    muted = muted_subjects(connection, account_id)
    for kind in ("dossier", "storyline"):
        ids = [str(old.id) for old, now in muted.items() if now == subject and old.kind == kind]
        remove_mute(connection, account_id, kind, ids)
