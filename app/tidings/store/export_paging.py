"""Whole exports, read a page at a time so that no transaction stays open while they are sent."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeVar

from sqlalchemy import Column, Connection, select

from tidings.model.errors import NotFoundError
from tidings.query.tree import Query, Within, all_of
from tidings.store.audience import Audience, visible
from tidings.store.bulk import prefer_indexes
from tidings.store.bursts import all_bursts
from tidings.store.database import Database
from tidings.store.export import BurstRow, DossierRow, StoryRow, dossier_rows, story_rows
from tidings.store.export_formats import ExportFormat, encode
from tidings.store.search.arrays import fetch_ids
from tidings.store.search.conditions import matching
from tidings.store.tables.bursts import burst_stories
from tidings.store.tables.derived import placements

Exported = Literal["stories", "dossiers", "bursts"]
R = TypeVar("R")
_PAGE = 500
_LARGEST_ID = 2**31 - 1


def export_rows(
    db: Database, rows: Exported, query: Query, audience: Audience, form: ExportFormat
) -> Iterator[bytes]:
    """The matching stories, or the dossiers or bursts that have one."""
    if rows == "stories":
        stories = _pages(db, query, audience, placements.c.story_id, story_rows)
        return encode(stories, StoryRow, form)
    if rows == "bursts":
        return encode([_bursts(db, query, audience)], BurstRow, form)
    dossiers = _pages(db, query, audience, placements.c.dossier_id, dossier_rows)
    return encode(dossiers, DossierRow, form)


def within_dossier(db: Database, query: Query, dossier_id: int | None, audience: Audience) -> Query:
    if dossier_id is None:
        return query
    within = Within("dossier", min(dossier_id, _LARGEST_ID))
    with db.read() as connection:
        members = select(placements.c.story_id).where(matching(connection, within, audience))
        if connection.scalar(members.limit(1)) is None:
            raise NotFoundError("There is no such dossier.")
    return all_of(query, within)


def _bursts(db: Database, query: Query, audience: Audience) -> list[BurstRow]:
    """There are few enough to read at once."""
    with db.read() as connection:
        linked = (
            select(burst_stories.c.burst_id)
            .join(placements, placements.c.story_id == burst_stories.c.story_id)
            .where(matching(connection, query, audience), visible(burst_stories, audience))
        )
        wanted = set(connection.scalars(linked.distinct()))
        return [BurstRow.of(each) for each in all_bursts(connection, audience) if each.id in wanted]


def _pages(
    db: Database,
    query: Query,
    audience: Audience,
    key: Column[int],
    rows: Callable[[Connection, Sequence[int], Audience], list[R]],
) -> Iterator[list[R]]:
    with db.read() as connection:
        ids = fetch_ids(connection, select(key).where(matching(connection, query, audience)))
    for start in range(0, len(ids), _PAGE):
        with db.read() as connection:
            prefer_indexes(connection)
            page = rows(connection, ids[start : start + _PAGE].tolist(), audience)
        yield page
