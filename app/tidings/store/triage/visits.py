"""Where an account's last visit ended, and which stories are news to it and which history."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from tidings.query.tree import Days, Not, Or, Query
from tidings.store import counters
from tidings.store.browsing.calendar import Calendar, stories_per_day
from tidings.store.bulk import upsert
from tidings.store.search.arrays import Ints, is_among, looked_up
from tidings.store.search.hits import UNDATED, Hits
from tidings.store.search.mirror import Mirror
from tidings.store.tables.desks import visits
from tidings.store.tables.identity import arrivals

PAUSE = timedelta(hours=1)  # a longer one ends a visit
_FIRST_VISIT_DAYS = 3  # so that a Monday has the weekend
_NEWS_DAYS = 30  # a long holiday; anything older is for the overview
_NOTED_EVERY = timedelta(minutes=5)  # so that looking seldom needs the one writer

_arrivals = Mirror(select(*arrivals.c["story_id", "number"]))


@dataclass(frozen=True)
class Visit:
    """`since` and `arrival` are the arrival counter when the last visit ended, and now."""

    now: datetime
    began: datetime
    first_day: date | None  # of what is news; None while no story has a date
    since: int
    since_at: datetime | None  # None throughout the first visit
    arrival: int
    is_noted: bool  # well enough that `note_visit` can be spared

    @property
    def period(self) -> Query:
        """What may be news: the latest days, and the undated."""
        return Or((Days(self.first_day), Not(Days())))

    def is_news(self, hits: Hits) -> NDArray[np.bool_]:
        """An undated story has the time of its arrival."""
        recently = max(self.began, self.now - timedelta(_NEWS_DAYS)).timestamp()
        if self.first_day is None:
            return np.ones(len(hits), bool)
        dated = hits.days >= self.first_day.toordinal()
        return np.where(hits.days == UNDATED, hits.published >= int(recently), dated)


def current_visit(connection: Connection, account_id: int, now: datetime) -> Visit:
    """`now` is in the installation's time zone."""
    arrival = counters.current(connection, "arrival")
    span = Calendar(stories_per_day(connection, "members"), now.date()).span
    opening = max(1, span.last.toordinal() - _FIRST_VISIT_DAYS + 1) if span else None
    last = connection.execute(select(visits).where(visits.c.account_id == account_id)).first()
    if last is None or span is None or opening is None:
        first_day = date.fromordinal(opening) if opening else None
        return Visit(now, now, first_day, 0, None, arrival, is_noted=span is None)

    first_day = date.fromordinal(
        max(min(last.first_day, opening), span.last.toordinal() - _NEWS_DAYS + 1)
    )
    away = now - last.seen_at
    since, since_at = (last.seen, last.seen_at) if away > PAUSE else (last.since, last.since_at)
    is_noted = last.seen == arrival and away < _NOTED_EVERY
    return Visit(now, last.began, first_day, since, since_at, arrival, is_noted)


def note_visit(connection: Connection, account_id: int, visit: Visit) -> None:
    if visit.first_day is None:
        return
    values = {
        "first_day": visit.first_day.toordinal(),
        "since": visit.since,
        "since_at": visit.since_at,
        "seen": visit.arrival,
        "seen_at": visit.now,
    }
    added = upsert(connection, visits).values(account_id=account_id, began=visit.began, **values)
    connection.execute(added.on_conflict_do_update(index_elements=["account_id"], set_=values))


def arrived_after(connection: Connection, story_ids: Ints, cursor: int) -> NDArray[np.bool_]:
    if cursor == 0:
        return np.ones(len(story_ids), bool)
    ids, numbers = _arrivals.rows_of(connection, story_ids)
    return is_among(story_ids, ids[numbers > cursor])


def unread_until(connection: Connection, hits: Hits, visit: Visit, read: Ints) -> Ints:
    """A story is unread to whoever began to watch it while the arrival counter was below this.

    So a story that comes to something watched is unread however old it is, and news is to all.
    """
    numbers = looked_up(hits.ids, *_arrivals.rows_of(connection, hits.ids))
    numbers[visit.is_news(hits)] = visit.arrival + 1
    return np.where(is_among(hits.ids, read), 0, numbers)


def arrived_through(connection: Connection, hits: Hits, cursor: int | None) -> Hits:
    """Those that a page with this cursor can have shown. None is all."""
    if cursor is None or cursor >= counters.current(connection, "arrival"):
        return hits
    return hits.where(~arrived_after(connection, hits.ids, cursor))
