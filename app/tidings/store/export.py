"""Stories, dossiers and bursts as the rows that exports and the API give."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import Connection, select

from tidings.model.analysis import Name, NameType
from tidings.model.bursts import Burst
from tidings.model.story import Medium
from tidings.model.story_extras import Extras
from tidings.store.audience import Audience, visible
from tidings.store.bulk import among
from tidings.store.codec import unpack_analysis, unpack_labels
from tidings.store.tables.derived import analyses, dossier_cards, dossiers, placements
from tidings.store.tables.received import is_current_version, sources, stories, versions


@dataclass(slots=True)
class NameRow:
    text: str
    type: NameType


@dataclass(slots=True)
class StoryRow:
    """`published` is the time of arrival when `dated` is false. Visitors get no `origin`."""

    id: int
    external_id: str | None
    origin: str | None
    published: datetime
    dated: bool
    day_only: bool
    source: str
    url: str | None
    author: str | None
    section: str | None
    title: str
    text: str
    language: str
    medium: Medium
    start: float | None
    end: float | None
    dossier: int
    storyline: int | None
    copy_of: int | None
    names: list[NameRow]
    tags: list[str]
    metadata: dict[str, Any]


@dataclass(slots=True)
class SentenceRow:
    text: str
    story: int


@dataclass(slots=True)
class DossierRow:
    id: int
    headline: str
    first: datetime
    last: datetime
    size: int
    sources: int
    names: list[NameRow]
    keywords: list[str]
    topics: list[list[str]]
    summary: list[SentenceRow]
    storyline: int | None


@dataclass(slots=True)
class BurstRow:
    id: int
    start: date
    end: date
    score: float
    features: list[str]
    dossiers: list[int]
    headline: str
    stories: int

    @classmethod
    def of(cls, burst: Burst) -> "BurstRow":
        ids = [dossier.id for dossier in burst.dossiers]
        span = burst.id, burst.start, burst.end
        return cls(*span, burst.score, burst.features, ids, burst.headline, burst.stories)


def story_rows(connection: Connection, ids: Sequence[int], audience: Audience) -> list[StoryRow]:
    """The placed stories among these, in the same order."""
    query = (
        select(
            *stories.c["id", "external_id", "origin", "published"],
            stories.c.day.is_not(None),
            stories.c.day_only,
            sources.c.name,
            *stories.c["url", "author", "section"],
            *versions.c["title", "text"],
            *placements.c["language", "medium"],
            *stories.c["start", "end"],
            placements.c.dossier_id,
            dossiers.c.storyline_id,
            placements.c.copy_of,
            analyses.c.analysis,
            versions.c.extras,
        )
        .join_from(placements, stories, stories.c.id == placements.c.story_id)
        .join(versions, is_current_version)
        .join(sources, sources.c.id == stories.c.source_id)
        .join(analyses, analyses.c.story_id == stories.c.id)
        .outerjoin(dossiers, dossiers.c.id == placements.c.dossier_id)
        .where(among(connection, placements.c.story_id, ids), visible(placements, audience))
    )
    rows = {}
    for *columns, analysis, packed in connection.execute(query):
        extras = Extras.unpack(packed)
        names = _name_rows(unpack_analysis(analysis).names)
        row = StoryRow(*columns, names, list(extras.tags), extras.metadata)  # type: ignore[call-arg]
        rows[row.id] = row
    if audience == "visitors":
        _hide_from_visitors(connection, rows.values())
    return [rows[story_id] for story_id in ids if story_id in rows]


def dossier_rows(
    connection: Connection, ids: Sequence[int], audience: Audience
) -> list[DossierRow]:
    """These dossiers as the audience sees them, in the same order."""
    query = (
        select(
            *dossier_cards.c["id", "headline", "first", "last", "size", "sources", "labels"],
            dossiers.c.storyline_id,
        )
        .join_from(dossier_cards, dossiers, dossiers.c.id == dossier_cards.c.id)
        .where(among(connection, dossier_cards.c.id, ids), visible(dossier_cards, audience))
    )
    rows = {}
    for *columns, packed, storyline in connection.execute(query):
        row = DossierRow(*columns, [], [], [], [], storyline)  # type: ignore[call-arg]
        if packed:
            labels = unpack_labels(packed)
            row.names = _name_rows(labels.names)
            row.keywords, row.topics = labels.keywords, labels.topics
            row.summary = [SentenceRow(each.text, each.story) for each in labels.summary]
        rows[row.id] = row
    return [rows[dossier_id] for dossier_id in ids if dossier_id in rows]


def _name_rows(names: list[Name]) -> list[NameRow]:
    return [NameRow(name.text, name.type) for name in names]


def _hide_from_visitors(connection: Connection, rows: Collection[StoryRow]) -> None:
    originals = {row.copy_of for row in rows if row.copy_of}
    private = select(stories.c.id).where(among(connection, stories.c.id, originals))
    hidden = set(connection.scalars(private.where(stories.c.private)))
    for row in rows:
        row.origin = None
        if row.copy_of in hidden:
            row.copy_of = None
