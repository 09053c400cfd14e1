"""The coordinator: it takes pending stories in batches and calls the stages in order.

A batch depends only on what is stored, and is committed whole. So live news, a bulk import and a
rebuild take one path, and a run that is killed loses no more than the batch it was working on.
"""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from sqlalchemy import Connection

from tidings.clustering.evidence import HORIZON
from tidings.labels.collection import Collection
from tidings.model.analysis import Analysis
from tidings.model.change import Change
from tidings.settings import Settings
from tidings.store import counters, window
from tidings.store.committing import commit_change
from tidings.store.database import Database
from tidings.store.generation import LIVE, Generation
from tidings.store.pending import Arrival, load_arrivals, next_pending
from tidings.store.search.mirror import take_revision
from tidings.store.withdrawal import exclude
from tidings.worker.analysing import Analysed, settle_names, start_analysis
from tidings.worker.batch import Batch, days_around
from tidings.worker.bursts import refresh_bursts
from tidings.worker.executor import Failure, Pool, Work
from tidings.worker.labelling import label_groups
from tidings.worker.linking import link_dossiers
from tidings.worker.placing import gather_members, place_arrivals

BATCH_STORIES = 3_000  # larger batches redo less of the window, but make other writers wait longer
_BATCH_CHARACTERS = 12_000_000
_WINDOW_STORIES = 25_000  # late stories from all over an archive must not load all of it
_STALE_GROUPS = 500
_BURST_DAYS = 90  # during a long import, bursts are refreshed once this many days have changed


class Disclosure:
    """Only the owner of the clustering lock may use one."""

    def __init__(self, settings: Settings, pool: Pool, generation: Generation = LIVE) -> None:
        self._settings, self._pool, self._generation = settings, pool, generation
        self._analyses: dict[int, Analysis] = {}
        self._arrivals: dict[int, Arrival] = {}
        self._analysed: dict[int, Analysed | Failure] = {}
        self._running: list[tuple[list[Arrival], Work[tuple[str, str], Analysed]]] = []

    def step(self, database: Database) -> bool:
        """Do one batch. False means that there was nothing to do."""
        change = self._plan(database)
        if change is not None:
            with database.write() as connection:
                committed = commit_change(connection, self._generation, change)
            if not committed:
                # A correction got in between. The second try cannot be overtaken.
                self._analyses.clear()
                with database.held() as alone:
                    return self.step(alone)
        return self._refresh_bursts(database, idle=change is None) or change is not None

    def _plan(self, database: Database) -> Change | None:
        with database.read() as snapshot:
            change = Change(counters.current(snapshot, "correction"))
            batch = Batch(database, snapshot, self._generation, change, self._analyses)
            stale = partial(window.next_stale, snapshot, self._generation, limit=_STALE_GROUPS)
            dossiers, storylines = stale("dossier"), stale("storyline")
            arrivals = self._choose_arrivals(snapshot)
            if not (arrivals or dossiers or storylines):
                return None
            arrivals = self._analyse(batch, arrivals)

            if not arrivals:
                gather_members(batch, dossiers)
            days = [arrival.window_day for arrival in arrivals]
            days += [seats[-1].window_day for seats in change.dossiers.members.values() if seats][
                :1
            ]
            seats = window.seats_on(snapshot, self._generation, days_around(days, HORIZON))
            known = [seat for seat in seats if seat.story_id not in change.analysed]
            in_window = {*change.analysed, *(seat.story_id for seat in known)}
            for story_id in self._analyses.keys() - in_window:
                del self._analyses[story_id]
            batch.need_analyses(in_window)
            if arrivals:
                place_arrivals(batch, arrivals, known)
                gather_members(batch, dossiers)

            collection = Collection.of([self._analyses[each] for each in sorted(in_window)])
            label = partial(label_groups, batch, self._pool, collection=collection)
            finish_dossiers = label("dossier", change.dossiers)
            link_dossiers(batch, storylines)
            finish_storylines = label("storyline", change.storylines)
            self._analyse_ahead(snapshot, 2 * BATCH_STORIES + len(arrivals))
            finish_dossiers()
            finish_storylines()
            return change

    def _analyse_ahead(self, snapshot: Connection, count: int) -> dict[int, float]:
        """Have the pool work on the first stories of the queue, while the coordinator is busy."""
        queued = next_pending(snapshot, self._generation, count)
        self._arrivals = {s: a for s, a in self._arrivals.items() if queued.get(s) == a.queued}
        self._analysed = {s: a for s, a in self._analysed.items() if s in self._arrivals}
        missing = [story_id for story_id in queued if story_id not in self._arrivals]
        for start in range(0, len(missing), BATCH_STORIES // 3):
            if sum(len(each.text) for each in self._arrivals.values()) > 3 * _BATCH_CHARACTERS:
                if start or next(iter(queued)) in self._arrivals:
                    break
            ids = missing[start : start + BATCH_STORIES // 3]
            loaded = load_arrivals(snapshot, self._generation, ids)
            self._arrivals |= {arrival.id: arrival for arrival in loaded}
            work = start_analysis(self._pool, [(each.title, each.text) for each in loaded])
            self._running.append((loaded, work))
        return queued

    def _choose_arrivals(self, snapshot: Connection) -> list[Arrival]:
        queued = list(self._analyse_ahead(snapshot, 2 * BATCH_STORIES))[:BATCH_STORIES]
        first: list[Arrival] = []
        characters = 0
        for story_id in queued:
            if story_id not in self._arrivals or characters > _BATCH_CHARACTERS:
                break
            first.append(self._arrivals[story_id])
            characters += len(first[-1].text)
        return _within_one_window(snapshot, self._generation, first)

    def _analyse(self, batch: Batch, arrivals: Sequence[Arrival]) -> list[Arrival]:
        """Those that could be analysed. The others are set aside."""
        while any(arrival.id not in self._analysed for arrival in arrivals):
            loaded, work = self._running[0]
            for arrival, result in zip(loaded, work.results(), strict=True):
                if self._arrivals.get(arrival.id) is arrival:
                    self._analysed[arrival.id] = result
            del self._running[0]
        failed = {}
        for arrival in arrivals:
            result = self._analysed[arrival.id]
            if isinstance(result, Failure):
                failed[arrival.id] = f"its analysis failed ({result.reason})"
            else:
                batch.change.analysed[arrival.id] = result
                batch.change.queued[arrival.id] = arrival.queued
                self._analyses[arrival.id] = result[0]
        if failed:
            with batch.database.write() as connection:
                exclude(connection, failed)
        batch.change.verdicts = settle_names(
            self._pool,
            [analysis for analysis, _ in batch.change.analysed.values()],
            partial(window.load_verdicts, batch.snapshot, self._generation),
            window.load_name_rules(batch.snapshot),
            self._settings.cache,
        )
        return [arrival for arrival in arrivals if arrival.id not in failed]

    def _refresh_bursts(self, database: Database, idle: bool) -> bool:
        with database.read() as snapshot:
            correction = counters.current(snapshot, "correction")
            days = window.list_stale_days(snapshot, self._generation)
            more_to_come = not idle and next_pending(snapshot, self._generation, 1)
        if not days or (more_to_come and len(days) < _BURST_DAYS):
            return False
        days = days[: 2 * _BURST_DAYS]
        refresh_bursts(database, self._generation, days)
        with database.write() as connection:
            # A correction made meanwhile may concern these days: then they stay stale.
            if counters.current(connection, "correction") == correction:
                window.clear_stale_days(connection, self._generation, days)
            take_revision(connection, ())
        return True


def _within_one_window(
    snapshot: Connection, generation: Generation, arrivals: Sequence[Arrival]
) -> list[Arrival]:
    """The first arrivals, up to the day on which their window would hold too many stories."""
    days = days_around([arrival.window_day for arrival in arrivals], HORIZON)
    placed = window.placed_per_day(snapshot, generation, days)
    chosen: list[Arrival] = []
    size = 0
    for day, of_day in groupby(arrivals, lambda arrival: arrival.window_day):
        size += sum(placed.pop(near, 0) for near in days_around([day], HORIZON))
        if chosen and size > _WINDOW_STORIES:
            break
        chosen += of_day
    return chosen
