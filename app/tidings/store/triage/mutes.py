"""The dossiers, storylines, sources and topics that an account keeps out of its triage."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import Connection, Text, bindparam, cast, select

from tidings.model.errors import InputError
from tidings.query.tree import Filter, Not, Query, any_of
from tidings.store.bulk import upsert
from tidings.store.search.hits import find
from tidings.store.subjects import FORMER_IDS, Subject, present_subjects
from tidings.store.tables.desks import mutes

MutedField = Literal["source", "topic"]
MuteKind = Literal["dossier", "storyline", "source", "topic"]

_OWN = select(*mutes.c["kind", "value"]).where(mutes.c.account_id == bindparam("account"))
_OF_SUBJECTS = _OWN.where(mutes.c.kind.in_(("dossier", "storyline")))
_OF_FIELDS = _OWN.where(mutes.c.kind.in_(("source", "topic")))
_MAYBE_OF = _OF_SUBJECTS.where(mutes.c.value.in_(select(cast(FORMER_IDS.c.id, Text))))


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


def muted_subjects(connection: Connection, account_id: int) -> set[Subject]:
    """What they are now."""
    rows = connection.execute(_OF_SUBJECTS, {"account": account_id})
    return set(present_subjects(connection, [Subject(k, int(each)) for k, each in rows]).values())


def muted_as(connection: Connection, account_id: int, subject: Subject) -> list[Subject]:
    """Itself if it was muted, and all that was muted and then merged into it."""
    rows = connection.execute(_MAYBE_OF, {"account": account_id, "subject": subject.id})
    present = present_subjects(connection, [Subject(kind, int(each)) for kind, each in rows])
    return [old for old, now in present.items() if now == subject]


def unmuted(connection: Connection, account_id: int) -> Query:
    """The stories of no muted source or topic."""
    rows = connection.execute(_OF_FIELDS, {"account": account_id})
    muted = any_of(*(Filter(kind, value, whole=True) for kind, value in rows))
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


def remove_mute(connection: Connection, account_id: int, kind: str, value: str) -> None:
    connection.execute(mutes.delete().filter_by(account_id=account_id, kind=kind, value=value))


def unmute_subject(connection: Connection, account_id: int, subject: Subject) -> None:
    for old in muted_as(connection, account_id, subject):
        remove_mute(connection, account_id, old.kind, str(old.id))
