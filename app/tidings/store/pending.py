"""The queue of stories that wait for disclosure."""

import time
from collections.abc import Collection
from datetime import UTC, datetime

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Double, Select, func, or_, select, type_coerce

from tidings.store.bulk import among, replace_rows
from tidings.store.generation import LIVE, Generation
from tidings.store.tables.derived import pending
from tidings.store.tables.jobs import jobs
from tidings.store.tables.received import is_current_version, stories, versions


class Arrival(Struct, gc=False):
    id: int
    window_day: int
    queued: float  # changes whenever the story does
    published: float
    day: int | None
    source_id: int
    private: bool
    medium: str
    version: int
    title: str
    text: str


def requeue(
    connection: Connection,
    which: ColumnElement[bool],
    job_id: int | None = None,
    generation: Generation = LIVE,
) -> int:
    """Have these rows of `stories` analysed and placed again. They stay visible meanwhile."""
    query = select(*stories.c["id", "day", "published"]).where(which, stories.c.excluded.is_(None))
    now, count = time.time(), 0
    for rows in connection.execute(query).partitions(20_000):
        queued = (
            (story_id, day or published.astimezone(UTC).toordinal(), published.timestamp())
            for story_id, day, published in rows
        )
        replace_rows(connection, generation[pending], ((*row, job_id, now) for row in queued))
        count += len(rows)
    return count


def restart_pending(connection: Connection, generation: Generation, story_ids: Select[int]) -> None:
    """The worker may be busy with these stories. It starts over when it sees a new time."""
    queue = generation[pending]
    waiting = queue.update().where(queue.c.story_id.in_(story_ids))
    connection.execute(waiting.values(queued=datetime.now(UTC)))


def next_pending(connection: Connection, generation: Generation, limit: int) -> dict[int, float]:
    """When each of the earliest stories was queued, by id.

    A file's stories wait until all of it is read: it may be in any order, and this sorts it.
    """
    queue = generation[pending]
    being_read = select(jobs.c.id).where(jobs.c.state == "running", jobs.c.kind != "rebuild")
    query = (
        select(queue.c.story_id, type_coerce(queue.c.queued, Double))
        .where(or_(queue.c.job_id.is_(None), queue.c.job_id.not_in(being_read)))
        .order_by(queue.c.window_day, queue.c.published, queue.c.story_id)
    )
    return dict(connection.execute(query.limit(limit)).all())


def load_arrivals(
    connection: Connection, generation: Generation, ids: Collection[int]
) -> list[Arrival]:
    queue = generation[pending]
    query = (
        select(
            *queue.c["story_id", "window_day"],
            type_coerce(queue.c.queued, Double),
            type_coerce(queue.c.published, Double),
            *stories.c["day", "source_id", "private", "medium", "version"],
            *versions.c["title", "text"],
        )
        .select_from(queue.join(stories, stories.c.id == queue.c.story_id))
        .join(versions, is_current_version)
        .where(among(connection, queue.c.story_id, ids))
    )
    return [Arrival(*row) for row in connection.execute(query)]


def dequeue(connection: Connection, generation: Generation, queued: dict[int, float]) -> bool:
    """Take stories off the queue, unless one of them has changed since it was read."""
    queue = generation[pending]
    which = among(connection, queue.c.story_id, queued)
    now = select(queue.c.story_id, type_coerce(queue.c.queued, Double)).where(which)
    if dict(connection.execute(now).all()) != queued:
        return False
    connection.execute(queue.delete().where(which))
    return True


def count_pending(connection: Connection, generation: Generation, job_id: int | None = None) -> int:
    queue = generation[pending]
    query = select(func.count()).select_from(queue)
    return connection.scalar(query.where(queue.c.job_id == job_id) if job_id else query) or 0
