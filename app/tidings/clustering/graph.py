"""Joins each story to its nearest stories by the probability that they share an event.

Only the arrivals, and recent stories whose surroundings they change, are compared anew. The edges
of all the others come from their stored evidence.

When dozens of outlets retell one report, those stories would fill each other's lists of neighbours
and never meet the event's other reports. So a story that only repeats several earlier ones is an
*echo*: it follows the closest of them, and the others look past it.
"""

import numpy as np

from tidings.clustering.arrays import Flags, Floats, Ints, pair_keys
from tidings.clustering.context import crowding, in_context
from tidings.clustering.copies import are_copies
from tidings.clustering.evidence import CERTAIN, HORIZON, NEIGHBOURS, RECORD, RECORD_FIELDS
from tidings.clustering.linkage import Edges
from tidings.clustering.neighbours import Neighbours, Search, candidate_pairs
from tidings.clustering.network import Judge
from tidings.clustering.pairs import compare
from tidings.clustering.window import Window

_EMBEDDING_SHARE = 0.22  # of the search's similarity; words tell events apart better
_FAINTEST = 0.04  # weaker edges change no average
_REVISITS = 200  # stories compared anew in a run, beside one for every four arrivals
_ECHOED = 3  # earlier stories, at most a day older, that an echo repeats
_ECHO_SIMILARITY = 0.6
_ECHO_PROBABILITY = 0.9
_SWAMPED = NEIGHBOURS // 3  # with more echoes among its neighbours, a story looks again
_PASSES = 4  # each leaves about a seventh of a flood


class Graph:
    def __init__(self, window: Window, judge: Judge) -> None:
        self._window, self._judge = window, judge
        blank = bytes(RECORD.size)
        stored = (each.placement.evidence if each.placement else b"" for each in window.members)
        joined = bytearray().join(each if len(each) == RECORD.size else blank for each in stored)
        self.records = np.frombuffer(joined, np.dtype(RECORD_FIELDS))
        self.compared = window.arrived.copy()  # the stories whose record is new
        self.copies = Edges.none()  # found in this run
        self._nearest = window.rows_of(self.records["neighbours"])
        space, days = window.space, window.days
        self._search = Search(space.terms, space.vectors, _EMBEDDING_SHARE, days, days, HORIZON)

        revisited = self._disturbed_by(self._look_around(np.flatnonzero(window.arrived)))
        self._look_around(revisited)
        self.compared[revisited] = True
        rows = np.flatnonzero(self.compared)
        for passes_left in reversed(range(_PASSES)):
            self._compare(rows)
            echoes = self.echoes()
            swamped = (echoes[self._nearest] & (self._nearest >= 0)).sum(axis=1) > _SWAMPED
            rows = np.flatnonzero(swamped & self.compared & ~echoes)
            if not (len(rows) and passes_left):
                break
            self._look_around(rows, hidden=echoes)

    def echoes(self) -> Flags:
        echoes: Flags = self._repeated().sum(axis=1) >= _ECHOED
        return echoes

    def echo_links(self) -> Edges:
        """From each echo to the closest story that it repeats."""
        rows = np.flatnonzero(self.echoes())
        return Edges.certain(rows, self._nearest[rows, self._repeated()[rows].argmax(axis=1)])

    def edges(self) -> Edges:
        """Each pair once; where both of its stories have a record of it, a new one is believed."""
        rows = np.argsort(~self.compared, kind="stable")
        levels, nearest = self.records["probabilities"][rows], self._nearest[rows]
        places, ranks = np.nonzero((levels >= _FAINTEST * CERTAIN) & (nearest >= 0))
        edges = Edges(
            rows[places], nearest[places, ranks], levels[places, ranks] / np.float32(CERTAIN)
        )
        return edges.where(np.unique(pair_keys(edges.left, edges.right), return_index=True)[1])

    def _repeated(self) -> Flags:
        """By story and neighbour."""
        days, nearest = self._window.days, self._nearest
        earlier = (nearest >= 0) & (nearest < np.arange(len(days))[:, None])
        repeated: Flags = (
            earlier
            & (days[nearest] >= days[:, None] - 1)
            & (self.records["probabilities"] >= _ECHO_PROBABILITY * CERTAIN)
            & (self.records["similarity"] >= _ECHO_SIMILARITY)
        )
        return repeated

    def _look_around(self, rows: Ints, hidden: Flags | None = None) -> Neighbours:
        found, records = self._search.around(rows, NEIGHBOURS, hidden), self.records
        self._nearest[rows] = found.nearest
        records["neighbours"][rows] = self._window.ids[found.nearest] * (found.nearest >= 0)
        records["similarity"][rows], records["far"][rows] = found.similarity, found.far
        records["probabilities"][rows] = 0
        return found

    def _disturbed_by(self, arrivals: Neighbours) -> Ints:
        """Provisional stories with an arrival among their nearest three, and copies of edits."""
        window, present = self._window, arrivals.nearest >= 0
        best = np.zeros(window.size, np.float32)
        np.maximum.at(best, arrivals.nearest[present], arrivals.similarity[present])
        margin = best - self.records["similarity"][:, 2]
        rows = np.flatnonzero((margin > 0) & window.deferred & ~window.arrived)
        rows = rows[np.argsort(-margin[rows], kind="stable")[: _REVISITS + len(present) // 4]]
        return np.union1d(
            rows, np.flatnonzero(np.isin(window.originals, window.ids[window.arrived]))
        )

    def _compare(self, rows: Ints) -> None:
        window, records = self._window, self.records
        around = Neighbours(
            self._nearest, *(records[f].astype(np.float32) for f in ("similarity", "far"))
        )
        pairs = candidate_pairs(rows, around)
        probabilities: Floats = np.zeros(len(pairs.left))
        hopeful, context = in_context(around, pairs.left, pairs.right, pairs.similarity)
        if hopeful.any():
            left, right = pairs.left[hopeful], pairs.right[hopeful]
            gaps = np.abs(window.days[left] - window.days[right])
            same_source = window.sources[left] == window.sources[right]
            circumstances = np.column_stack([context, same_source, np.log1p(gaps), gaps == 0])
            comparison = compare(window.space, crowding(around), left, right, circumstances)
            copied = are_copies(comparison, window.space, left, right)
            self.copies += Edges.certain(left[copied], right[copied])
            judged = self._judge(comparison.evidence, window.ids[left], window.ids[right])
            probabilities[hopeful] = np.maximum(judged, copied)
        places, ranks = np.nonzero(self._nearest[rows] >= 0)
        records["probabilities"][rows[places], ranks] = np.rint(
            probabilities[pairs.of_cell] * CERTAIN
        )
