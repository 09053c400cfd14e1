"""One story, as it was received."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, select

from tidings.model.analysis import Analysis, NameType
from tidings.model.errors import NotFoundError
from tidings.model.story_extras import Extras
from tidings.store.audience import Audience, visible
from tidings.store.browsing.story_rows import StoryRow, load_story_rows
from tidings.store.bulk import among
from tidings.store.codec import unpack_analysis
from tidings.store.mentions import name_id
from tidings.store.tables.derived import analyses, placements
from tidings.store.tables.received import stories, versions


@dataclass(frozen=True)
class Version:
    number: int
    received: datetime


@dataclass(frozen=True)
class StoryName:
    id: int
    text: str
    type: NameType
    spellings: tuple[str, ...]


@dataclass(frozen=True)
class StoryRecord:
    """`version` says which of `versions` the title, text, tags and metadata come from."""

    story: StoryRow
    version: int
    title: str
    text: str
    tags: tuple[str, ...]
    metadata: dict[str, Any]
    author: str | None
    section: str | None
    external_id: str | None
    origin: str | None  # a path on the server, which visitors are not told
    excluded: str | None
    language: str | None
    names: list[StoryName]
    copy_of: StoryRow | None
    versions: list[Version]


def find_story(connection: Connection, audience: Audience, story_id: int) -> StoryRow:
    for row in load_story_rows(connection, audience, [story_id]):
        return row
    raise NotFoundError(f"There is no story {story_id}.")


def read_story(
    connection: Connection, audience: Audience, story_id: int, version: int | None = None
) -> StoryRecord:
    row = find_story(connection, audience, story_id)
    version = version or row.version
    title, text, extras = read_version(connection, audience, story_id, version)
    about = connection.execute(select(stories).where(stories.c.id == story_id)).one()
    history = select(*versions.c["number", "received"]).where(versions.c.story_id == story_id)
    analysis = read_analyses(connection, [story_id]).get(story_id)
    original = select(placements.c.copy_of).where(placements.c.story_id == story_id)
    originals = load_story_rows(connection, audience, [connection.scalar(original) or 0])
    return StoryRecord(
        row,
        version,
        title,
        text,
        extras.tags,
        extras.metadata,
        about.author,
        about.section,
        about.external_id,
        about.origin if audience == "members" else None,
        about.excluded,
        analysis.language if analysis else None,
        [
            StoryName(name_id(name.text), name.text, name.type, name.spellings)
            for name in (analysis.names if analysis else ())
        ],
        next((each for each in originals if each.dossier == row.dossier), None),
        [Version(*each) for each in connection.execute(history.order_by(versions.c.number))],
    )


def read_version(
    connection: Connection, audience: Audience, story_id: int, number: int
) -> tuple[str, str, Extras]:
    found = connection.execute(
        select(*versions.c["title", "text", "extras"])
        .join_from(versions, stories)
        .where(stories.c.id == story_id, versions.c.number == number, visible(stories, audience))
    ).first()
    if found is None:
        raise NotFoundError(f"Story {story_id} has no version {number}.")
    return found.title, found.text, Extras.unpack(found.extras)


def read_analyses(connection: Connection, ids: list[int]) -> dict[int, Analysis]:
    wanted = select(analyses).where(among(connection, analyses.c.story_id, ids))
    return {story: unpack_analysis(packed) for story, packed in connection.execute(wanted)}
