"""Hits over time, for one query or for several side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from tidings.model.period import DayCounts, Period
from tidings.query.tree import Query
from tidings.store.audience import Audience
from tidings.store.search.hits import Hits, find

MOST_COMPARED = 5
_STRAYS = 0.02  # the share of hits at either end that may be left off the chart
_STRETCH = 3  # but only if they would make it this many times as long


@dataclass(frozen=True)
class Line:
    """`total` includes undated stories, which no day has."""

    query: str
    total: int
    days: DayCounts

    @classmethod
    def of(cls, query: str, hits: Hits) -> "Line":
        return cls(query, len(hits), hits.per_day())


def coverage(connection: Connection, scope: Query, audience: Audience) -> DayCounts:
    """What shares are shares of."""
    return find(connection, scope, audience).per_day()


def main_period(lines: Sequence[Line]) -> Period | None:
    """The days that have hits, without a few strays that would squeeze all the others together."""
    spans = [_main_days(line.days) for line in lines if line.days]
    if not spans:
        return None
    return Period.of_ordinals(min(first for first, _ in spans), max(last for _, last in spans))


def _main_days(counts: DayCounts) -> tuple[int, int]:
    days = [day.toordinal() for day in counts]
    shares = np.cumsum(list(counts.values())) / sum(counts.values())
    first, last = (days[at] for at in np.searchsorted(shares, (_STRAYS, 1 - _STRAYS)))
    reach = (_STRETCH - 1) * max(last - first, 14) // 2
    near = [day for day in days if first - reach <= day <= last + reach]
    return near[0], near[-1]
