"""What the worker reads in order to disclose a batch: the days around it, never the archive."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, func, or_, select

from tidings.model.analysis import Analysis
from tidings.model.placement import DossierOutline
from tidings.model.seat import Seat
from tidings.store.bulk import among
from tidings.store.codec import unpack_analysis
from tidings.store.generation import Generation
from tidings.store.redirects import follow_all
from tidings.store.seats import seats_where
from tidings.store.tables.base import Group
from tidings.store.tables.corrections import name_rules, story_pins, storyline_pins
from tidings.store.tables.derived import (
    analyses,
    dossiers,
    evidence,
    placements,
    stale,
    stale_days,
    verdicts,
)
from tidings.store.tables.received import is_current_version, sources, stories, versions


def placed_per_day(
    connection: Connection, generation: Generation, days: Collection[int]
) -> dict[int, int]:
    day = generation[placements].c.window_day
    counts = select(day, func.count()).where(among(connection, day, days)).group_by(day)
    return dict(connection.execute(counts).all())


def seats_on(connection: Connection, generation: Generation, days: Collection[int]) -> list[Seat]:
    which = among(connection, generation[placements].c.window_day, days)
    return seats_where(connection, generation, which)


def load_analyses(
    connection: Connection, generation: Generation, story_ids: Collection[int]
) -> dict[int, Analysis]:
    table = generation[analyses]
    rows = connection.execute(select(table).where(among(connection, table.c.story_id, story_ids)))
    return {story_id: unpack_analysis(packed) for story_id, packed in rows}


def load_evidence(
    connection: Connection, generation: Generation, story_ids: Collection[int]
) -> dict[int, bytes]:
    table = generation[evidence]
    query = select(table).where(among(connection, table.c.story_id, story_ids))
    return dict(connection.execute(query).all())


def load_texts(
    connection: Connection, story_ids: Collection[int]
) -> dict[int, tuple[int, str, str, str]]:
    """Each story's version, source, title and text."""
    query = (
        select(*stories.c["id", "version"], sources.c.name, *versions.c["title", "text"])
        .select_from(stories.join(sources).join(versions, is_current_version))
        .where(among(connection, stories.c.id, story_ids))
    )
    return {row[0]: row[1:] for row in connection.execute(query).all()}


def load_pins(
    connection: Connection, story_ids: Collection[int], dossier_ids: Collection[int]
) -> dict[int, int]:
    """The pins of these stories, and all pins to these dossiers."""
    which = or_(
        among(connection, story_pins.c.story_id, story_ids),
        among(connection, story_pins.c.dossier_id, dossier_ids),
    )
    return dict(
        connection.execute(select(*story_pins.c["story_id", "dossier_id"]).where(which)).all()
    )


def load_storyline_pins(connection: Connection) -> dict[int, int | None]:
    pins: dict[int, int | None] = dict(connection.execute(select(storyline_pins)).all())
    present = follow_all(connection, "storyline", [line for line in pins.values() if line])
    return {dossier_id: line and present[line] for dossier_id, line in pins.items()}


def load_outlines(
    connection: Connection, generation: Generation, active: Collection[int], reach: Collection[int]
) -> list[DossierOutline]:
    """Dossiers that end on an `active` day and, if they have several stories, within `reach`."""
    table = generation[dossiers]
    last = table.c.last_window_day
    query = (
        select(*table.c["id", "first_window_day", "last_window_day", "size", "outline"])
        .add_columns(table.c.storyline_id)
        .where(among(connection, last, reach), table.c.outline != b"")
        .where((table.c.size > 1) | among(connection, last, active))
        .order_by(table.c.id)
    )
    return [DossierOutline(*row) for row in connection.execute(query).all()]


def load_verdicts(
    connection: Connection, generation: Generation, spellings: Collection[str]
) -> dict[str, str]:
    table = generation[verdicts]
    query = select(table).where(among(connection, table.c.spelling, spellings))
    return dict(connection.execute(query).all())


def load_name_rules(connection: Connection) -> dict[str, str | None]:
    return dict(connection.execute(select(name_rules)).all())


def next_stale(
    connection: Connection, generation: Generation, group: Group, limit: int
) -> Sequence[int]:
    table = generation[stale]
    query = select(table.c.id).where(table.c.kind == group).order_by(table.c.id)
    return connection.scalars(query.limit(limit)).all()


def list_stale_days(connection: Connection, generation: Generation) -> Sequence[int]:
    day = generation[stale_days].c.day
    return connection.scalars(select(day).order_by(day)).all()


def clear_stale_days(
    connection: Connection, generation: Generation, days: Collection[int], correction: int
) -> None:
    """Unless they have changed again since that counter stood at `correction`."""
    table = generation[stale_days]
    unchanged = among(connection, table.c.day, days) & (table.c.correction <= correction)
    connection.execute(table.delete().where(unchanged))
