"""The stories that match a query, as columns to count and rank."""

from dataclasses import dataclass, fields
from datetime import date
from functools import cache, cached_property, reduce
from operator import and_, or_

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, Connection, Integer, Select, cast, func, select

from tidings.model.period import DayCounts
from tidings.query.tree import (
    And,
    Days,
    Filter,
    Near,
    Node,
    Not,
    Or,
    Query,
    Within,
    Words,
    split_text,
)
from tidings.store.audience import Audience
from tidings.store.search.arrays import Ints, code_of, fetch_ids, tally
from tidings.store.search.conditions import matching
from tidings.store.search.memberships import having_text, membership
from tidings.store.search.mirror import Mirror
from tidings.store.tables.derived import placements

UNDATED = 0

_placements = Mirror(
    select(
        *placements.c["story_id", "dossier_id"],
        func.coalesce(placements.c.day, UNDATED).label("day"),
        cast(func.round(placements.c.published), BigInteger).label("published"),
        *placements.c["source_id", "medium", "language"],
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
        places = np.flatnonzero(chosen)
        return Hits(*(getattr(self, field.name)[places] for field in fields(self)))

    def per_day(self) -> DayCounts:
        days, counts = tally(self.days[self.days != UNDATED])
        return dict(zip(map(date.fromordinal, days.tolist()), counts.tolist(), strict=True))

    @cached_property
    def per_dossier(self) -> tuple[Ints, Ints]:
        return tally(self.dossiers)


def find(connection: Connection, query: Query, audience: Audience) -> Hits:
    """The same stories as `conditions.matching`: the database lists ids, NumPy combines them."""
    text, rest = split_text(query)
    evaluation = _Evaluation(connection, audience)
    if text:
        ids: Ints | None = fetch_ids(connection, having_text(connection, text))
    else:
        ids = next((some for part in rest if (some := evaluation.bound(part)) is not None), None)
    if ids is None and query and not _placements.is_loaded(connection):
        filtered = select(placements.c.story_id).where(matching(connection, query, audience))
        ids, rest = fetch_ids(connection, filtered), []

    columns = (
        _placements.everything(connection) if ids is None else _placements.rows_of(connection, ids)
    )
    named = dict(zip(_placements.names, columns, strict=True))
    chosen = evaluation.holds(And(tuple(rest)), named)
    if audience == "visitors":
        chosen &= named["private"] == 0
    return Hits(*columns[:-1]).where(chosen)


class _Evaluation:
    def __init__(self, connection: Connection, audience: Audience) -> None:
        self._connection = connection
        self._audience = audience
        self._members = cache(self._read_members)

    def bound(self, node: Node) -> Ints | None:
        """Stories outside which nothing matches, if the query names any."""
        if isinstance(node, Or) and node.parts:
            bounds = [ids for part in node.parts if (ids := self.bound(part)) is not None]
            return tally(np.concatenate(bounds))[0] if len(bounds) == len(node.parts) else None
        if isinstance(node, And | Or | Not | Days):
            return None
        name, members = self._members(node)
        return members if name == "story_id" else None

    def holds(self, node: Node, columns: dict[str, Ints]) -> NDArray[np.bool_]:
        every = np.ones(len(columns["story_id"]), bool)
        match node:
            case And(parts):
                return reduce(and_, (self.holds(part, columns) for part in parts), every)
            case Or(parts):
                return reduce(or_, (self.holds(part, columns) for part in parts), ~every)
            case Not(part):
                return ~self.holds(part, columns)
            case Days():
                first, last = node.ordinals
                return (first <= columns["day"]) & (columns["day"] <= last)
        name, members = self._members(node)
        return np.isin(columns[name], members)

    def _read_members(self, leaf: Words | Near | Within | Filter) -> tuple[str, Ints]:
        wanted = membership(self._connection, leaf, self._audience)
        if isinstance(wanted.members, Select):
            return wanted.column.name, fetch_ids(self._connection, wanted.members)
        return wanted.column.name, np.fromiter(map(code_of, wanted.members), np.int64)


def originals(hits: Hits) -> Ints:
    """For each hit, the hit that it is a copy of, or else itself."""
    above = np.zeros(max(hits.ids.max(initial=0), hits.copy_of.max(initial=0)) + 1, np.int64)
    above[hits.ids] = hits.ids
    first = np.where(above[hits.copy_of] > 0, hits.copy_of, hits.ids)
    above[hits.ids] = first
    # A copy of a copy stays in view, since its own original is folded away.
    return np.where(above[first] == first, first, hits.ids)
