"""The stories that match a query, as columns to count and rank."""

from dataclasses import dataclass, fields
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, Connection, Integer, cast, func, select

from tidings.model.period import DayCounts
from tidings.query.tree import Days, Near, Query, Words, all_of, conjuncts
from tidings.store.audience import Audience
from tidings.store.bulk import among
from tidings.store.search.arrays import Ints, fetch_ids, tally
from tidings.store.search.conditions import having_text, matching
from tidings.store.search.mirror import Mirror
from tidings.store.tables.derived import placements

UNDATED = 0
_FEW = 10_000  # stories that are quicker to check one by one than the whole table is

_placements = Mirror(
    select(
        placements.c["story_id", "dossier_id"],
        func.coalesce(placements.c.day, UNDATED).label("day"),
        cast(func.round(placements.c.published), BigInteger).label("published"),
        placements.c["source_id", "medium", "language"],
        func.coalesce(placements.c.copy_of, 0).label("copy_of"),
        cast(placements.c.private, Integer).label("private"),
    )
)


@dataclass(frozen=True)
class Hits:
    """One entry for each story, in no particular order."""

    ids: Ints
    dossiers: Ints
    days: Ints
    published: Ints
    sources: Ints
    media: Ints  # codes for arrays.text_of
    languages: Ints
    copy_of: Ints  # 0 for none

    def __len__(self) -> int:
        return len(self.ids)

    def where(self, chosen: NDArray[np.bool_]) -> "Hits":
        if chosen.all():
            return self
        return Hits(*(getattr(self, field.name)[chosen] for field in fields(self)))

    def per_day(self) -> DayCounts:
        days, counts = tally(self.days[self.days != UNDATED])
        return dict(zip(map(date.fromordinal, days.tolist()), counts.tolist(), strict=True))

    @cached_property
    def per_dossier(self) -> tuple[Ints, Ints]:
        return tally(self.dossiers)


def find(connection: Connection, query: Query, audience: Audience) -> Hits:
    """The same stories as `conditions.matching`, with the costly parts kept out of SQL."""
    parts = conjuncts(query)
    text = [part for part in parts if isinstance(part, Words | Near)]
    periods = [part for part in parts if isinstance(part, Days)]
    rest = all_of(*(part for part in parts if not isinstance(part, Words | Near | Days)))

    if periods and not text and not _placements.is_loaded(connection):
        rest = query

    ids = fetch_ids(connection, having_text(connection, text)) if text else None
    if rest:
        filtered = select(placements.c.story_id).where(matching(connection, rest, audience))
        if ids is not None and len(ids) <= _FEW:
            filtered = filtered.where(among(connection, placements.c.story_id, ids.tolist()))
        passed = fetch_ids(connection, filtered)
        ids = passed if ids is None else np.intersect1d(ids, passed, assume_unique=True)

    *columns, private = (
        _placements.everything(connection) if ids is None else _placements.rows_of(connection, ids)
    )
    hits = Hits(*columns)
    chosen = private == 0 if audience == "visitors" else np.ones(len(hits), bool)
    for period in periods:
        first, last = period.ordinals
        chosen &= (first <= hits.days) & (hits.days <= last)
    return hits.where(chosen)


def originals(hits: Hits) -> Ints:
    """For each hit, the hit that it is a copy of, or else itself."""
    above = np.zeros(max(hits.ids.max(initial=0), hits.copy_of.max(initial=0)) + 1, np.int64)
    above[hits.ids] = hits.ids
    first = np.where(above[hits.copy_of] > 0, hits.copy_of, hits.ids)
    above[hits.ids] = first
    # A copy of a copy stays in view, since its own original is folded away.
    return np.where(above[first] == first, first, hits.ids)
