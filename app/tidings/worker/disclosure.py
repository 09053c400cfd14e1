"""Disclosure: pending stories are taken in batches, and the stages are called in order.

A batch depends only on what is stored, and is committed whole. So live news, a bulk import and a
rebuild take one path, and a run that is killed loses no more than the batch it was working on.
"""

from collections.abc import Sequence
from functools import partial

from tidings.clustering.evidence import HORIZON
from tidings.labels.collection import Collection
from tidings.model.analysis import Analysis
from tidings.model.card import cards_of
from tidings.model.change import Change
from tidings.model.seat import Seat
from tidings.settings import Settings
from tidings.store import counters, window
from tidings.store.bulk import prefer_indexes
from tidings.store.committing import commit_change
from tidings.store.database import Database
from tidings.store.generation import LIVE, Generation
from tidings.store.pending import Arrival, next_pending
from tidings.store.search.mirror import take_revision
from tidings.store.withdrawal import set_aside
from tidings.worker.analysing import settle_names
from tidings.worker.batch import Batch, days_around
from tidings.worker.bursts import refresh_bursts
from tidings.worker.executor import Failure, Pool
from tidings.worker.labelling import label_cards
from tidings.worker.linking import link_dossiers
from tidings.worker.lookahead import BATCHES_AHEAD, Lookahead
from tidings.worker.placing import gather_members, place_arrivals

_STALE_GROUPS = 1_000  # relabelled per batch
_BURST_DAYS = 180  # a refresh regroups weeks around its days, so a long import lets them mount up


class Disclosure:
    """Only the owner of the clustering lock may use one."""

    def __init__(self, settings: Settings, pool: Pool, generation: Generation = LIVE) -> None:
        self._settings, self._pool, self._generation = settings, pool, generation
        self._lookahead = Lookahead(pool, generation)
        self._analyses: dict[int, Analysis] = {}

    def step(self, database: Database) -> bool:
        """Do one batch. False means that there was nothing to do."""
        change = self._plan(database)
        if change is None or self._commit(database, change):
            self._lookahead.lengthen()
        else:
            # A correction got in between. The second try cannot be overtaken.
            self._lookahead.shorten()
            for story_id in change.analysed:
                del self._analyses[story_id]
            with database.held() as alone:
                if change := self._plan(alone):
                    self._commit(alone, change)
        return self._refresh_bursts(database) or change is not None

    def _commit(self, database: Database, change: Change) -> bool:
        with database.write() as connection:
            return commit_change(connection, self._generation, change)

    def _plan(self, database: Database) -> Change | None:
        with database.read() as snapshot:
            prefer_indexes(snapshot)
            change = Change(counters.current(snapshot, "correction"))
            batch = Batch(database, snapshot, self._generation, change, self._analyses)
            stale = partial(window.next_stale, snapshot, self._generation, limit=_STALE_GROUPS)
            dossiers, storylines = stale("dossier"), stale("storyline")
            arrivals = self._lookahead.next_batch(snapshot)
            if not (arrivals or dossiers or storylines):
                return None
            self._lookahead.fill(snapshot, BATCHES_AHEAD - 1)

            if arrivals := self._analyse(batch, arrivals):
                known = self._load_window(batch, [arrival.window_day for arrival in arrivals])
                place_arrivals(batch, arrivals, known)
                gather_members(batch, dossiers)
            else:
                gather_members(batch, dossiers)
                ends = (seats[-1].window_day for seats in change.members.values() if seats)
                self._load_window(batch, sorted(ends)[-1:])

            collection = Collection.of(self._analyses.values())
            label = partial(label_cards, batch, self._pool, collection=collection)
            change.dossiers.cards = {d: cards_of(seats) for d, seats in change.members.items()}
            finish_dossiers = label("dossier", change.dossiers.cards)
            link_dossiers(batch, storylines)
            finish_storylines = label("storyline", change.storylines.cards)
            finish_dossiers()
            finish_storylines()
            self._lookahead.fill(snapshot, BATCHES_AHEAD)  # work for the pool during the commit
            return change

    def _analyse(self, batch: Batch, arrivals: Sequence[Arrival]) -> list[Arrival]:
        """Those that could be analysed. The others are set aside."""
        failed = {}
        for arrival, result in zip(arrivals, self._lookahead.results(arrivals), strict=True):
            if isinstance(result, Failure):
                failed[arrival.id] = f"its analysis failed ({result.reason})"
            else:
                batch.change.analysed[arrival.id] = result
                batch.change.queued[arrival.id] = arrival.queued
                self._analyses[arrival.id] = result[0]
        if failed:
            with batch.database.write() as connection:
                set_aside(connection, failed)
        batch.change.verdicts = settle_names(
            self._pool,
            [analysis for analysis, _ in batch.change.analysed.values()],
            partial(window.load_verdicts, batch.snapshot, self._generation),
            window.load_name_rules(batch.snapshot),
            self._settings.cache,
        )
        return [arrival for arrival in arrivals if arrival.id not in failed]

    def _load_window(self, batch: Batch, days: Sequence[int]) -> list[Seat]:
        """The placed stories around these days. Only their analyses stay in memory."""
        seats = window.seats_on(batch.snapshot, self._generation, days_around(days, HORIZON))
        known = [seat for seat in seats if seat.story_id not in batch.change.analysed]
        in_window = {*batch.change.analysed, *(seat.story_id for seat in known)}
        for story_id in self._analyses.keys() - in_window:
            del self._analyses[story_id]
        batch.need_analyses(in_window)
        return known

    def _refresh_bursts(self, database: Database) -> bool:
        with database.read() as snapshot:
            correction = counters.current(snapshot, "correction")
            days = window.list_stale_days(snapshot, self._generation)
            if len(days) < _BURST_DAYS and next_pending(snapshot, self._generation, 1):
                return False
        for start in range(0, len(days), 2 * _BURST_DAYS):
            some = days[start : start + 2 * _BURST_DAYS]
            refresh_bursts(database, self._pool, self._generation, some)
            with database.write() as connection:
                window.clear_stale_days(connection, self._generation, some, correction)
                take_revision(connection, ())
        return bool(days)
