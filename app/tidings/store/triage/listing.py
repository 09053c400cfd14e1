"""The dossiers that have stories an account has not read."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sqlalchemy import Connection

from tidings.query.tree import Query, all_of
from tidings.store.browsing.story_rows import StoryRow, load_story_rows
from tidings.store.cards import Card, load_cards
from tidings.store.search.arrays import Ints, is_among
from tidings.store.search.hits import UNDATED, Hits, find
from tidings.store.search.mirrored import STORYLINES
from tidings.store.subjects import Subject
from tidings.store.triage.marks import read_stories
from tidings.store.triage.mutes import muted_subjects, unmuted
from tidings.store.triage.visits import Visit, arrived_after
from tidings.store.watches import watches_of

# A rank is one number, small enough for JavaScript: watched, then new reports, then the id.
_ID_BITS, _REPORT_BITS = 31, 21
HIGHEST_RANK = 2 ** (_ID_BITS + _REPORT_BITS + 1)


@dataclass(frozen=True)
class Fresh:
    """A dossier with `stories` new stories, of which `latest` is the last."""

    card: Card
    stories: int
    is_new: bool  # or else it has grown
    watched: bool
    in_watched_storyline: bool
    latest: StoryRow


@dataclass(frozen=True)
class FreshList:
    """Pass `next` as `after` for more: unlike a page number, it survives marking these as read."""

    items: list[Fresh]
    total: int
    stories: int
    remaining: int
    next: int | None


@dataclass
class Triage:
    """What is new on one desk since the arrival counter stood at `since`."""

    connection: Connection
    account_id: int
    visit: Visit
    query: Query
    since: int

    @cached_property
    def unread(self) -> Hits:
        """Whenever they arrived."""
        hits = self._all_unread
        if query := all_of(self.query, unmuted(self.connection, self.account_id)):
            wanted = find(self.connection, all_of(query, self.visit.period), "members")
            hits = hits.where(is_among(hits.ids, wanted.ids))
        muted = muted_subjects(self.connection, self.account_id) - self._watched
        hidden = np.setdiff1d(self._dossiers_of(muted), self._named(self._watched))
        return hits.where(~is_among(hits.dossiers, hidden))

    @cached_property
    def fresh(self) -> Hits:
        return self.unread_since(self.since)

    def unread_since(self, cursor: int) -> Hits:
        return self.unread.where(arrived_after(self.connection, self.unread.ids, cursor))

    def listing(self, after: int | None, size: int) -> FreshList:
        fresh = self.fresh
        ids, counts = fresh.per_dossier
        watched = self._dossiers_of(self._watched)
        reports = np.bincount(fresh.dossiers, fresh.copy_of == 0)[ids].astype(np.int64)
        weight = is_among(ids, watched).astype(np.int64) << _REPORT_BITS | reports
        ranks = np.sort(weight << _ID_BITS | ids)[::-1]
        ranks = ranks[ranks < (after or HIGHEST_RANK)]
        shown = (ranks[:size] & 2**_ID_BITS - 1).tolist()

        cards = load_cards(self.connection, "members", "dossier", shown)
        latest = self._latest_stories(shown)
        # The desk may see only some of a dossier's new stories.
        whole = self._all_unread.where(is_among(self._all_unread.dossiers, np.array(shown, int)))
        arrived = whole.dossiers[arrived_after(self.connection, whole.ids, self.since)]
        items = [
            Fresh(
                card,
                stories=int(counts[np.searchsorted(ids, card.id)]),
                is_new=int((arrived == card.id).sum()) == card.size,
                watched=Subject("dossier", card.id) in self._watched,
                in_watched_storyline=Subject("storyline", card.storyline or 0) in self._watched,
                latest=latest[card.id],
            )
            for card in cards
        ]
        remaining = len(ranks[size:])
        onward = int(ranks[size - 1]) if remaining else None
        return FreshList(items, len(ids), len(fresh), remaining, onward)

    def count_history(self) -> int:
        """Stories that arrived since, but were published too long ago to be news."""
        if not 0 < self.since < self.visit.arrival or self.visit.first_day is None:
            return 0
        every = find(self.connection, None, "members")
        old = (every.days != UNDATED) & (every.days < self.visit.first_day.toordinal())
        return int(arrived_after(self.connection, every.ids[old], self.since).sum())

    @cached_property
    def _all_unread(self) -> Hits:
        hits = find(self.connection, self.visit.period, "members")
        read = is_among(hits.ids, read_stories(self.connection, self.account_id))
        return hits.where(self.visit.is_news(hits) & ~read)

    @cached_property
    def _watched(self) -> set[Subject]:
        return {watch.subject for watch in watches_of(self.connection, self.account_id)}

    def _named(self, subjects: Collection[Subject]) -> Ints:
        return np.array([each.id for each in subjects if each.kind == "dossier"], np.int64)

    def _dossiers_of(self, subjects: Collection[Subject]) -> Ints:
        if not (lines := [each.id for each in subjects if each.kind == "storyline"]):
            return self._named(subjects)
        within = STORYLINES.rows_where(self.connection, "storyline_id", lines)
        return np.append(self._named(subjects), within["dossier_id"])

    def _latest_stories(self, dossier_ids: list[int]) -> dict[int | None, StoryRow]:
        """A copy only for want of a report."""
        hits = self.fresh.where(is_among(self.fresh.dossiers, np.array(dossier_ids, int)))
        order = np.lexsort((hits.ids, hits.published, hits.copy_of == 0))
        last = dict(zip(hits.dossiers[order].tolist(), hits.ids[order].tolist(), strict=True))
        rows = load_story_rows(self.connection, "members", list(last.values()))
        return {row.dossier: row for row in rows}
