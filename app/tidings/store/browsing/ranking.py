"""The dossiers or storylines of some stories, in order."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from tidings.model.paging import Page
from tidings.query.tree import Query
from tidings.store.audience import Audience, visible
from tidings.store.bulk import among
from tidings.store.cards import Card, load_mixed_cards
from tidings.store.search.arrays import Ints, Mask, fetch_ids, is_among, looked_up, tally
from tidings.store.search.hits import UNDATED, Hits, find
from tidings.store.search.mirrored import STORYLINES
from tidings.store.search.ranking import best_first
from tidings.store.tables.base import Group
from tidings.store.tables.derived import dossier_cards

Order = Literal["size", "growth", "recency", "oldest"]
Grouping = Literal["events", "storylines"]
Sizes = Literal["several", "single", "all"]

GROWTH_DAYS = 2  # one day alone is often a morning's worth
_FEW = 5000  # dossiers whose cards are read sooner than all placements are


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
    """Groups are numbered: a dossier by twice its id, a storyline by twice its id plus one.

    Arrays of counts have an entry for each group that is present, in order of their numbers.
    """

    connection: Connection
    audience: Audience
    hits: Hits
    grouping: Grouping = "events"

    @classmethod
    def of(
        cls, connection: Connection, audience: Audience, query: Query, grouping: Grouping = "events"
    ) -> "Ranking":
        return cls(connection, audience, find(connection, query, audience), grouping)

    def best(self, order: Order, sizes: Sizes, count: int) -> dict[tuple[Group, int], int]:
        """The first groups in this order, each with its place in the counts."""
        places = self._of_size(sizes)
        first, second = (key[places] for key in self._keys(order))
        chosen = places[best_first(first, second, -places, count)]
        return {
            ("storyline" if group % 2 else "dossier", group // 2): place
            for group, place in zip(self._groups[chosen].tolist(), chosen.tolist(), strict=True)
        }

    def listing(self, order: Order, sizes: Sizes, number: int, size: int) -> Listing:
        keys = self.best(order, sizes, number * size)
        cards = load_mixed_cards(self.connection, self.audience, list(keys)[(number - 1) * size :])
        counts = self._stories, self._reports, self._growth
        items = [
            Ranked(card, *(int(each[keys[card.kind, card.id]]) for each in counts))
            for card in cards
        ]
        return Page(items, self.count(sizes), number, size)

    def count(self, sizes: Sizes) -> int:
        return len(self._of_size(sizes))

    def _of_size(self, sizes: Sizes) -> Ints:
        if sizes == "all":
            return np.arange(len(self._groups))
        return np.flatnonzero(self._is_single if sizes == "single" else ~self._is_single)

    def _keys(self, order: Order) -> tuple[NDArray[Any], NDArray[Any]]:
        match order:
            case "size":
                return self._reports, self._groups  # of equals, the last begun
            case "growth":
                return self._growth, self._reports
            case "recency":
                return self._latest(self.hits.published), self._reports
            case "oldest":
                return self._latest(-self.hits.published), self._reports

    @cached_property
    def _grouped(self) -> tuple[Ints, Ints, Ints]:
        """The groups, their numbers of hits, and for each hit the place of its group."""
        ids, sizes = self.hits.per_dossier
        if self.grouping == "events":
            return 2 * ids, sizes, self.hits.dossier_places
        storylines = looked_up(ids, *STORYLINES.rows_of(self.connection, ids))
        numbers = np.where(storylines > 0, 2 * storylines + 1, 2 * ids)
        groups, _ = tally(numbers)
        places = looked_up(numbers, groups, np.arange(len(groups)))[self.hits.dossier_places]
        return groups, np.bincount(places), places

    @property
    def _groups(self) -> Ints:
        return self._grouped[0]

    @property
    def _stories(self) -> Ints:
        return self._grouped[1]

    @property
    def _places(self) -> Ints:
        return self._grouped[2]

    @cached_property
    def _reports(self) -> Ints:
        """A copy counts only where its original is not among the stories."""
        copies = np.bincount(self._places[self.hits.copies], minlength=len(self._groups))
        return self._stories - copies

    @cached_property
    def _growth(self) -> Ints:
        days, _ = tally(self.hits.days)
        latest = days[days != UNDATED][-2 * GROWTH_DAYS :]
        if not len(latest):
            return np.zeros_like(self._stories)
        reported = self.hits.days >= latest[0]
        reported[self.hits.copies] = False
        recent = np.flatnonzero(reported)
        signs = np.where(self.hits.days[recent] >= latest[-GROWTH_DAYS:][0], 1, -1)
        return np.bincount(self._places[recent], signs, len(self._groups)).astype(np.int64)

    @cached_property
    def _is_single(self) -> Mask:
        """For each group: whether it has no other story, chosen or not."""
        single: Mask = (self._stories == 1) & (self._groups & 1 == 0)
        alone = np.flatnonzero(single)
        ids = self._groups[alone] >> 1
        single[alone] = ~is_among(ids, self._bigger_than_one(ids))
        return single

    def _bigger_than_one(self, dossier_ids: Ints) -> Ints:
        """It may list others too."""
        if len(dossier_ids) > _FEW:
            sizes = np.bincount(find(self.connection, None, self.audience).dossiers)
            return np.flatnonzero(sizes > 1)
        cards = dossier_cards.c
        bigger = select(cards.id).where(cards.size > 1, visible(dossier_cards, self.audience))
        asked = among(self.connection, cards.id, dossier_ids.tolist())
        return fetch_ids(self.connection, bigger.where(asked))

    def _latest(self, moments: Ints) -> NDArray[np.float64]:
        """Groups without a dated story come last."""
        latest = np.full(len(self._groups), -np.inf)
        np.maximum.at(latest, self._places, np.where(self.hits.days == UNDATED, -np.inf, moments))
        return latest
