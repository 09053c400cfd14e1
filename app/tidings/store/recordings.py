"""The stories that are segments of a broadcast."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from sqlalchemy import Connection, select

from tidings.model.errors import NotFoundError
from tidings.model.story import Medium
from tidings.store.audience import Audience, visible
from tidings.store.browsing.story import read_version
from tidings.store.tables.received import stories


@dataclass(frozen=True)
class Segment:
    story: int
    version: int
    medium: Medium
    recording: str | None  # None if only its captions came
    start: float
    end: float


@dataclass(frozen=True)
class Sentence:
    span: tuple[int, int]  # in the text
    seconds: float


@dataclass(frozen=True)
class Transcript:
    segment: Segment
    title: str
    text: str
    paragraphs: list[list[Sentence]]


def find_segment(connection: Connection, audience: Audience, story_id: int) -> Segment:
    row = connection.execute(
        select(*stories.c["id", "version", "medium", "recording", "start", "end"]).where(
            stories.c.id == story_id, stories.c.start.is_not(None), visible(stories, audience)
        )
    ).first()
    if row is None:
        raise NotFoundError(f"There is no broadcast story {story_id}.")
    return Segment(*row)


def read_transcript(
    connection: Connection, audience: Audience, story_id: int, version: int | None = None
) -> Transcript:
    segment = find_segment(connection, audience, story_id)
    title, text, extras = read_version(connection, audience, story_id, version or segment.version)
    cues = extras.cues or ((0, segment.start),)
    paragraphs: list[list[Sentence]] = []
    for (start, seconds), (following, _) in pairwise([*cues, (len(text), segment.end)]):
        if not paragraphs or text[start - 1] == "\n":
            paragraphs.append([])
        end = start + len(text[start:following].rstrip())
        paragraphs[-1].append(Sentence((start, end), seconds))
    return Transcript(segment, title, text, paragraphs)


def unused_recordings(connection: Connection, recordings: Iterable[str]) -> set[str]:
    """Those that no story has any more."""
    names = set(recordings)
    used = select(stories.c.recording).where(stories.c.recording.in_(names)).distinct()
    return names - set(connection.scalars(used))
