"""The dossiers, storylines and names that accounts watch."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Select, bindparam, select

from tidings.store import counters
from tidings.store.bulk import among
from tidings.store.subjects import FORMER_IDS, Subject, present_subjects
from tidings.store.tables.desks import watches

_ALL = select(watches).order_by(watches.c.id)
_OWN = _ALL.where(watches.c.account_id == bindparam("account"))
_MAYBE_ON = _OWN.where(watches.c.subject_id.in_(select(FORMER_IDS)))


@dataclass(frozen=True)
class Watch:
    """Stories with an arrival number above `arrival` came after the watch began."""

    id: int
    account_id: int
    subject: Subject  # the present one
    label: str
    arrival: int
    created: datetime


def watches_of(connection: Connection, account_id: int | None) -> list[Watch]:
    """Oldest first; None is every account. Of two watches that a merge made one, the older."""
    distinct: dict[tuple[int, Subject], Watch] = {}
    for watch in _read(connection, _ALL if account_id is None else _OWN, account=account_id):
        distinct.setdefault((watch.account_id, watch.subject), watch)
    return list(distinct.values())


def find_watch(connection: Connection, account_id: int, subject: Subject) -> Watch | None:
    return next(iter(_on(connection, account_id, subject)), None)


def add_watch(connection: Connection, account_id: int, subject: Subject, label: str) -> None:
    if find_watch(connection, account_id, subject) is None:
        connection.execute(
            watches.insert().values(
                account_id=account_id,
                kind=subject.kind,
                subject_id=subject.id,
                label=label,
                arrival=counters.current(connection, "arrival"),
                created=datetime.now(UTC),
            )
        )


def remove_watch(connection: Connection, account_id: int, subject: Subject) -> None:
    present = present_subjects(connection, [subject])[subject]
    ids = [watch.id for watch in _on(connection, account_id, present)]
    connection.execute(watches.delete().where(among(connection, watches.c.id, ids)))


def _on(connection: Connection, account_id: int, subject: Subject) -> list[Watch]:
    found = _read(connection, _MAYBE_ON, account=account_id, subject=subject.id)
    return [watch for watch in found if watch.subject == subject]


def _read(connection: Connection, query: Select[*tuple[Any, ...]], **values: object) -> list[Watch]:
    rows = connection.execute(query, values).all()
    present = present_subjects(connection, [Subject(kind, each) for _, _, kind, each, *_ in rows])
    return [
        Watch(watch_id, owner, present[Subject(kind, each)], label, arrival, created)
        for watch_id, owner, kind, each, label, arrival, created in rows
    ]
