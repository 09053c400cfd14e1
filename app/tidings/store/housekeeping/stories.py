"""Correcting a story's date, and removing stories and inputs."""

from collections.abc import Collection, Sequence
from datetime import UTC, date, datetime, time

from sqlalchemy import Connection, func, select

from tidings.model.days import day_of
from tidings.model.errors import NotFoundError
from tidings.store import counters
from tidings.store.bulk import among
from tidings.store.deleted import remember_deleted
from tidings.store.inputs import only_from
from tidings.store.installation import time_zone
from tidings.store.notes import dossiers_with_notes
from tidings.store.pending import requeue
from tidings.store.search.mirror import take_revision
from tidings.store.tables.derived import placements
from tidings.store.tables.identity import arrivals
from tidings.store.tables.received import input_stories, inputs, stories
from tidings.store.withdrawal import withdraw


def redate_story(connection: Connection, story_id: int, day: date, at: time | None) -> None:
    """`at` is in the installation's zone. The story is then placed among those of its new day."""
    zone = time_zone(connection)
    published = datetime.combine(day, at or time(), UTC if at is None else zone)
    change = stories.update().values(
        published=published, day_only=at is None, day=day_of(published, at is None, zone)
    )
    if not connection.execute(change.where(stories.c.id == story_id)).rowcount:
        raise NotFoundError(f"There is no story {story_id}.")
    requeue(connection, stories.c.id == story_id)


def delete_stories(
    connection: Connection, story_ids: Collection[int], *, for_good: bool
) -> Sequence[str]:
    """`for_good` keeps any input from bringing them again. Returns the recordings that they had."""
    withdraw(connection, story_ids)
    which = among(connection, stories.c.id, story_ids)
    if for_good:
        remember_deleted(connection, story_ids)
    connection.execute(arrivals.delete().where(among(connection, arrivals.c.story_id, story_ids)))
    recordings = connection.scalars(stories.delete().where(which).returning(stories.c.recording))
    return sorted(set(recordings) - {None})


def count_only_from(connection: Connection, input_id: int) -> int:
    """Each story is looked up among the others', or theirs among its own if they are fewer."""
    story, brought_by = input_stories.c["story_id", "input_id"]
    own = connection.execute(select(func.count()).where(brought_by == input_id)).scalar_one()
    if 2 * own <= counters.current(connection, "story"):
        return connection.execute(only_from(input_id).with_only_columns(func.count())).scalar_one()
    ours = input_stories.alias()
    is_ours = select(ours).filter_by(input_id=input_id, story_id=story).exists()
    by_others = brought_by.in_(select(inputs.c.id).where(inputs.c.id != input_id))
    shared = select(func.count(story.distinct())).where(by_others, is_ours)
    return own - connection.execute(shared).scalar_one()


def noted_only_from(connection: Connection, input_id: int) -> Sequence[int]:
    """Of the stories that would go with an input, those in a dossier on which there are notes."""
    alone = only_from(input_id).where(input_stories.c.story_id == placements.c.story_id)
    noted = among(connection, placements.c.dossier_id, dossiers_with_notes(connection))
    return sorted(connection.scalars(select(placements.c.story_id).where(noted, alone.exists())))


def delete_input(connection: Connection, input_id: int) -> None:
    connection.execute(inputs.delete().where(inputs.c.id == input_id))
    take_revision(connection, ())  # its tags are gone
