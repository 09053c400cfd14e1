"""The stories that a filter and a period choose, with the period filled in if none was given."""

from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection, func, select

from tidings.model.period import Period
from tidings.query.tree import Days, Not, Query, between
from tidings.store.audience import Audience, visible
from tidings.store.browsing.calendar import Calendar, stories_per_day
from tidings.store.search.facets import Facets, count_facets
from tidings.store.search.hits import UNDATED, Hits, find
from tidings.store.tables.derived import placements


@dataclass(frozen=True)
class Scope:
    audience: Audience
    query: Query
    calendar: Calendar  # of all that the filter matches
    period: Period | None  # None when the stories are undated
    hits: Hits
    matches: Hits | None  # of the filter on any day; None without a filter
    undated: int

    def facets(self, connection: Connection) -> Facets:
        return count_facets(connection, self.hits, self.audience)


def find_scope(
    connection: Connection,
    audience: Audience,
    query: Query,
    days: tuple[date | None, date | None],
    today: date,
    only_undated: bool = False,
) -> Scope:
    matches = find(connection, query, audience) if query else None
    counts = stories_per_day(connection, audience) if matches is None else matches.per_day()
    calendar = Calendar(counts, today)
    period = None if only_undated else calendar.period(*days)

    if matches is None:
        chosen = between(period.first, period.last) if period else Not(Days())
        dateless = select(func.count()).where(
            placements.c.day.is_(None), visible(placements, audience)
        )
        hits, undated = find(connection, chosen, audience), connection.scalar(dateless) or 0
    else:
        first, last = period.ordinals if period else (UNDATED, UNDATED)
        hits = matches.where((first <= matches.days) & (matches.days <= last))
        undated = len(matches) - sum(counts.values())
    return Scope(audience, query, calendar, period, hits, matches, undated)
