"""The dossiers, storylines and names that accounts watch."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, select

from tidings.query.tree import Filter, Node, Within
from tidings.store import counters
from tidings.store.bulk import among
from tidings.store.subjects import Subject, present_subjects
from tidings.store.tables.desks import watches


@dataclass(frozen=True)
class Watch:
    """Stories with an arrival number above `arrival` came after the watch began."""

    id: int
    account_id: int
    subject: Subject  # the present one
    label: str
    arrival: int
    created: datetime

    @property
    def query(self) -> Node:
        if self.subject.kind == "name":
            return Filter("name", self.label, whole=True)
        return Within(self.subject.kind, self.subject.id)


def watches_of(connection: Connection, account_id: int | None) -> list[Watch]:
    """Oldest first; None is every account. Of two watches that a merge made one, the older."""
    distinct: dict[tuple[int, Subject], Watch] = {}
    for watch in _read(connection, account_id):
        distinct.setdefault((watch.account_id, watch.subject), watch)
    return list(distinct.values())


def find_watch(connection: Connection, account_id: int, subject: Subject) -> Watch | None:
    return next((w for w in _read(connection, account_id) if w.subject == subject), None)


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
    ids = [watch.id for watch in _read(connection, account_id) if watch.subject == present]
    connection.execute(watches.delete().where(among(connection, watches.c.id, ids)))


def _read(connection: Connection, account_id: int | None) -> list[Watch]:
    wanted = select(watches).order_by(watches.c.id)
    if account_id is not None:
        wanted = wanted.where(watches.c.account_id == account_id)
    rows = connection.execute(wanted).all()
    written = [Subject(row.kind, row.subject_id) for row in rows]
    present = present_subjects(connection, written) if rows else {}
    return [
        Watch(row.id, row.account_id, present[subject], row.label, row.arrival, row.created)
        for row, subject in zip(rows, written, strict=True)
    ]
