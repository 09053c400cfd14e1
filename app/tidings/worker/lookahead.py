"""The head of the queue, which the pool analyses while the coordinator does earlier work."""

from collections.abc import Sequence
from itertools import groupby

from tidings.clustering.evidence import HORIZON
from tidings.store.database import Connection
from tidings.store.generation import Generation
from tidings.store.pending import Arrival, load_arrivals, next_pending
from tidings.store.window import placed_per_day
from tidings.worker.analysing import Analysed, start_analysis
from tidings.worker.batch import days_around
from tidings.worker.executor import Failure, Pool, Work

# Larger batches redo less of the window, but make other writers wait longer.
BATCH_STORIES, _FEWEST_STORIES = 10_000, 600
_BATCH_CHARACTERS = 12_000_000
_WINDOW_STORIES = 25_000  # late stories from all over an archive must not load all of it
_LOADED_AT_ONCE = 500
BATCHES_AHEAD = 3  # the present one among them


class Lookahead:
    def __init__(self, pool: Pool, generation: Generation) -> None:
        self._pool, self._generation = pool, generation
        self._batch_stories = BATCH_STORIES
        self._arrivals: dict[int, Arrival] = {}
        self._results: dict[int, Analysed | Failure] = {}
        self._running: list[tuple[list[Arrival], Work[tuple[str, str], Analysed]]] = []

    def shorten(self) -> None:
        """While people correct the stories in hand, short batches lose less work."""
        self._batch_stories = min(_FEWEST_STORIES, BATCH_STORIES)

    def lengthen(self) -> None:
        self._batch_stories = min(2 * self._batch_stories, BATCH_STORIES)

    def fill(self, snapshot: Connection, batches: int) -> list[Arrival]:
        """Begin analysing the stories of so many batches. Returns them, earliest first."""
        queued = next_pending(snapshot, self._generation, BATCHES_AHEAD * BATCH_STORIES)
        self._arrivals = {s: a for s, a in self._arrivals.items() if queued.get(s) == a.queued}
        self._results = {s: r for s, r in self._results.items() if s in self._arrivals}
        head: list[Arrival] = []
        order, characters = list(queued)[: batches * BATCH_STORIES], 0
        for place, story_id in enumerate(order):
            if characters > batches * _BATCH_CHARACTERS:
                break
            if story_id not in self._arrivals:
                self._start(snapshot, order[place : place + _LOADED_AT_ONCE])
            head.append(self._arrivals[story_id])
            characters += len(head[-1].text)
        return head

    def next_batch(self, snapshot: Connection) -> list[Arrival]:
        """The first arrivals, up to the day on which their window would hold too many stories."""
        first = self.fill(snapshot, batches=1)[: self._batch_stories]
        days = days_around([arrival.window_day for arrival in first], HORIZON)
        placed = placed_per_day(snapshot, self._generation, days)
        chosen: list[Arrival] = []
        size = 0
        for day, of_day in groupby(first, lambda arrival: arrival.window_day):
            added = sum(placed.pop(near, 0) for near in days_around([day], HORIZON))
            size += added
            if chosen and added and size > _WINDOW_STORIES:
                break
            chosen += of_day
        return chosen

    def results(self, arrivals: Sequence[Arrival]) -> list[Analysed | Failure]:
        while any(arrival.id not in self._results for arrival in arrivals):
            loaded, work = self._running[0]
            for arrival, result in zip(loaded, work.results(), strict=True):
                if self._arrivals.get(arrival.id) is arrival:  # not edited since
                    self._results[arrival.id] = result
            del self._running[0]
        return [self._results[arrival.id] for arrival in arrivals]

    def _start(self, snapshot: Connection, story_ids: Sequence[int]) -> None:
        new = [story_id for story_id in story_ids if story_id not in self._arrivals]
        loaded = load_arrivals(snapshot, self._generation, new)
        work = start_analysis(self._pool, [(each.title, each.text) for each in loaded])
        self._arrivals |= {arrival.id: arrival for arrival in loaded}
        self._running.append((loaded, work))
