"""The list of what an account watches, each with its unread stories."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, get_args

import numpy as np
from sqlalchemy import Connection, func, select, union_all

from tidings.model.paging import Page
from tidings.store.bulk import among
from tidings.store.cards import Card, load_mixed_cards
from tidings.store.search.arrays import Ints, fetch_columns, looked_up
from tidings.store.search.hits import UNDATED, Hits, find
from tidings.store.search.mirrored import STORYLINES
from tidings.store.subjects import Subject, SubjectKind
from tidings.store.tables.derived import CARD_TABLES, mentions, names
from tidings.store.triage.marks import read_stories
from tidings.store.triage.visits import Visit, arrived_after, unread_until
from tidings.store.watches import Watch, watches_of


@dataclass(frozen=True)
class Watched:
    """`card` is null for a name, and for a dossier or storyline that is gone."""

    kind: SubjectKind
    id: int
    label: str
    stories: int
    unread: int
    card: Card | None


class _Extent(NamedTuple):
    last_day: int = 0
    last_moment: float = 0  # of a name, only the day is known
    stories: int = 0


def page_of_watches(
    connection: Connection, account_id: int, visit: Visit, number: int, size: int
) -> Page[Watched]:
    """Those with unread stories first, then by their latest story."""
    watches = watches_of(connection, account_id)
    if not watches:
        return Page([], 0, number, size)
    unread = _count_unread(connection, watches, visit, read_stories(connection, account_id))
    extents = _extents(connection, unread)
    watches.sort(key=lambda each: (unread[each.subject] > 0, extents[each.subject]), reverse=True)
    shown = {each.subject: each.label for each in watches[(number - 1) * size : number * size]}
    keys = [(kind, each) for kind, each in shown if kind != "name"]
    cards = {Subject(c.kind, c.id): c for c in load_mixed_cards(connection, "members", keys)}
    items = [
        Watched(*each, label, extents[each].stories, unread[each], cards.get(each))
        for each, label in shown.items()
    ]
    return Page(items, len(watches), number, size)


def _count_unread(
    connection: Connection, watches: Sequence[Watch], visit: Visit, read: Ints
) -> dict[Subject, int]:
    every = find(connection, None, "members")
    first_began = min(watch.arrival for watch in watches)
    hits = every.where(visit.is_news(every) | arrived_after(connection, every.ids, first_began))
    until = unread_until(connection, hits, visit, read)
    counts = {}
    for kind in get_args(SubjectKind):
        if began := {each.subject: each.arrival for each in watches if each.subject.kind == kind}:
            owners, stories = _pairs(connection, hits, kind, [each.id for each in began])
            theirs = looked_up(stories, hits.ids, until)
            for subject, arrival in began.items():
                counts[subject] = int((theirs[owners == subject.id] > arrival).sum())
    return counts


def _pairs(connection: Connection, hits: Hits, kind: SubjectKind, ids: list[int]) -> list[Ints]:
    """Two columns: one of the ids, and a story of it. Among the stories are all of `hits`."""
    if kind == "name":
        days = hits.days[hits.days != UNDATED]
        named = select(*mentions.c["name_id", "story_id"])
        named = named.where(among(connection, mentions.c.name_id, ids))
        recent = named.where(mentions.c.day >= int(days.min(initial=date.max.toordinal())))
        either = union_all(recent, named.where(mentions.c.day.is_(None)))
        return fetch_columns(connection, select(either.subquery()))
    owners = hits.dossiers
    if kind == "storyline":
        owners = looked_up(owners, *STORYLINES.rows_where(connection, "storyline_id", ids))
    chosen = np.isin(owners, ids)
    return [owners[chosen], hits.ids[chosen]]


def _extents(connection: Connection, subjects: Collection[Subject]) -> dict[Subject, _Extent]:
    extents = dict.fromkeys(subjects, _Extent())

    def ids(kind: SubjectKind) -> list[int]:
        return [each.id for each in subjects if each.kind == kind]

    for kind, table in CARD_TABLES.items():
        cards = select(*table.c["id", "last_day", "last", "size"]).where(table.c.for_members)
        rows = connection.execute(cards.where(among(connection, table.c.id, ids(kind))))
        for each, day, moment, size in rows:
            extents[Subject(kind, each)] = _Extent(day or 0, moment.timestamp(), size)
    last_day = select(func.max(mentions.c.day)).where(mentions.c.name_id == names.c.id)
    named = select(names.c.id, last_day.scalar_subquery(), names.c.stories)
    for each, day, size in connection.execute(
        named.where(among(connection, names.c.id, ids("name")))
    ):
        extents[Subject("name", each)] = _Extent(day or 0, 0, size)
    return extents
