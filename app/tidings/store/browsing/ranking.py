"""The dossiers or storylines of some stories, in order."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from tidings.model.paging import Page
from tidings.query.tree import Query
from tidings.store.audience import Audience, visible
from tidings.store.browsing.remembering import remembered
from tidings.store.bulk import among
from tidings.store.cards import Card, load_mixed_cards
from tidings.store.search.arrays import Ints, fetch_columns
from tidings.store.search.hits import UNDATED, Hits, find
from tidings.store.search.ranking import best_first
from tidings.store.tables.base import Group
from tidings.store.tables.derived import dossier_cards, dossiers

Order = Literal["size", "growth", "recency", "oldest"]
Grouping = Literal["events", "storylines"]
Sizes = Literal["several", "single", "all"]

GROWTH_DAYS = 2  # one day alone is often a morning's worth
_FEW = 5000  # dossiers that are quicker to look up one by one than to scan for


@dataclass(frozen=True)
class Ranked:
    """The counts are of the chosen stories only; the card's are of all."""

    card: Card
    stories: int
    reports: int
    growth: int  # reports on the last two days with news, less those on the two before


Listing = Page[Ranked]


@dataclass
class Ranking:
    """Groups are numbered: a dossier by twice its id, a storyline by twice its id plus one."""

    connection: Connection
    audience: Audience
    hits: Hits
    grouping: Grouping = "events"

    @classmethod
    def of(
        cls, connection: Connection, audience: Audience, query: Query, grouping: Grouping = "events"
    ) -> "Ranking":
        return cls(connection, audience, find(connection, query, audience), grouping)

    def listing(self, order: Order, sizes: Sizes, number: int, size: int) -> Listing:
        groups = self._of_size(sizes)
        first, second = (key[groups] for key in self._keys(order))
        chosen = groups[best_first(first, second, -groups, number * size)[(number - 1) * size :]]
        keys: dict[tuple[Group, int], int] = {
            ("storyline" if group % 2 else "dossier", group // 2): group
            for group in chosen.tolist()
        }
        cards = load_mixed_cards(self.connection, self.audience, keys)
        counts = self._stories, self._reports, self._growth
        items = [
            Ranked(card, *(int(each[keys[card.kind, card.id]]) for each in counts))
            for card in cards
        ]
        return Page(items, len(groups), number, size)

    def count(self, sizes: Sizes) -> int:
        return len(self._of_size(sizes))

    def _of_size(self, sizes: Sizes) -> Ints:
        if sizes == "all":
            return self._present
        return self._present[self._is_single if sizes == "single" else ~self._is_single]

    def _keys(self, order: Order) -> tuple[NDArray[Any], NDArray[Any]]:
        match order:
            case "size":
                return self._reports, np.arange(len(self._stories))  # of equals, the last begun
            case "growth":
                return self._growth, self._reports
            case "recency":
                return self._latest(self.hits.published), self._reports
            case "oldest":
                return self._latest(-self.hits.published), self._reports

    @cached_property
    def _groups(self) -> Ints:
        """For each hit."""
        if self.grouping == "events":
            return 2 * self.hits.dossiers
        ids, _ = self.hits.per_dossier
        linked = select(*dossiers.c["id", "storyline_id"]).where(dossiers.c.storyline_id > 0)
        if len(ids) <= _FEW:
            linked = linked.where(among(self.connection, dossiers.c.id, ids.tolist()))
        fetch = partial(fetch_columns, self.connection, linked)
        members, storylines = (
            fetch() if len(ids) <= _FEW else remembered(self.connection, "storylines", fetch)
        )
        group_of = 2 * np.arange(max(ids.max(initial=0), members.max(initial=0)) + 1)
        group_of[members] = 2 * storylines + 1
        return group_of[self.hits.dossiers]

    @cached_property
    def _stories(self) -> Ints:
        return np.bincount(self._groups)

    @cached_property
    def _present(self) -> Ints:
        return np.flatnonzero(self._stories)

    @cached_property
    def _is_report(self) -> NDArray[np.bool_]:
        """A copy counts only where its original is not among the stories."""
        return np.isin(self.hits.copy_of, self.hits.ids, invert=True, kind="table")

    @cached_property
    def _reports(self) -> Ints:
        copies = np.bincount(self._groups[~self._is_report], minlength=len(self._stories))
        return self._stories - copies

    @cached_property
    def _growth(self) -> Ints:
        days = self.hits.days
        latest = np.flatnonzero(np.bincount(days))[::-1][: 2 * GROWTH_DAYS]
        growth = np.zeros_like(self._stories)
        for place, day in enumerate(latest[latest != UNDATED]):
            reported = self._groups[(days == day) & self._is_report]
            np.add.at(growth, reported, 1 if place < GROWTH_DAYS else -1)
        return growth

    @cached_property
    def _is_single(self) -> NDArray[np.bool_]:
        """For each group present: whether it has no other story, chosen or not."""
        groups = self._present
        single: NDArray[np.bool_] = (self._stories[groups] == 1) & (groups % 2 == 0)
        ids = groups[single] // 2
        if len(ids) > _FEW:
            single[single] = (
                np.bincount(find(self.connection, None, self.audience).dossiers)[ids] == 1
            )
        else:
            cards = dossier_cards.c
            bigger = select(cards.id).where(
                among(self.connection, cards.id, ids.tolist()),
                cards.size > 1,
                visible(dossier_cards, self.audience),
            )
            single[single] = ~np.isin(ids, fetch_columns(self.connection, bigger)[0])
        return single

    def _latest(self, moments: Ints) -> NDArray[np.float64]:
        """Groups without a dated story come last."""
        latest = np.full(len(self._stories), -np.inf)
        np.maximum.at(latest, self._groups, np.where(self.hits.days == UNDATED, -np.inf, moments))
        return latest
