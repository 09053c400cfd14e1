"""Storing stories as they were read, and queueing them for disclosure."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, bindparam, select

from tidings.model.days import day_of
from tidings.model.story import Story
from tidings.model.story_extras import Extras
from tidings.store import counters
from tidings.store.bulk import among, insert_rows, prefer_indexes, replace_rows
from tidings.store.inputs import get_input
from tidings.store.installation import time_zone
from tidings.store.matching import Match, fingerprint, match_by_content, match_stories
from tidings.store.pending import requeue
from tidings.store.privacy import set_privacy
from tidings.store.source_ids import source_ids
from tidings.store.tables.derived import pending
from tidings.store.tables.received import input_stories, stories, story_tags, versions
from tidings.store.withdrawal import exclude, withdraw

_DATE = "published", "day", "day_only"


class Receipt(Struct):
    added: int
    updated: int
    known: int
    story_ids: list[int]  # in the order given; 0 for one that was deleted for good


def receive(
    connection: Connection,
    input_id: int,
    batch: Sequence[Story],
    job_id: int | None = None,
    corrected: set[int] | None = None,
) -> Receipt:
    """Store what is new or edited.

    When an input is read with corrected settings, `corrected` holds the ids that the job has met so
    far, and known stories take the date, source and other fields that they are now read with.
    """
    matches = [fingerprint(story) for story in batch]
    prefer_indexes(connection)
    if corrected is not None:
        match_by_content(connection, input_id, matches, corrected)
    absorbed = match_stories(connection, matches, counters.current(connection, "story") + 1)
    kept = [match for match in matches if match.outcome != "deleted"]
    new = [match for match in kept if match.outcome == "new"]
    counters.take(connection, "story", len(new))

    rows = _Rows(connection, input_id, batch)
    insert_rows(connection, stories, map(rows.story, new))
    waiting = (rows.pending(match, job_id) for match in new if not match.story.excluded)
    insert_rows(connection, pending, waiting)
    insert_rows(connection, versions, (rows.version(m) for m in kept if m.outcome != "known"))
    _note_input(connection, input_id, kept)

    changed = [match for match in kept if match.outcome == "edit"]
    _update(connection, rows, changed, "version", "start", "end")
    if corrected is not None:
        changed = [match for match in kept if match.outcome != "new"]
        _update(connection, rows, changed, "source_id", *_DATE)
    if changed:
        _revise(connection, rows, changed, job_id)
    exclude(connection, dict.fromkeys(absorbed, "corrected captions have it in another story"))
    tags = {(m.story_id, tag.casefold()) for m in (*new, *changed) for tag in m.story.tags}
    insert_rows(connection, story_tags, tags)
    if hidden := [m.story_id for m in kept if m.outcome != "new" and rows.private(m.story)]:
        set_privacy(connection, among(connection, stories.c.id, hidden), True)

    counts = Counter(match.outcome for match in matches)
    known = counts["known"] + counts["deleted"]
    return Receipt(counts["new"], counts["edit"], known, [match.story_id for match in matches])


def _note_input(connection: Connection, input_id: int, matches: Sequence[Match]) -> None:
    """The input has brought these stories. One that it ever brought as private stays so."""
    link = input_stories.c
    secret = {match.story_id for match in matches if match.story.private}
    unlinked = {match.story_id for match in matches}
    if met := [match.story_id for match in matches if match.outcome != "new"]:
        # Only by story: given the input too, a database may go through all of its stories.
        links = select(link.story_id, link.input_id).where(among(connection, link.story_id, met))
        unlinked -= {story_id for story_id, of in connection.execute(links).all() if of == input_id}
    public = ((story_id, input_id, False) for story_id in sorted(unlinked - secret))
    insert_rows(connection, input_stories, public)
    replace_rows(connection, input_stories, ((each, input_id, True) for each in sorted(secret)))


class _Rows:
    """Table rows for the stories of one batch, as the driver takes them."""

    def __init__(self, connection: Connection, input_id: int, batch: Sequence[Story]) -> None:
        self.now = datetime.now(UTC)
        self.seconds = self.now.timestamp()
        self.zone = time_zone(connection)
        self.sources = source_ids(connection, (story.source for story in batch))
        self.input_private = get_input(connection, input_id).private

    def private(self, story: Story) -> bool:
        return story.private if self.input_private is None else self.input_private

    def story(self, match: Match) -> tuple[Any, ...]:
        story = match.story
        return (
            match.story_id,
            match.key,
            self.sources[story.source],
            self._published(story),
            self._day(story),
            story.day_only,
            self.private(story),
            story.medium,
            match.version,
            story.excluded,
            self.seconds,
            story.external_id,
            story.url,
            story.author,
            story.section,
            story.origin,
            story.recording,
            story.start,
            story.end,
        )

    def version(self, match: Match) -> tuple[Any, ...]:
        story, now = match.story, self.seconds
        extras = Extras(story.tags, story.metadata, story.cues).pack()
        return match.story_id, match.version, match.digest, now, story.title, story.text, extras

    def pending(self, match: Match, job_id: int | None) -> tuple[Any, ...]:
        window_day = self._day(match.story) or self.now.toordinal()
        return match.story_id, window_day, self._published(match.story), job_id, self.seconds

    def _published(self, story: Story) -> float:
        return story.published.timestamp() if story.published else self.seconds

    def _day(self, story: Story) -> int | None:
        return day_of(story.published, story.day_only, self.zone) if story.published else None


def _revise(
    connection: Connection, rows: _Rows, changed: Sequence[Match], job_id: int | None
) -> None:
    """Stored stories take the fields of their latest reading, and are disclosed again."""
    ids = [match.story_id for match in changed]
    which = among(connection, stories.c.id, ids)
    undated = set(connection.scalars(select(stories.c.id).where(which, stories.c.day.is_(None))))
    dated_now = [m for m in changed if m.story_id in undated and m.story.published]
    _update(connection, rows, dated_now[::-1], *_DATE)  # the first date is written last
    _update(connection, rows, changed, "url", "author", "section", "excluded", "external_id")
    _update(connection, rows, [m for m in changed if m.story.recording], "recording", "medium")
    latest = {match.story_id: match.story for match in changed}
    withdraw(connection, [story_id for story_id, story in latest.items() if story.excluded])
    connection.execute(story_tags.delete().where(among(connection, story_tags.c.story_id, ids)))
    requeue(connection, which, job_id)


def _update(connection: Connection, rows: _Rows, matches: Sequence[Match], *fields: str) -> None:
    if matches:
        values = [
            dict(zip(stories.c.keys(), rows.story(match), strict=True))
            | {"published": match.story.published or rows.now}
            for match in matches
        ]
        connection.execute(
            stories.update().where(stories.c.id == bindparam("story")),
            [{"story": row["id"], **{field: row[field] for field in fields}} for row in values],
        )
