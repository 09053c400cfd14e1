"""Correcting a story's date, and removing stories and inputs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time

from sqlalchemy import Connection, select

from tidings.model.days import day_of
from tidings.model.errors import NotFoundError
from tidings.store import counters
from tidings.store.bulk import among, replace_rows
from tidings.store.generation import LIVE
from tidings.store.inputs import stories_only_from
from tidings.store.installation import time_zone
from tidings.store.notes import dossiers_with_notes
from tidings.store.pending import requeue
from tidings.store.seats import seats_of_stories
from tidings.store.tables.identity import arrivals
from tidings.store.tables.received import deleted_stories, inputs, stories, versions
from tidings.store.withdrawal import withdraw


@dataclass(frozen=True)
class Removal:
    """What would go with an input."""

    stories: int
    noted: list[int]  # those in a dossier on which someone keeps notes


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
        known = select(stories.c.key, versions.c.digest).join(versions).where(which)
        replace_rows(connection, deleted_stories, map(tuple, connection.execute(known).all()))
    connection.execute(arrivals.delete().where(among(connection, arrivals.c.story_id, story_ids)))
    recordings = connection.scalars(stories.delete().where(which).returning(stories.c.recording))
    return sorted(set(recordings) - {None})


def removal_of(connection: Connection, input_id: int) -> Removal:
    story_ids = stories_only_from(connection, input_id)
    seats = seats_of_stories(connection, LIVE, story_ids)
    noted = dossiers_with_notes(connection, {seat.dossier_id for seat in seats})
    return Removal(len(story_ids), [seat.story_id for seat in seats if seat.dossier_id in noted])


def delete_input(connection: Connection, input_id: int) -> None:
    connection.execute(inputs.delete().where(inputs.c.id == input_id))
    counters.take(connection, "revision")  # its tags are gone
