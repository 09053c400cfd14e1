"""What the worker reads and writes to keep bursts up to date."""

from collections.abc import Collection, Sequence

from msgspec import json, msgpack
from sqlalchemy import Connection, func, select

from tidings.model.bursts import DayFeatures, DayStory, FoundBurst
from tidings.store.audience import Audience, visible
from tidings.store.bulk import among, insert_rows
from tidings.store.codec import pack
from tidings.store.generation import Generation
from tidings.store.tables.bursts import burst_stories, bursts, daily_features
from tidings.store.tables.derived import analyses, placements
from tidings.store.tables.received import sources, stories

_unpack_day = msgpack.Decoder(DayFeatures).decode


def load_day(connection: Connection, generation: Generation, day: int) -> list[DayStory]:
    """The placed stories of a day, oldest first."""
    placed, analysed = generation[placements], generation[analyses]
    original = placed.alias("original")
    rows = connection.execute(
        select(placed.c.story_id, placed.c.source_id, placed.c.private, placed.c.copy_of)
        .add_columns(original.c.private, sources.c.name, stories.c.author, analysed.c.analysis)
        .select_from(placed)
        .join(analysed, analysed.c.story_id == placed.c.story_id)
        .join(stories, stories.c.id == placed.c.story_id)
        .join(sources, sources.c.id == placed.c.source_id)
        .outerjoin(original, original.c.story_id == placed.c.copy_of)
        .where(placed.c.day == day)
        .order_by(placed.c.published, placed.c.story_id)
    )
    return [DayStory(*row) for row in rows.all()]


def save_days(
    connection: Connection,
    generation: Generation,
    days: Sequence[tuple[DayFeatures, DayFeatures]],
) -> None:
    """Each pair is one day as members and as visitors see it."""
    table = generation[daily_features]
    numbers = [of_members.day for of_members, _ in days]
    connection.execute(table.delete().where(among(connection, table.c.day, numbers)))
    rows = []
    for of_members, of_visitors in days:
        same = of_members == of_visitors
        if of_members.stories:
            rows.append((of_members.day, True, same, pack(of_members)))
        if of_visitors.stories and not same:
            rows.append((of_visitors.day, False, True, pack(of_visitors)))
    insert_rows(connection, table, rows)


def days_with_news(connection: Connection, generation: Generation, audience: Audience) -> list[int]:
    table = generation[daily_features]
    days = select(table.c.day).where(visible(table, audience)).order_by(table.c.day)
    return list(connection.scalars(days))


def load_days(
    connection: Connection, generation: Generation, audience: Audience, first: int, last: int
) -> list[DayFeatures]:
    table = generation[daily_features]
    packed = select(table.c.features).where(
        visible(table, audience), table.c.day.between(first, last)
    )
    return list(map(_unpack_day, connection.scalars(packed.order_by(table.c.day))))


def has_private_days(connection: Connection, generation: Generation, first: int, last: int) -> bool:
    table = generation[daily_features]
    differing = table.c.day.between(first, last), table.c.for_members != table.c.for_visitors
    return bool(connection.scalar(select(func.count()).where(*differing)))


def replace_bursts(
    connection: Connection,
    generation: Generation,
    audience: Audience,
    period: tuple[int, int],
    found: Collection[FoundBurst],
) -> None:
    """Put these in place of the audience's bursts that start in the period."""
    table, links = generation[bursts], generation[burst_stories]
    old = visible(table, audience), table.c.first_day.between(*period)
    old_ids = select(table.c.id).where(*old)
    connection.execute(
        links.delete().where(visible(links, audience), links.c.burst_id.in_(old_ids))
    )
    connection.execute(table.delete().where(*old))
    seen_by = audience == "members", audience == "visitors"
    rows, link_rows = [], []
    for burst in found:
        features = json.encode([feature.text for feature in burst.chart.features]).decode()
        figures = burst.first_day, burst.last_day, burst.score, len(burst.stories)
        rows.append((burst.id, *seen_by, *figures, features, pack(burst.chart)))
        link_rows += [(burst.id, *seen_by, *link) for link in burst.stories.items()]
    insert_rows(connection, table, rows)
    insert_rows(connection, links, link_rows)
