"""The stories that match a query, as columns to count and rank."""

from collections.abc import Collection
from datetime import date
from functools import cache, cached_property, reduce
from operator import and_, or_

import numpy as np
from sqlalchemy import Connection, Select, select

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
    conjuncts,
)
from tidings.store.audience import Audience
from tidings.store.search.arrays import Ints, Mask, codes_of, fetch_ids, is_among, looked_up, tally
from tidings.store.search.conditions import matching
from tidings.store.search.memberships import membership
from tidings.store.search.mirrored import PLACEMENTS, UNDATED
from tidings.store.search.postings import stories_with
from tidings.store.search.rows import Rows
from tidings.store.tables.derived import placements

__all__ = ["UNDATED", "Hits", "find", "stories_of_dossiers"]


def _column(name: str) -> cached_property[Ints]:
    return cached_property(lambda hits: hits.rows[name])


class Hits:
    """One entry for each story, in order of their ids."""

    ids = _column("story_id")
    dossiers = _column("dossier_id")
    days = _column("day")
    published = _column("published")
    sources = _column("source_id")
    media = _column("medium")  # codes for arrays.text_of
    languages = _column("language")
    copy_of = _column("copy_of")  # 0 for none

    def __init__(self, rows: Rows) -> None:
        self.rows = rows

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, chosen: Mask) -> "Hits":
        rows = self.rows.where(chosen)
        return self if rows is self.rows else Hits(rows)

    def per_day(self) -> DayCounts:
        days, counts = tally(self.days)
        counted = zip(days.tolist(), counts.tolist(), strict=True)
        return {date.fromordinal(day): count for day, count in counted if day != UNDATED}

    @cached_property
    def per_dossier(self) -> tuple[Ints, Ints]:
        """The dossiers, ascending, and how many of the hits each has."""
        return tally(self.dossiers)

    @cached_property
    def dossier_places(self) -> Ints:
        """For each hit, where its dossier is in `per_dossier`."""
        ids, _ = self.per_dossier
        return looked_up(self.dossiers, ids, np.arange(len(ids)))

    @cached_property
    def copies(self) -> Ints:
        """The places of the hits that are copies of other hits."""
        copies = np.flatnonzero(self.copy_of > 0)
        return copies[is_among(self.copy_of[copies], self.ids)]


def find(connection: Connection, query: Query, audience: Audience) -> Hits:
    """The same stories as `conditions.matching`: the database lists ids, NumPy combines them."""
    evaluation, rest = _Evaluation(connection, audience), list(conjuncts(query))
    bounded = ((part, some) for part in rest if (some := evaluation.bound(part)) is not None)
    first, ids = next(bounded, (None, None))
    if isinstance(first, Words | Near | Filter):
        rest.remove(first)
    if ids is None and query and not PLACEMENTS.is_loaded(connection):
        filtered = select(placements.c.story_id).where(matching(connection, query, audience))
        ids, rest = fetch_ids(connection, filtered), []

    rows = PLACEMENTS.everything(connection) if ids is None else PLACEMENTS.rows_of(connection, ids)
    for part in rest:
        rows = rows.where(evaluation.holds(part, rows)) if len(rows) else rows
    return _seen_by(audience, rows)


def stories_of_dossiers(connection: Connection, audience: Audience, ids: Collection[int]) -> Hits:
    return _seen_by(audience, PLACEMENTS.rows_where(connection, "dossier_id", ids))


def _seen_by(audience: Audience, rows: Rows) -> Hits:
    return Hits(rows.where(rows["private"] == 0) if audience == "visitors" else rows)


class _Evaluation:
    def __init__(self, connection: Connection, audience: Audience) -> None:
        self._connection = connection
        self._audience = audience
        self._members = cache(self._read_members)

    def bound(self, node: Node) -> Ints | None:
        """Stories outside which nothing matches, if the query names any."""
        if isinstance(node, Or) and node.parts:
            bounds = [ids for part in node.parts if (ids := self.bound(part)) is not None]
            return np.concatenate(bounds) if len(bounds) == len(node.parts) else None
        if isinstance(node, And | Or | Not | Days):
            return None
        name, members = self._members(node)
        return members if name == "story_id" and isinstance(members, np.ndarray) else None

    def holds(self, node: Node, rows: Rows) -> Mask:
        every = np.ones(len(rows), bool)
        match node:
            case And(parts):
                return reduce(and_, (self.holds(part, rows) for part in parts), every)
            case Or(parts):
                return reduce(or_, (self.holds(part, rows) for part in parts), ~every)
            case Not(part):
                return ~self.holds(part, rows)
            case Days():
                (first, last), days = node.ordinals, rows["day"]
                return (first <= days) & (days <= last)
        name, members = self._members(node)
        if isinstance(members, np.ndarray):
            return is_among(rows[name], members)
        return np.isin(rows[name], codes_of(members))  # texts have codes once the rows are read

    def _read_members(
        self, leaf: Words | Near | Within | Filter
    ) -> tuple[str, Ints | Collection[int] | Collection[str]]:
        if isinstance(leaf, Words | Near):
            return "story_id", stories_with(self._connection, leaf)
        wanted = membership(self._connection, leaf, self._audience)
        name = wanted.column.name
        if wanted.mirrored:
            mirror, column, values = wanted.mirrored
            if mirror.is_loaded(self._connection):
                return name, mirror.rows_where(self._connection, column, values)[name]
        if isinstance(wanted.members, Select):
            return name, fetch_ids(self._connection, wanted.members)
        return name, wanted.members
