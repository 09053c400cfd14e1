"""What admins see and set about an input: its tags, its stories and its jobs."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import msgspec
from sqlalchemy import Connection, func, select

from tidings.model.errors import InputError
from tidings.model.jobs import Input, InputKind, Job
from tidings.store.search.mirror import take_revision
from tidings.store.tables.jobs import jobs
from tidings.store.tables.received import input_stories, input_tags, inputs, stories

MOST_TAGS = 50
LONGEST_TAG = 100


@dataclass
class InputSummary:
    input: Input
    stories: int
    tags: list[str]
    last_job: Job | None


def input_summaries(
    connection: Connection, kinds: Collection[InputKind], limit: int, offset: int
) -> list[InputSummary]:
    newest = select(inputs).where(inputs.c.kind.in_(kinds)).order_by(inputs.c.id.desc())
    rows = connection.execute(newest.limit(limit).offset(offset)).all()
    found = msgspec.convert(rows, list[Input], from_attributes=True)
    return [summarise(connection, each) for each in found]


def summarise(connection: Connection, of: Input) -> InputSummary:
    count = connection.scalar(select(func.count()).where(input_stories.c.input_id == of.id))
    last_job = next(iter(jobs_of_input(connection, of.id, 1)), None)
    return InputSummary(of, count or 0, tags_of(connection, of.id), last_job)


def count_private_stories(connection: Connection, input_id: int) -> int:
    brought = select(input_stories).filter_by(input_id=input_id, story_id=stories.c.id)
    counted = select(func.count()).select_from(stories).where(stories.c.private, brought.exists())
    return connection.execute(counted).scalar_one()


def jobs_of_input(connection: Connection, input_id: int, limit: int) -> list[Job]:
    query = select(jobs).where(jobs.c.input_id == input_id).order_by(jobs.c.id.desc()).limit(limit)
    return msgspec.convert(connection.execute(query).all(), list[Job], from_attributes=True)


def tags_of(connection: Connection, input_id: int) -> list[str]:
    query = select(input_tags.c.tag).where(input_tags.c.input_id == input_id)
    return sorted(connection.scalars(query))


def set_tags(connection: Connection, input_id: int, tags: Iterable[str]) -> None:
    """Tags are kept case-folded, as those of stories are."""
    folded = {" ".join(tag.casefold().split()) for tag in tags} - {""}
    if len(folded) > MOST_TAGS or any(len(tag) > LONGEST_TAG for tag in folded):
        raise InputError(f"An input has at most {MOST_TAGS} tags of {LONGEST_TAG} characters.")
    connection.execute(input_tags.delete().where(input_tags.c.input_id == input_id))
    if folded:
        connection.execute(input_tags.insert(), [{"input_id": input_id, "tag": t} for t in folded])
    take_revision(connection, ())
