"""What a list shows of a story."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import Connection, func, select

from tidings.model.story import Medium
from tidings.store.audience import Audience, visible
from tidings.store.lookups import KeyedQuery, Lookup
from tidings.store.tables.derived import placements
from tidings.store.tables.received import is_current_version, sources, stories, versions

_OPENING_LENGTH = 220  # two lines on a laptop
_STAND_IN_LENGTH = 90


@dataclass
class StoryRow:
    id: int
    title: str  # the first words of a story that has none
    opening: str
    source: str
    published: datetime
    dated: bool
    day_only: bool
    url: str | None
    medium: Medium
    start: float | None
    end: float | None
    playable: bool
    private: bool
    version: int
    dossier: int | None
    confidence: float | None
    copy_count: int = 0
    copies: list["StoryRow"] = field(default_factory=list)  # the earliest of them


def load_story_rows(
    connection: Connection, audience: Audience, ids: Sequence[int]
) -> list[StoryRow]:
    """In the order of `ids`, without those that are gone or hidden from this audience."""
    rows = {found.id: StoryRow(**found._asdict()) for found in _rows(connection, ids, audience)}
    for row in rows.values():
        row.opening = _shortened(row.opening, _OPENING_LENGTH)
        row.title = row.title or _shortened(row.opening, _STAND_IN_LENGTH)
    return [rows[each] for each in ids if each in rows]


@Lookup
def _rows(audience: Audience) -> KeyedQuery:
    return stories.c.id, (
        select(
            stories.c.id,
            versions.c.title,
            func.substr(versions.c.text, 1, 2 * _OPENING_LENGTH).label("opening"),
            sources.c.name.label("source"),
            stories.c.day.is_not(None).label("dated"),
            *stories.c["published", "day_only", "url", "medium", "start", "end", "private"],
            stories.c.recording.is_not(None).label("playable"),
            stories.c.version,
            placements.c.dossier_id.label("dossier"),
            placements.c.confidence,
        )
        .join_from(stories, versions, is_current_version)
        .join(sources, sources.c.id == stories.c.source_id)
        .outerjoin(placements, placements.c.story_id == stories.c.id)
        .where(visible(stories, audience))
    )


def _shortened(text: str, length: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[:length].rsplit(' ', 1)[0]}…"
