"""The period with which a draft begins."""

from datetime import date

from tidings.model.period import Period
from tidings.store.browsing.calendar import Calendar, stories_per_day
from tidings.store.database import Connection

_WEEK = 7


def latest_week(connection: Connection, today: date) -> Period:
    span = Calendar(stories_per_day(connection, "members"), today).span
    return Period.ending(span.last if span else today, _WEEK)


def period_after(connection: Connection, previous: Period, today: date) -> Period:
    """Up to today while news is coming in. In an archive, as long as the previous one."""
    following = previous.shifted(previous.length)
    if (today - latest_week(connection, today).last).days >= _WEEK:
        return following
    return Period(min(following.first, today), today)
