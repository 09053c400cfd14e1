"""Which days have news, and which of them a page opens on."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import accumulate

import numpy as np
from sqlalchemy import Connection, select

from tidings.model.period import DayCounts, Period
from tidings.store.audience import Audience, visible
from tidings.store.search.arrays import fetch_columns
from tidings.store.tables.derived import day_counts

_WEEK = 7
_OPENING_LENGTHS = (7, 14, 28)
_FULL_PAGE = 1500  # stories that give a dozen big dossiers
# A day is thin with less than this share of a typical day, unless it has a front page's worth.
_THIN_SHARE = 0.1
_FRONT_PAGE = 12


@dataclass(frozen=True)
class Calendar:
    counts: DayCounts
    today: date

    @cached_property
    def span(self) -> Period | None:
        """From the first real day of news to the last, without stray dates or a thin tail."""
        # Somewhere it is tomorrow already. Any later date is a mistake, unless all are.
        tomorrow = self.today + timedelta(1)
        past = self._days[: bisect_right(self._days, tomorrow)] or self._days
        if not past:
            return None
        least = min(_THIN_SHARE * _typical(self._sizes[: len(past)]), _FRONT_PAGE)

        def outermost_solid(days: Iterable[date], otherwise: date) -> date:
            solid = (day for day in days if self.counts[day] >= least and not self._is_stray(day))
            return next(solid, otherwise)

        first, last = outermost_solid(past, past[0]), outermost_solid(reversed(past), past[-1])
        # What came in this week is news however little it is, and so is a day that has just begun.
        fresh = [
            day
            for day in past[bisect_right(past, last) :]
            if abs((self.today - day).days) < _WEEK or (day - last).days == 1
        ]
        return Period(first, max([last, *fresh]))

    def period(self, first: date | None, last: date | None) -> Period | None:
        """An end that is not given lies where the news ends. Without either: the latest news."""
        if first and last:
            return Period(first, last)
        if self.span is None:
            return None
        if first:
            return Period(first, max(first, *self.counts))
        if last:
            return Period(min(last, *self.counts), last)
        periods = [Period.ending(self.span.last, length) for length in _OPENING_LENGTHS]
        enough = min(_FULL_PAGE, self.stories_in(periods[-1]))
        return next(each for each in periods if self.stories_in(each) >= enough)

    def stories_in(self, period: Period) -> int:
        start, end = bisect_left(self._days, period.first), bisect_right(self._days, period.last)
        return sum(self._sizes[start:end])

    def before(self, period: Period) -> Period | None:
        """The nearest earlier period of the same length that has news."""
        at = bisect_left(self._days, period.first)
        if at == 0:
            return None
        earlier = self._days[at - 1]
        adjacent = period.shifted(-period.length)
        return adjacent if earlier in adjacent else Period.ending(earlier, period.length)

    def after(self, period: Period) -> Period | None:
        at = bisect_right(self._days, period.last)
        if at == len(self._days):
            return None
        later = self._days[at]
        adjacent = period.shifted(period.length)
        return adjacent if later in adjacent else period.shifted((later - period.first).days)

    @cached_property
    def _days(self) -> list[date]:
        return list(self.counts)

    @cached_property
    def _sizes(self) -> list[int]:
        return list(self.counts.values())

    def _is_stray(self, day: date) -> bool:
        """One story, with no other within a week."""
        if self.counts[day] > 1:
            return False
        return self.stories_in(Period(day, day).widened(2 * _WEEK + 1)) == 1


def stories_per_day(connection: Connection, audience: Audience) -> DayCounts:
    counted = select(*day_counts.c["day", "stories"]).where(visible(day_counts, audience))
    days, stories = fetch_columns(connection, counted.where(day_counts.c.stories > 0))
    days, places = np.unique(days, return_inverse=True)
    sums = np.bincount(places, stories).astype(np.int64)
    return dict(zip(map(date.fromordinal, days.tolist()), sums.tolist(), strict=True))


def _typical(counts: list[int]) -> int:
    """The size of the day on which the median story falls."""
    ordered, half = sorted(counts), sum(counts) / 2
    return next(n for n, total in zip(ordered, accumulate(ordered), strict=True) if total >= half)
