"""Changing the time zone in which days are counted."""

from zoneinfo import ZoneInfo, available_timezones

from sqlalchemy import Connection, bindparam, select

from tidings.model.days import day_of
from tidings.model.errors import InputError
from tidings.store.bulk import among
from tidings.store.installation import set_value
from tidings.store.pending import requeue
from tidings.store.search.mirror import take_revision
from tidings.store.tables.received import stories


def set_time_zone(connection: Connection, name: str) -> None:
    """Stories that now fall on another day are disclosed again."""
    if name not in available_timezones():
        raise InputError(f"“{name}” is not a time zone. Try one like Europe/Amsterdam.")
    set_value(connection, "time_zone", name.encode())
    take_revision(connection, ())
    zone = ZoneInfo(name)
    timed = select(*stories.c["id", "published", "day"]).where(
        stories.c.day.is_not(None), ~stories.c.day_only
    )
    moved = {
        story_id: new_day
        for story_id, published, day in connection.execute(timed)
        if (new_day := day_of(published, False, zone)) != day
    }
    if moved:
        change = stories.update().where(stories.c.id == bindparam("story"))
        connection.execute(change, [{"story": each, "day": day} for each, day in moved.items()])
        requeue(connection, among(connection, stories.c.id, moved))
